// A work-group makes a tile of D, of TILE_M x TILE_N, going TILE_K at a time along the inner dimension. Those TILE_K
// columns of a factor are a slab.

#define multiply JOIN(multiply, TILING)
#define read_step JOIN(read_step, TILING)

#define ITEMS_M (TILE_M / WORK_M)
#define ITEMS_N (TILE_N / WORK_N)
#define ITEMS (ITEMS_M * ITEMS_N)

// A work-item's place in the tile. On a GPU, 32 neighbours form 8 x 4 blocks, in pairs that share their reads of local
// memory.
#define IS_IN_PAIRS (STAGED && ITEMS_M % 8 == 0 && ITEMS_N % 4 == 0)
#define ITEM_M (IS_IN_PAIRS ? ITEM / 32 % ((ITEMS_M + 7) / 8) * 8 + ITEM / 2 % 8 : ITEM % ITEMS_M)
#define ITEM_N (IS_IN_PAIRS ? ITEM / 32 / ((ITEMS_M + 7) / 8) * 4 + ITEM / 16 % 2 * 2 + ITEM % 2 : ITEM / ITEMS_M)

// Where slabs pass through local memory, the work-items' vectors interleave.
#define ROW_IN_TILE(m, i) (STAGED ? ((i) / VECTOR * ITEMS_M + (m)) * VECTOR + (i) % VECTOR : (m) * WORK_M + (i))
#define COLUMN_IN_TILE(n, j) (STAGED ? ((j) / VECTOR * ITEMS_N + (n)) * VECTOR + (j) % VECTOR : (n) * WORK_N + (j))

#define IS_OUTSIDE(triangle, top, left) \
  ((triangle == LOWER && left >= top + TILE_M) || (triangle == UPPER && top >= left + TILE_N))

#if STAGED
// From slabs in local memory, which have `padding` unused vectors after each column.
FUNCTION void read_step(Step* step, LOCAL const Vector* a, LOCAL const Vector* b, int k, int padding) {
  FOR_EACH(part, PARTS) {
    FOR_EACH(strip, STRIPS) step->a[part][strip] = a[(k * PARTS + part) * (TILE_M / VECTOR + padding) + strip * ITEMS_M];
    FOR_EACH(strip, WORK_N / VECTOR) {
      const Vector whole = b[(k * PARTS + part) * (TILE_N / VECTOR + padding) + strip * ITEMS_N];
      FOR_EACH(lane, VECTOR) step->b[part][strip * VECTOR + lane] = lane_of(whole, lane);
    }
  }
}
#endif
