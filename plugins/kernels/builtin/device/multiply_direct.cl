// The same as `multiply`, but from A and the transpose of B where they lie. Unless both sides of D are long, packing
// would take about as long as the product. Several work-groups may share a tile, each taking a split of the inner
// dimension. They then leave their sums in `partial`, for `add_splits`.

#define Reader JOIN(Reader, TILING)
#define reader_of JOIN(reader_of, TILING)
#define loads_within JOIN(loads_within, TILING)
#define store_vectors JOIN(store_vectors, TILING)
#define store_in_order JOIN(store_in_order, TILING)

// A column of a slab is padded by a vector, so that the elements of a row lie in different banks of local memory.
#define PITCH(height) ((height) + VECTOR)
#define PADDED_SLAB(height) (TILE_K * PARTS * PITCH(height) / VECTOR)
#define LOADS(height) ((TILE_K * (height) + ITEMS - 1) / ITEMS)

// A work-item's share of each slab of one factor: evenly spaced elements of one row or of one column.
typedef struct {
  GLOBAL const Input* from;
  long load_step;
  int place;  // in local memory, like the next
  int place_step;
  int row;
  int k;
  int rows;  // of the tile that the factor has
  bool runs_down;
} Reader;

FUNCTION Reader reader_of(MATRIX(const Input, a), long top, long rows, long first_k, int height) {
  Reader reader;
  reader.runs_down = RUNS_DOWN(a);
  reader.row = reader.runs_down ? ITEM % height : ITEM / TILE_K;
  reader.k = reader.runs_down ? ITEM / height : ITEM % TILE_K;
  reader.rows = (int)(rows - top < height ? rows - top : height);
  reader.from = AT(a, top + reader.row, first_k + reader.k);
  reader.load_step = reader.runs_down ? ITEMS / height * a_column_step : ITEMS / TILE_K * a_row_step;
  reader.place = reader.k * PARTS * PITCH(height) + reader.row;
  reader.place_step = reader.runs_down ? ITEMS / height * PARTS * PITCH(height) : ITEMS / TILE_K;
  return reader;
}

// How many of them the factor has, in a slab of which it has `columns`. Zeros stand in for the others.
FUNCTION int loads_within(const Reader* reader, int columns, int height) {
  if (reader->row >= reader->rows || reader->k >= columns) return 0;
  return 1 + (int)(reader->runs_down ? (unsigned)(columns - reader->k - 1) / (ITEMS / height)
                                     : (unsigned)(reader->rows - reader->row - 1) / (ITEMS / TILE_K));
}

#define LOAD_SHARE(name, height, columns)                            \
  {                                                                  \
    const int loads = loads_within(&name##_reader, columns, height); \
    GLOBAL const Input* from = name##_reader.from;                   \
    FOR_EACH(i, LOADS(height)) {                                     \
      name##_share[i] = i < loads ? load_input(from) : number(0, 0); \
      from += name##_reader.load_step;                               \
    }                                                                \
    name##_reader.from += TILE_K * name##_column_step;               \
  }
#define STORE_SHARE(name, height)                                                                          \
  FOR_EACH(i, LOADS(height)) if (TILE_K * (height) % ITEMS == 0 || i * ITEMS + ITEM < TILE_K * (height)) { \
    LOCAL Real* to = (LOCAL Real*)(name##_slabs + side * PADDED_SLAB(height)) + name##_reader.place;       \
    const Number value = AS_STATED(name, name##_share[i]);                                                 \
    FOR_EACH(part, PARTS) to[i * name##_reader.place_step + part * PITCH(height)] = part_of(value, part);  \
  }

#define HAS_VECTORS(name) \
  (name##_row_step == 1 && name##_column_step % VECTOR == 0 && (size_t)(name + name##_first) % sizeof(Vector) == 0)
#define COLUMNS_AT_ONCE (WORK_N % 4 == 0 && STRIPS <= 2 ? 4 : WORK_N % 2 == 0 ? 2 : 1)

// If K is short, storing D takes most of the time. This is for a real D that consists of whole, aligned vectors.
FUNCTION void store_vectors(const Block* block, long top, long left, int m, int n, long rows, long columns, Real alpha,
                            Real beta, MATRIX(const Output, c), MATRIX(Output, d)) {
  FOR_EACH(first, WORK_N / COLUMNS_AT_ONCE) {
    Lanes values[COLUMNS_AT_ONCE][STRIPS];
    FOR_EACH(j, COLUMNS_AT_ONCE) FOR_EACH(strip, STRIPS) {
      const long row = top + ROW_IN_TILE(m, strip * VECTOR);
      const long column = left + COLUMN_IN_TILE(n, first * COLUMNS_AT_ONCE + j);
      FOR_EACH(lane, VECTOR) values[j][strip].lane[lane] = 0;
      if (beta != 0 && row < rows && column < columns)
        values[j][strip].whole = *(GLOBAL const Vector*)AT(c, row, column);
    }
    FOR_EACH(j, COLUMNS_AT_ONCE) FOR_EACH(strip, STRIPS) {
      const long row = top + ROW_IN_TILE(m, strip * VECTOR);
      const long column = left + COLUMN_IN_TILE(n, first * COLUMNS_AT_ONCE + j);
      FOR_EACH(lane, VECTOR) {
        const Real sum = lane_of(block->sums[first * COLUMNS_AT_ONCE + j][0][strip], lane);
        values[j][strip].lane[lane] = alpha * sum + beta * values[j][strip].lane[lane];
      }
      if (row < rows && column < columns) *(GLOBAL Vector*)AT(d, row, column) = values[j][strip].whole;
    }
  }
}

// For any other D, one column of each block at a time passes through local memory, so that neighbouring work-items
// store neighbouring elements. Each then has one row, and WORK_M of those columns.
#define EXCHANGED (ITEMS_N * PARTS * PITCH(TILE_M) / VECTOR)
#define EXCHANGED_COLUMN(i) (ITEM / TILE_M + (i) * (ITEMS / TILE_M))
#define OWN_COLUMN(i, j) (left + COLUMN_IN_TILE(EXCHANGED_COLUMN(i), j))
#define HAS_COLUMN(column) ((column) >= first_column && (column) < end_column)
#define LOAD_OLD(j)                                                                       \
  FOR_EACH(i, WORK_M) {                                                                   \
    const bool is_read = !IS_ZERO(beta) && (j) < WORK_N && HAS_COLUMN(OWN_COLUMN(i, j));  \
    next[i] = is_read ? load_output(AT(c, row, OWN_COLUMN(i, j))) : number(0, 0);         \
  }

FUNCTION void store_in_order(Block* block, LOCAL Vector* exchange, long top, long left, int m, int n, long rows,
                             long columns, SCALAR(alpha), SCALAR(beta), MATRIX(const Output, c), MATRIX(Output, d),
                             int triangle) {
  const long row = top + ITEM % TILE_M;
  const long first_column = triangle == UPPER ? row : 0;
  const long end_column = row >= rows ? 0 : triangle == LOWER ? row + 1 : columns;
  Number next[WORK_M];
  LOAD_OLD(0);
  NOT_UNROLLED for (int j = 0; j < WORK_N; ++j) {
    Number old[WORK_M];
    FOR_EACH(i, WORK_M) old[i] = next[i];
    LOAD_OLD(j + 1);
    BARRIER();
    FOR_EACH(part, PARTS) FOR_EACH(strip, STRIPS) {
      exchange[(n * PARTS + part) * (PITCH(TILE_M) / VECTOR) + strip * ITEMS_M + m] = block->sums[0][part][strip];
    }
    BARRIER();
    FOR_EACH(i, WORK_M) {
      LOCAL const Real* sum = (LOCAL const Real*)exchange + EXCHANGED_COLUMN(i) * PARTS * PITCH(TILE_M) + ITEM % TILE_M;
      const Number product = scaled(VALUE(alpha), number(sum[0], sum[(PARTS - 1) * PITCH(TILE_M)]));
      const Number value = plus(product, scaled(VALUE(beta), old[i]));
      if (HAS_COLUMN(OWN_COLUMN(i, j))) store_output(AT(d, row, OWN_COLUMN(i, j)), value);
    }
    drop_first_column(block);
  }
}

KERNEL(ITEMS, RESIDENT_GROUPS)
multiply(MATRIX(const Input, a), int a_structure, long a_members, MATRIX(const Input, b), int b_structure,
         long b_members, long inner, long split_length, int splits, GLOBAL Real* partial, long partial_rows, long rows,
         long columns, SCALAR(alpha), SCALAR(beta), MATRIX(const Output, c), long c_members, MATRIX(Output, d),
         long d_members, GLOBAL const long* members, int triangle) {
  SHARED Vector a_slabs[2 * PADDED_SLAB(TILE_M) > EXCHANGED ? 2 * PADDED_SLAB(TILE_M) : EXCHANGED];
  SHARED Vector b_slabs[2 * PADDED_SLAB(TILE_N)];
  const int m = ITEM_M;
  const int n = ITEM_N;
  const unsigned tiles_down = (unsigned)((rows + TILE_M - 1) / TILE_M);
  const unsigned tiles_across = (unsigned)((columns + TILE_N - 1) / TILE_N);
  const long top = (long)((unsigned)GROUP % tiles_down) * TILE_M;
  const long left = (long)((unsigned)GROUP / tiles_down % tiles_across) * TILE_N;
  const long split = (unsigned)GROUP / tiles_down / tiles_across;
  if (IS_OUTSIDE(triangle, top, left)) return;

  MOVE_TO_MEMBER(a);
  MOVE_TO_MEMBER(b);
  MOVE_TO_MEMBER(c);
  MOVE_TO_MEMBER(d);
  const long first_k = split * split_length;
  Reader a_reader = reader_of(PASS_MATRIX(a), top, rows, first_k, TILE_M);
  Reader b_reader = reader_of(PASS_MATRIX(b), left, columns, first_k, TILE_N);
  Number a_share[LOADS(TILE_M)];
  Number b_share[LOADS(TILE_N)];
  Block block;
  clear(&block);

  // Each slab is loaded while the one before it is summed. They alternate between two sides of local memory, so one
  // barrier for each is enough.
  int rest = (int)(inner - first_k < split_length ? inner - first_k : split_length);
  LOAD_SHARE(a, TILE_M, min(rest, TILE_K));
  LOAD_SHARE(b, TILE_N, min(rest, TILE_K));
  NOT_UNROLLED for (int side = 0; rest > 0; side ^= 1) {
    STORE_SHARE(a, TILE_M);
    STORE_SHARE(b, TILE_N);
    BARRIER();
    rest -= TILE_K;
    LOAD_SHARE(a, TILE_M, min(rest, TILE_K));
    LOAD_SHARE(b, TILE_N, min(rest, TILE_K));
    FOR_EACH(k, TILE_K) {
      Step step;
      read_step(&step, a_slabs + side * PADDED_SLAB(TILE_M) + m, b_slabs + side * PADDED_SLAB(TILE_N) + n, k, 1);
      accumulate(&block, &step);
    }
  }

  if (splits > 1) {
    partial += (MEMBER * splits + split) * columns * PARTS * partial_rows;
    FOR_EACH(j, WORK_N) FOR_EACH(part, PARTS) FOR_EACH(strip, STRIPS) {
      const long row = top + ROW_IN_TILE(m, strip * VECTOR);
      const long column = left + COLUMN_IN_TILE(n, j);
      if (row < rows && column < columns)
        *(GLOBAL Vector*)(partial + (column * PARTS + part) * partial_rows + row) = block.sums[j][part][strip];
    }
  } else if (sizeof(Output) == sizeof(Real) && triangle == 0 && rows % VECTOR == 0 && HAS_VECTORS(c) &&
             HAS_VECTORS(d)) {
    store_vectors(&block, top, left, m, n, rows, columns, alpha_re, beta_re, PASS_MATRIX(c), PASS_MATRIX(d));
  } else {
    store_in_order(&block, a_slabs, top, left, m, n, rows, columns, PASS_SCALAR(alpha), PASS_SCALAR(beta),
                   PASS_MATRIX(c), PASS_MATRIX(d), triangle);
  }
}
