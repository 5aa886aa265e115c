#include "tools/record/recorder/counting.hpp"

#include <functional>

namespace ksweep::recording {
namespace {

// An iterative solver has a new alpha in every call, and would fill the table with lines that say the same.
constexpr uint32_t most_variants = 16;

// The slot that names the key's entry, or else the empty one where it belongs.
std::atomic<uint32_t>& slot_for(CallTable& table, const CallKey& key, uint32_t& number) {
  size_t place = std::hash<std::string_view>()({reinterpret_cast<const char*>(key.data()), sizeof key});
  for (;; ++place) {
    auto& slot = table.slots[place % table.slots.size()];
    number = slot.load(std::memory_order_acquire);
    if (number == 0 || table.entries[number - 1].key == key) return slot;
  }
}

// The entry's place plus 1, or 0 if the table is full. An entry is whole before any slot names it; one that loses a
// race for its slot is never counted, and so never written out.
template <class Describe>
uint32_t enter(CallTable& table, const CallKey& key, Describe describe) {
  uint32_t made = 0;
  for (uint32_t number = 0;;) {
    auto& slot = slot_for(table, key, number);
    if (number != 0) return number;
    if (made == 0) {
      const uint64_t place = table.used++;
      if (place >= CallTable::capacity) return 0;
      table.entries[place].key = key;
      describe(table.entries[place]);
      made = static_cast<uint32_t>(place) + 1;
    }
    if (slot.compare_exchange_strong(number, made)) return made;
  }
}

uint32_t enter_variant(CallTable& table, const CallKey& key, const CallReader& reader) {
  const uint32_t group_number = enter(table, reader.without_scalars(key), [](CallEntry&) {});
  if (group_number == 0) return 0;
  CallEntry& group = table.entries[group_number - 1];
  if (group.variants >= most_variants) return group.latest_variant;
  const uint32_t number = enter(table, key, [&](CallEntry& entry) { reader.write_line(key, entry.line); });
  if (number != 0 && group.latest_variant.exchange(number) != number) ++group.variants;
  return number;
}

CallEntry* count_in(CallTable& table, uint32_t number) {
  CallEntry* entry = number != 0 ? &table.entries[number - 1] : nullptr;
  ++(entry != nullptr ? entry->count : table.lost_calls);
  return entry;
}

}  // namespace

CallEntry* count_call(CallTable& table, const CallReader& reader, const RawArguments& raw) {
  const CallKey key = reader.key_of(raw);
  uint32_t number = 0;
  slot_for(table, key, number);
  return count_in(table, number != 0 ? number : enter_variant(table, key, reader));
}

CallEntry* count_call(CallTable& table, std::string_view symbol, Seen seen) {
  CallKey key{};
  const size_t length = symbol.copy(reinterpret_cast<char*>(key.data()), sizeof key);
  return count_in(table, enter(table, key, [&](CallEntry& entry) {
                    entry.seen = seen;
                    symbol.copy(entry.line.data(), length);
                  }));
}

}  // namespace ksweep::recording
