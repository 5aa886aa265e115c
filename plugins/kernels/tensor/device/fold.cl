// D = a_scale * fold(op(A)) + c_scale * op(C). A work-group makes `width` outputs, each shared among several of its
// items. Where the outputs are few, a first launch leaves several partial folds for each, and a second folds those.

#define AT_ONCE 4

KERNEL(TILE_ITEMS, 1)
fold(GLOBAL const long* table, long kept, long kept_count, long folded, long folded_count, int width,
     int outputs_are_adjacent, Real neutral, GLOBAL Real* partials, int reads_partials, long splits, TERM(a), TERM(c),
     GLOBAL Output* d, long d_first) {
  SHARED Real shares[TILE_ITEMS];
  const int slices = TILE_ITEMS / width;
  const int slice = outputs_are_adjacent ? ITEM / width : ITEM % slices;
  const long output = GROUP * width + (outputs_are_adjacent ? ITEM % width : ITEM / slices);
  const Places places = places_of(table + kept, AT_MOST(output, kept_count - 1));
  const long step = slices * splits;
  Real value = neutral;
  for (long k = MEMBER * slices + slice; output < kept_count && k < folded_count; k += AT_ONCE * step) {
    Real terms[AT_ONCE];
    FOR_ELEMENTS(i, AT_ONCE) {
      const long index = AT_MOST(k + i * step, folded_count - 1);
      terms[i] = reads_partials ? partials[index * kept_count + output]
                                : load_input(a + (a_first + places.in[0] + places_of(table + folded, index).in[0]));
    }
    FOR_ELEMENTS(i, AT_ONCE) if (k + i * step < folded_count) {
      value = joined(a_join, value, reads_partials ? terms[i] : unary(a_op, terms[i]));
    }
  }

  shares[ITEM] = value;
  const int apart = outputs_are_adjacent ? width : 1;
  for (int others = slices / 2; others > 0; others /= 2) {
    BARRIER();
    if (slice < others) shares[ITEM] = joined(a_join, shares[ITEM], shares[ITEM + others * apart]);
  }
  if (slice > 0 || output >= kept_count) return;
  if (splits > 1) {
    partials[MEMBER * kept_count + output] = shares[ITEM];
    return;
  }
  value = a_scale_re * shares[ITEM];
  if (c_join != OP_none) value += c_scale_re * unary(c_op, load_input(c + (c_first + places.in[2])));
  store_output(d + (d_first + places.in[3]), value);
}
