// Lists the places of a group of modes' elements, for one tensor after another.

KERNEL(GROUP_ITEMS, 1)
list_places(GLOBAL const long* table, long modes, long count, GLOBAL long* lists, long first) {
  const long number = GROUP * GROUP_ITEMS + ITEM;
  if (number >= count) return;
  const Places places = places_of(table + modes, number);
  UNROLLED for (int tensor = 0; tensor < 4; ++tensor) lists[first + tensor * count + number] = places.in[tensor];
}
