// A work-item's WORK_M x WORK_N block of sums, which stays in registers as vectors along its columns.

// One program may hold several tilings, so each has its own names.
#define Vector JOIN(Vector, TILING)
#define Lanes JOIN(Lanes, TILING)
#define Block JOIN(Block, TILING)
#define Step JOIN(Step, TILING)
#define multiply_add JOIN(multiply_add, TILING)
#define lane_of JOIN(lane_of, TILING)
#define clear JOIN(clear, TILING)
#define accumulate JOIN(accumulate, TILING)
#define in_first_column JOIN(in_first_column, TILING)
#define drop_first_column JOIN(drop_first_column, TILING)

#if VECTOR == 1 || defined(__OPENCL_VERSION__)
#if VECTOR == 1
typedef Real Vector;
#else
typedef JOIN(REAL, VECTOR) Vector;
#endif
FUNCTION Vector multiply_add(Vector a, Real b, Vector c) { return a * b + c; }
#else
struct alignas(VECTOR * sizeof(Real)) Vector {
  Real lane[VECTOR];
};
FUNCTION Vector multiply_add(Vector a, Real b, Vector c) {
  UNROLLED for (int i = 0; i < VECTOR; ++i) c.lane[i] += a.lane[i] * b;
  return c;
}
#endif

typedef union {
  Vector whole;
  Real lane[VECTOR];
} Lanes;

FUNCTION Real lane_of(Vector vector, int lane) {
  Lanes lanes;
  lanes.whole = vector;
  return lanes.lane[lane];
}

#define STRIPS (WORK_M / VECTOR)

typedef struct {
  Vector sums[WORK_N][PARTS][STRIPS];
} Block;

// What one step along the inner dimension adds to a block: a piece of a column of A times a piece of a row of B.
typedef struct {
  Vector a[PARTS][STRIPS];
  Real b[PARTS][WORK_N];
} Step;

FUNCTION void clear(Block* block) {
  Lanes zeros;
  FOR_EACH(lane, VECTOR) zeros.lane[lane] = 0;
  FOR_EACH(j, WORK_N) FOR_EACH(part, PARTS) FOR_EACH(strip, STRIPS) block->sums[j][part][strip] = zeros.whole;
}

FUNCTION void accumulate(Block* block, const Step* step) {
  FOR_EACH(j, WORK_N) FOR_EACH(strip, STRIPS) {
    Vector re = multiply_add(step->a[0][strip], step->b[0][j], block->sums[j][0][strip]);
#if PARTS == 2
    re = multiply_add(step->a[1][strip], -step->b[1][j], re);
    const Vector im = multiply_add(step->a[0][strip], step->b[1][j], block->sums[j][1][strip]);
    block->sums[j][1][strip] = multiply_add(step->a[1][strip], step->b[0][j], im);
#endif
    block->sums[j][0][strip] = re;
  }
}

FUNCTION Number in_first_column(const Block* block, int i) {
  return number(lane_of(block->sums[0][0][i / VECTOR], i % VECTOR),
                lane_of(block->sums[0][PARTS - 1][i / VECTOR], i % VECTOR));
}

// Lets a loop walk the columns without being unrolled; an index that varies would put the block in memory.
FUNCTION void drop_first_column(Block* block) {
  FOR_EACH(j, WORK_N - 1) FOR_EACH(part, PARTS) FOR_EACH(strip, STRIPS) {
    block->sums[j][part][strip] = block->sums[j + 1][part][strip];
  }
}
