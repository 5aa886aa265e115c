// y = alpha A x + beta y. A work-group takes ROWS_IN_GROUP rows, each shared among SLICES work-items.

#define SLICES (GROUP_ITEMS / ROWS_IN_GROUP)

KERNEL(GROUP_ITEMS, 1)
multiply_vector(MATRIX(const Input, a), int a_structure, long rows, long columns, SCALAR(alpha), MATRIX(const Input, x),
                SCALAR(beta), MATRIX(Output, y)) {
  SHARED Number partial_sums[SLICES][ROWS_IN_GROUP];
  // Neighbouring work-items read neighbouring elements of A.
  const int row_in_group = a_row_step == 1 ? ITEM % ROWS_IN_GROUP : ITEM / SLICES;
  const int slice = a_row_step == 1 ? ITEM / ROWS_IN_GROUP : ITEM % SLICES;
  const long row = GROUP * ROWS_IN_GROUP + row_in_group;
  Number sum = number(0, 0);
  for (long column = slice; row < rows && column < columns; column += SLICES) {
    sum = plus(sum, times(ELEMENT(a, row, column), load_input(AT(x, column, 0))));
  }
  partial_sums[slice][row_in_group] = sum;
  BARRIER();
  if (slice == 0 && row < rows) {
    for (int other = 1; other < SLICES; ++other) sum = plus(sum, partial_sums[other][row_in_group]);
    const Number old = IS_ZERO(beta) ? number(0, 0) : load_output(AT(y, row, 0));
    store_output(AT(y, row, 0), plus(scaled(VALUE(alpha), sum), scaled(VALUE(beta), old)));
  }
}
