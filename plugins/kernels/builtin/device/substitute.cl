// Solves A X = alpha B in place, for a lower triangle of at most SOLVED_AT_ONCE rows. A work-item takes one column,
// which suits a CPU.

KERNEL(GROUP_ITEMS, 1)
substitute(MATRIX(const Input, a), int a_structure, int rows, long columns, SCALAR(alpha), MATRIX(Output, b)) {
  const long column = GROUP * GROUP_ITEMS + ITEM;
  if (column >= columns) return;
  Number solved[SOLVED_AT_ONCE];
  for (int i = 0; i < rows; ++i) {
    Number rest = scaled(VALUE(alpha), load_output(AT(b, i, column)));
    for (int j = 0; j < i; ++j) rest = minus(rest, times(ELEMENT(a, i, j), solved[j]));
    solved[i] = a_structure & UNIT ? rest : divided(rest, ELEMENT(a, i, i));
    store_output(AT(b, i, column), solved[i]);
  }
}
