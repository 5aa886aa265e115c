// A matrix is passed as its buffer, the place of its first element, and a signed step along each side. So order,
// transposition and increments need no code of their own.

#define MATRIX(Type, name) GLOBAL Type *name, long name##_first, long name##_row_step, long name##_column_step
#define PASS_MATRIX(name) name, name##_first, name##_row_step, name##_column_step
#define AT(name, row, column) (name + (name##_first + (row) * name##_row_step + (column) * name##_column_step))

// In a batch, `members` lists how far each member lies from the first, for one operand after another.
#define MOVE_TO_MEMBER(name) name##_first += members ? members[name##_members + MEMBER] : 0

// Whether neighbouring work-items should take neighbouring rows, rather than columns, to read neighbouring elements.
#define RUNS_DOWN(name) (name##_row_step == 1 || name##_row_step == -1)

#define AS_STATED(name, value) (name##_structure & CONJUGATED ? conjugate(value) : (value))

// An element of an input. What its structure implies is not read.
#define ELEMENT(name, row, column) element(PASS_MATRIX(name), name##_structure, row, column)

FUNCTION Number element(MATRIX(const Input, a), int structure, long row, long column) {
  const bool is_absent = (structure & LOWER && column > row) || (structure & UPPER && column < row);
  if (is_absent && !(structure & MIRRORED)) return number(0, 0);
  if (structure & UNIT && row == column) return number(1, 0);
  const Number value = load_input(is_absent ? AT(a, column, row) : AT(a, row, column));
  return structure & CONJUGATED ? conjugate(value) : value;
}
