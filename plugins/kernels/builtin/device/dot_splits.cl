// Takes the place of the direct `multiply` if D has one element, which would leave all but one work-item of a tile idle.
// A work-group sums one split of the inner dimension, for `add_splits`.

KERNEL(GROUP_ITEMS, 1)
dot_splits(MATRIX(const Input, a), int a_structure, long a_members, MATRIX(const Input, b), int b_structure,
           long b_members, long inner, long split_length, int splits, GLOBAL Real* partial, GLOBAL const long* members) {
  SHARED Number sums[GROUP_ITEMS];
  MOVE_TO_MEMBER(a);
  MOVE_TO_MEMBER(b);
  const long end = inner < (GROUP + 1) * split_length ? inner : (GROUP + 1) * split_length;
  Number sum = number(0, 0);
  NOT_UNROLLED for (long first = GROUP * split_length + ITEM; first < end; first += TERMS_AT_ONCE * GROUP_ITEMS) {
    Number lefts[TERMS_AT_ONCE];
    Number rights[TERMS_AT_ONCE];
    FOR_EACH(i, TERMS_AT_ONCE) {
      const long k = first + i * GROUP_ITEMS;
      lefts[i] = k < end ? load_input(AT(a, 0, k)) : number(0, 0);
      rights[i] = k < end ? load_input(AT(b, 0, k)) : number(0, 0);
    }
    FOR_EACH(i, TERMS_AT_ONCE) sum = plus(sum, times(AS_STATED(a, lefts[i]), AS_STATED(b, rights[i])));
  }
  sums[ITEM] = sum;
  for (int distance = GROUP_ITEMS / 2; distance > 0; distance /= 2) {
    BARRIER();
    if (ITEM < distance) sums[ITEM] = plus(sums[ITEM], sums[ITEM + distance]);
  }
  if (ITEM == 0) FOR_EACH(part, PARTS) partial[(MEMBER * splits + GROUP) * PARTS + part] = part_of(sums[0], part);
}
