// D = op_d(the joined terms of A, B and C), with the modes in any order.
//
// A work-group takes a tile of SIDE x SIDE elements. One side runs `along` A's fastest modes and the other `across`
// D's, and the tile turns in local memory, so that both reads and writes are of neighbours. If A and D share their
// fastest mode, it goes straight through.

#define LINES (TILE_ITEMS / SIDE)
#define SHARE (SIDE / LINES)
#define LINE(i) (line + (i) * LINES)

// Beyond the tensor's edge the last element is read again, so that no branch keeps the loads apart.
#define READ_TERM(name, tensor, into)                                                                  \
  FOR_ELEMENTS(i, SHARE) into[i] = load_input(name + (name##_first + places[0][tensor][lane] + places[1][tensor][LINE(i)])); \
  FOR_ELEMENTS(i, SHARE) into[i] = scaled(VALUE(name##_scale), unary(name##_op, into[i]))
#define JOIN_TERM(name, tensor)                                                    \
  if (name##_join != OP_none) {                                                    \
    Number more[SHARE];                                                            \
    READ_TERM(name, tensor, more);                                                 \
    FOR_ELEMENTS(i, SHARE) values[i] = joined(name##_join, values[i], more[i]);    \
  }

KERNEL(TILE_ITEMS, 4)
combine(GLOBAL const long* table, long along, long along_count, long across, long across_count, long rest,
        int is_straight, TERM(a), TERM(b), TERM(c), GLOBAL Output* d, long d_first, int d_op) {
  SHARED Number tile[SIDE][SIDE + 1];
  SHARED long places[2][4][SIDE];
  const unsigned tiles_along = (unsigned)((along_count + SIDE - 1) / SIDE);
  const unsigned tiles_across = (unsigned)((across_count + SIDE - 1) / SIDE);
  const long first_along = (long)((unsigned)GROUP % tiles_along) * SIDE;
  const long first_across = (long)((unsigned)GROUP / tiles_along % tiles_across) * SIDE;
  const int lane = ITEM % SIDE;
  const int line = ITEM / SIDE;
  if (line < 2) {
    const Places own = line == 0 ? places_of(table + along, AT_MOST(first_along + lane, along_count - 1))
                                 : places_of(table + across, AT_MOST(first_across + lane, across_count - 1));
    const Places shared = places_of(table + rest, line == 0 ? (unsigned)GROUP / tiles_along / tiles_across : 0);
    UNROLLED for (int tensor = 0; tensor < 4; ++tensor) places[line][tensor][lane] = own.in[tensor] + shared.in[tensor];
  }
  BARRIER();

  Number values[SHARE];
  READ_TERM(a, 0, values);
  JOIN_TERM(b, 1)
  JOIN_TERM(c, 2)
  FOR_ELEMENTS(i, SHARE) tile[LINE(i)][lane] = unary(d_op, values[i]);
  BARRIER();

  const int width = (int)AT_MOST(along_count - first_along, SIDE);
  const int height = (int)AT_MOST(across_count - first_across, SIDE);
  if (is_straight) {
    d += d_first + places[0][3][lane];
    FOR_ELEMENTS(i, SHARE) {
      if (lane < width && LINE(i) < height) store_output(d + places[1][3][LINE(i)], tile[LINE(i)][lane]);
    }
  } else {
    d += d_first + places[1][3][lane];
    FOR_ELEMENTS(i, SHARE) {
      if (lane < height && LINE(i) < width) store_output(d + places[0][3][LINE(i)], tile[lane][LINE(i)]);
    }
  }
}
