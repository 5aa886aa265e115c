// What the tensor kernels share. A list of modes lies in the plan's table as its length, and then for each mode its
// extent and its strides in A, B, C and D.

typedef struct {
  long in[4];
} Places;

// Where the element of this number lies in each tensor, if the first mode is the fastest.
FUNCTION Places places_of(GLOBAL const long* modes, long number) {
  Places places = {{0, 0, 0, 0}};
  NOT_UNROLLED for (int left = (int)*modes++; left > 0; --left, modes += 5) {
    long index = number;
    if (left > 1) {
      // Wide division is several times slower.
      number = (number | modes[0]) >> 32 ? number / modes[0] : (long)((unsigned)number / (unsigned)modes[0]);
      index -= number * modes[0];
    }
    UNROLLED for (int tensor = 0; tensor < 4; ++tensor) places.in[tensor] += index * modes[1 + tensor];
  }
  return places;
}

// In a contraction, a side of a matrix is several modes. Its "step" is then where `members` lists its places.
#undef AT
#define AT(name, row, column) \
  (name + (name##_first + members[name##_row_step + (row)] + members[name##_column_step + (column)]))

// The parameters that pass scale * op(tensor), and how that is joined to what comes before it.
#define TERM(name) GLOBAL const Input *name, long name##_first, SCALAR(name##_scale), int name##_op, int name##_join

#ifdef __OPENCL_VERSION__
#define CALLED_FUNCTION static __attribute__((noinline))
#else
#define CALLED_FUNCTION static __device__ __attribute__((noinline))
#endif

FUNCTION Number linear(int op, Number x) {
  return op == OP_neg ? minus(number(0, 0), x) : op == OP_conj ? conjugate(x) : x;
}

#if PARTS == 1
FUNCTION Real relu(Real x) { return x > 0 ? x : 0; }
FUNCTION Real rcp(Real x) { return 1 / x; }
FUNCTION Real sigmoid(Real x) { return 1 / (1 + exp(-x)); }
FUNCTION Number joined(int op, Number x, Number y) {
  return op == OP_add ? x + y : op == OP_mul ? x * y : op == OP_min ? fmin(x, y) : fmax(x, y);
}
#else
#define joined(op, x, y) plus(x, y)
#endif

#define AT_MOST(value, limit) ((value) < (limit) ? (value) : (limit))
