// `substitute` for a GPU, where a launch is dear, and so for a triangle of up to SOLVED_ROWS rows. A work-group keeps
// SOLVED_COLUMNS columns in local memory, and goes through A in panels. One work-item for each column solves the panel's
// triangle, and then all of them subtract the new rows of X from those below.

#define PANEL 16
#define X_SHARE (SOLVED_ROWS * SOLVED_COLUMNS / SOLVING_ITEMS)
#define PANEL_SHARE (SOLVED_ROWS * PANEL / SOLVING_ITEMS)

// Where a work-item's i-th element of a block lies, so that neighbours read neighbouring elements of the matrix.
#define ROW_OF(name, i, width) \
  (RUNS_DOWN(name) ? (i * SOLVING_ITEMS + ITEM) % SOLVED_ROWS : (i * SOLVING_ITEMS + ITEM) / (width))
#define COLUMN_OF(name, i, width) \
  (RUNS_DOWN(name) ? (i * SOLVING_ITEMS + ITEM) / SOLVED_ROWS : (i * SOLVING_ITEMS + ITEM) % (width))

// Beyond A's last row, the panel is that of an identity.
#define LOAD_PANEL(first)                                                                       \
  FOR_EACH(i, PANEL_SHARE) {                                                                    \
    const int row = ROW_OF(a, i, PANEL);                                                        \
    const int column = (first) + COLUMN_OF(a, i, PANEL);                                        \
    const bool is_stored = row < rows && (column < row || (column == row && !(a_structure & UNIT))); \
    share[i] = is_stored ? load_input(AT(a, row, column)) : number(column == row ? 1 : 0, 0);   \
  }

KERNEL(SOLVING_ITEMS, 1)
substitute_in_panels(MATRIX(const Input, a), int a_structure, int rows, long columns, SCALAR(alpha), MATRIX(Output, b)) {
  SHARED Number x[SOLVED_ROWS][SOLVED_COLUMNS + 1];
  SHARED Number panel[SOLVED_ROWS][PANEL + 16 / sizeof(Number)] __attribute__((aligned(16)));
  const long left = GROUP * SOLVED_COLUMNS;
  const int own = ITEM % SOLVED_COLUMNS;
  Number share[PANEL_SHARE];
  Number given[X_SHARE];
  LOAD_PANEL(0);
  FOR_EACH(i, X_SHARE) {
    const int row = ROW_OF(b, i, SOLVED_COLUMNS);
    const long column = left + COLUMN_OF(b, i, SOLVED_COLUMNS);
    // Division is slow on zeros, so ones stand in for what B does not have.
    given[i] = row < rows && column < columns ? load_output(AT(b, row, column)) : number(1, 0);
  }
  FOR_EACH(i, X_SHARE) x[ROW_OF(b, i, SOLVED_COLUMNS)][COLUMN_OF(b, i, SOLVED_COLUMNS)] = scaled(VALUE(alpha), given[i]);

  NOT_UNROLLED for (int first = 0; first < rows; first += PANEL) {
    FOR_EACH(i, PANEL_SHARE) {
      panel[ROW_OF(a, i, PANEL)][COLUMN_OF(a, i, PANEL)] = AS_STATED(a, share[i]);
    }
    BARRIER();
    LOAD_PANEL(first + PANEL);
    if (ITEM < SOLVED_COLUMNS) {
      Number rest[PANEL];
      FOR_EACH(i, PANEL) rest[i] = x[first + i][own];
      FOR_EACH(j, PANEL) {
        if (!(a_structure & UNIT)) rest[j] = divided(rest[j], panel[first + j][j]);
        FOR_EACH(i, PANEL) if (i > j) rest[i] = minus(rest[i], times(panel[first + i][j], rest[j]));
      }
      FOR_EACH(i, PANEL) x[first + i][own] = rest[i];
    }
    BARRIER();
    Number solved[PANEL];
    FOR_EACH(j, PANEL) solved[j] = x[first + j][own];
    NOT_UNROLLED for (int top = first + PANEL; top < rows; top += PANEL) {
      FOR_EACH(i, PANEL * SOLVED_COLUMNS / SOLVING_ITEMS) {
        const int row = top + (i * SOLVING_ITEMS + ITEM) / SOLVED_COLUMNS;
        Number rest = x[row][own];
        FOR_EACH(j, PANEL) rest = minus(rest, times(panel[row][j], solved[j]));
        x[row][own] = rest;
      }
    }
    BARRIER();
  }

  FOR_EACH(i, X_SHARE) {
    const int row = ROW_OF(b, i, SOLVED_COLUMNS);
    const int column = COLUMN_OF(b, i, SOLVED_COLUMNS);
    if (row < rows && left + column < columns) store_output(AT(b, row, left + column), x[row][column]);
  }
}
