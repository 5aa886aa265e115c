// Copies a factor into the form that `multiply` reads: panels of `pitch` rows, in which each column's real parts are
// followed by its imaginary parts. Zeros fill the last panel and the last columns, so `multiply` meets no edges.
// Each work-item takes PACK_RUN columns of one row.

KERNEL(GROUP_ITEMS, 1)
pack(MATRIX(const Input, a), int a_structure, long a_members, GLOBAL const long* members, long rows, long columns,
     GLOBAL Real* RESTRICT packed, long packed_first, long member_step, long panel_step, int pitch, long padded_rows,
     long padded_columns) {
  const long item = GROUP * GROUP_ITEMS + ITEM;
  const long row = item % padded_rows;
  const long first_column = item / padded_rows * PACK_RUN;
  if (first_column >= padded_columns) return;
  MOVE_TO_MEMBER(a);
  packed += packed_first + MEMBER * member_step + row / pitch * panel_step + row % pitch + first_column * PARTS * pitch;

  if (a_structure == 0 && row < rows && first_column + PACK_RUN <= columns) {
    // Nearly all of a large matrix comes this way, with its loads in flight together.
    Number run[PACK_RUN];
    UNROLLED for (int k = 0; k < PACK_RUN; ++k) run[k] = load_input(AT(a, row, first_column + k));
    UNROLLED for (int k = 0; k < PACK_RUN * PARTS; ++k) packed[k * pitch] = part_of(run[k / PARTS], k % PARTS);
    return;
  }
  NOT_UNROLLED for (int k = 0; k < PACK_RUN && first_column + k < padded_columns; ++k) {
    const long column = first_column + k;
    const Number value = row < rows && column < columns ? ELEMENT(a, row, column) : number(0, 0);
    UNROLLED for (int part = 0; part < PARTS; ++part) packed[(k * PARTS + part) * pitch] = part_of(value, part);
  }
}
