// D = alpha A B + beta C, from A and the transpose of B as `pack` left them. D may be C, and may be one triangle.

#define place_in_slab JOIN(place_in_slab, TILING)
#define sum_staged JOIN(sum_staged, TILING)
#define sum_unstaged JOIN(sum_unstaged, TILING)

#if STAGED
// For GPUs: a panel is as high as the tile, and passes through local memory.

// These count a slab's vectors, and each work-item's share of them.
#define SLAB(height) (TILE_K * PARTS * (height) / VECTOR)
#define SHARE(height) ((SLAB(height) + ITEMS - 1) / ITEMS)
#define FOR_SHARE(height) FOR_EACH(i, SHARE(height)) if (SLAB(height) % ITEMS == 0 || i * ITEMS + ITEM < SLAB(height))

// A matrix that is lower than the tile has a smaller pitch. Its last vector then stands in for the unused rows.
FUNCTION unsigned place_in_slab(unsigned vector, unsigned height, unsigned pitch) {
  return vector / (height / VECTOR) * pitch + min(vector % (height / VECTOR) * VECTOR, pitch - VECTOR);
}
#define FETCH(name, height) \
  FOR_SHARE(height) name##_share[i] = *(GLOBAL const Vector*)(name + place_in_slab(i * ITEMS + ITEM, height, name##_pitch))
#define STASH(name, height) FOR_SHARE(height) name##_slabs[side * SLAB(height) + i * ITEMS + ITEM] = name##_share[i]

// Everything is read ahead of its use: global memory by a slab, and local memory by a step. The slabs alternate
// between two sides of local memory, so one barrier for each is enough.
FUNCTION void sum_staged(Block* block, GLOBAL const Real* a, int a_pitch, LOCAL Vector* a_slabs, int m,
                         GLOBAL const Real* b, int b_pitch, LOCAL Vector* b_slabs, int n, int slabs) {
  Vector a_share[SHARE(TILE_M)];
  Vector b_share[SHARE(TILE_N)];
  Step steps[2];
  int side = 0;
  FETCH(a, TILE_M);
  FETCH(b, TILE_N);
  STASH(a, TILE_M);
  STASH(b, TILE_N);
  BARRIER();
  read_step(&steps[0], a_slabs + m, b_slabs + n, 0, 0);
  NOT_UNROLLED for (int left = slabs; left > 0; --left) {
    // The last round fetches its own slab again, which is cheaper than a branch.
    a += left > 1 ? TILE_K * PARTS * a_pitch : 0;
    b += left > 1 ? TILE_K * PARTS * b_pitch : 0;
    FETCH(a, TILE_M);
    FETCH(b, TILE_N);
    FOR_EACH(k, TILE_K - 1) {
      read_step(&steps[(k + 1) % 2], a_slabs + side * SLAB(TILE_M) + m, b_slabs + side * SLAB(TILE_N) + n, k + 1, 0);
      accumulate(block, &steps[k % 2]);
    }
    side ^= 1;
    STASH(a, TILE_M);
    STASH(b, TILE_N);
    BARRIER();
    read_step(&steps[TILE_K % 2], a_slabs + side * SLAB(TILE_M) + m, b_slabs + side * SLAB(TILE_N) + n, 0, 0);
    accumulate(block, &steps[(TILE_K - 1) % 2]);
    if (TILE_K % 2 == 1) steps[0] = steps[1];
  }
}
#else
// For CPUs: a panel is as high as a work-item's block, and the caches do the rest.
FUNCTION void sum_unstaged(Block* block, GLOBAL const Vector* a, GLOBAL const Real* b, int slabs) {
  NOT_UNROLLED for (int left = slabs; left > 0; --left) {
    FOR_EACH(k, TILE_K) {
      Step step;
      FOR_EACH(part, PARTS) FOR_EACH(strip, STRIPS) step.a[part][strip] = *a++;
      FOR_EACH(part, PARTS) FOR_EACH(j, WORK_N) step.b[part][j] = *b++;
      accumulate(block, &step);
    }
  }
}
#endif

KERNEL(ITEMS, RESIDENT_GROUPS)
multiply(GLOBAL const Real* RESTRICT packed, long member_step, int a_pitch, long b_first, int b_pitch, int slabs,
         long rows, long columns, SCALAR(alpha), SCALAR(beta), MATRIX(const Output, c), long c_members,
         MATRIX(Output, d), long d_members, GLOBAL const long* members, int triangle) {
  const int m = ITEM_M;
  const int n = ITEM_N;
  const unsigned tiles_down = (unsigned)((rows + TILE_M - 1) / TILE_M);
  const long top = (long)((unsigned)GROUP % tiles_down) * TILE_M;
  const long left = (long)((unsigned)GROUP / tiles_down) * TILE_N;
  if (IS_OUTSIDE(triangle, top, left)) return;

  packed += MEMBER * member_step;
  const long row_length = (long)slabs * TILE_K * PARTS;
  Block block;
  clear(&block);
#if STAGED
  SHARED Vector a_slabs[2 * SLAB(TILE_M)];
  SHARED Vector b_slabs[2 * SLAB(TILE_N)];
  if (slabs > 0) {
    sum_staged(&block, packed + top * row_length, a_pitch, a_slabs, m, packed + b_first + left * row_length, b_pitch,
               b_slabs, n, slabs);
  }
#else
  if (top + m * WORK_M >= rows || left + n * WORK_N >= columns) return;
  sum_unstaged(&block, (GLOBAL const Vector*)(packed + (top + m * WORK_M) * row_length),
               packed + b_first + (left + n * WORK_N) * row_length, slabs);
#endif

  MOVE_TO_MEMBER(c);
  MOVE_TO_MEMBER(d);
  NOT_UNROLLED for (int j = 0; j < WORK_N; ++j) {
    const long column = left + COLUMN_IN_TILE(n, j);
    if (column >= columns) break;
    const long first = triangle == LOWER ? column : 0;
    const long end = triangle == UPPER ? column + 1 : rows;
    // All loads come before any store, which might alias them.
    Number values[WORK_M];
    FOR_EACH(i, WORK_M) {
      const long row = top + ROW_IN_TILE(m, i);
      values[i] = !IS_ZERO(beta) && row >= first && row < end ? load_output(AT(c, row, column)) : number(0, 0);
    }
    FOR_EACH(i, WORK_M) {
      const long row = top + ROW_IN_TILE(m, i);
      const Number value = plus(scaled(VALUE(alpha), in_first_column(&block, i)), scaled(VALUE(beta), values[i]));
      if (row >= first && row < end) store_output(AT(d, row, column), value);
    }
    drop_first_column(&block);
  }
}
