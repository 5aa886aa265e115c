// D = alpha (the sum of the splits of a product) + beta C. Each element is shared among `slices` work-items. They add
// in a fixed order, so the result never depends on which split was ready first.

KERNEL(GROUP_ITEMS, 1)
add_splits(GLOBAL const Real* RESTRICT partial, long partial_rows, int splits, int slices, long rows, long columns,
           SCALAR(alpha), SCALAR(beta), MATRIX(const Output, c), long c_members, MATRIX(Output, d), long d_members,
           GLOBAL const long* members, int triangle) {
  SHARED Number sums[GROUP_ITEMS];
  const int elements = GROUP_ITEMS / slices;
  const int slice = ITEM / elements;
  const unsigned place = (unsigned)GROUP * elements + ITEM % elements;
  const long row = place % (unsigned)rows;
  const long column = place / (unsigned)rows;
  const bool is_in_d = column < columns && !(triangle == LOWER && column > row) && !(triangle == UPPER && column < row);
  MOVE_TO_MEMBER(c);
  MOVE_TO_MEMBER(d);
  const Number old = is_in_d && slice == 0 && !IS_ZERO(beta) ? load_output(AT(c, row, column)) : number(0, 0);

  const long split_step = columns * PARTS * partial_rows;
  partial += MEMBER * splits * split_step + column * PARTS * partial_rows + row;
  Number sum = number(0, 0);
  NOT_UNROLLED for (int first = slice; is_in_d && first < splits; first += TERMS_AT_ONCE * slices) {
    Number terms[TERMS_AT_ONCE];
    FOR_EACH(i, TERMS_AT_ONCE) {
      GLOBAL const Real* term = partial + (first + i * slices) * split_step;
      terms[i] = first + i * slices < splits ? number(term[0], term[(PARTS - 1) * partial_rows]) : number(0, 0);
    }
    FOR_EACH(i, TERMS_AT_ONCE) sum = plus(sum, terms[i]);
  }
  sums[ITEM] = sum;
  BARRIER();
  if (!is_in_d || slice != 0) return;
  for (int other = 1; other < slices; ++other) sum = plus(sum, sums[other * elements + ITEM]);
  store_output(AT(d, row, column), plus(scaled(VALUE(alpha), sum), scaled(VALUE(beta), old)));
}
