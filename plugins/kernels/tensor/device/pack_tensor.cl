// As `pack`, for a factor of a contraction.

KERNEL(GROUP_ITEMS, 1)
pack_tensor(MATRIX(const Input, a), int op, long a_members, GLOBAL const long* members, long rows, long columns,
            GLOBAL Real* RESTRICT packed, long packed_first, long member_step, long panel_step, int pitch,
            long padded_rows, long padded_columns) {
  const long item = GROUP * GROUP_ITEMS + ITEM;
  const long row = item % padded_rows;
  const long first_column = item / padded_rows * PACK_RUN;
  if (first_column >= padded_columns) return;
  MOVE_TO_MEMBER(a);
  packed += packed_first + MEMBER * member_step + row / pitch * panel_step + row % pitch + first_column * PARTS * pitch;

  // The padding reads the last element, so that no branch keeps the loads from being in flight together.
  Number run[PACK_RUN];
  FOR_ELEMENTS(k, PACK_RUN) run[k] = load_input(AT(a, AT_MOST(row, rows - 1), AT_MOST(first_column + k, columns - 1)));
  FOR_ELEMENTS(k, PACK_RUN) if (first_column + k < padded_columns) {
    const Number value = row < rows && first_column + k < columns ? unary(op, run[k]) : number(0, 0);
    UNROLLED for (int part = 0; part < PARTS; ++part) packed[(k * PARTS + part) * pitch] = part_of(value, part);
  }
}
