#include "operands/operand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <mutex>

#include "base/parallel.hpp"
#include "base/random_stream.hpp"
#include "base/text.hpp"
#include "simd/checksum.hpp"

namespace ksweep {
namespace {

// Calls visit(bytes), with a constant if that is a usual size, so that moving one element needs no call.
template <class Visit>
void with_constant_size(size_t bytes, Visit visit) {
  switch (bytes) {
    case 2: return visit(std::integral_constant<size_t, 2>());
    case 4: return visit(std::integral_constant<size_t, 4>());
    case 8: return visit(std::integral_constant<size_t, 8>());
    case 16: return visit(std::integral_constant<size_t, 16>());
    default: return visit(bytes);
  }
}

// Calls act(buffer byte, compact byte, bytes) on each contiguous piece of a layout.
template <class Act>
void for_each_piece(const OperandSpec& spec, const Layout& layout, Act act) {
  const size_t bytes = spec.type->bytes();
  const int64_t count = layout.shape.count();
  if (spec.is_compact(layout)) {
    in_parallel(count * spec.batch.count, count * spec.batch.count, [&](int64_t begin, int64_t end) {
      act((layout.offset + begin) * bytes, begin * bytes, (end - begin) * bytes);
    });
    return;
  }
  if (spec.tensor) {
    return with_constant_size(bytes, [&](auto size) {
      spec.tensor->for_each_piece([&](int64_t place, int64_t at, int64_t length) {
        length == 1 ? act(place * size, at * size, size) : act(place * size, at * size, length * size);
      });
    });
  }
  int64_t first = 0;
  for (const int64_t member_offset : spec.batch.offsets()) {
    in_parallel(layout.shape.lines(), count, [&](int64_t begin, int64_t end) {
      layout.shape.for_each_line(begin, end, [&](const Line& line) {
        const int64_t start = member_offset + layout.start_of(line);
        if (layout.step == 1) return act(start * bytes, (first + line.at) * bytes, line.count * bytes);
        with_constant_size(bytes, [&](auto size) {
          for (int64_t i = 0; i < line.count; ++i)
            act((start + i * layout.step) * size, (first + line.at + i) * size, size);
        });
      });
    });
    first += count;
  }
}

// Whether the elements fill the buffer from its offset on, in whatever order.
bool is_gapless(const OperandSpec& spec, const Layout& layout) {
  return spec.tensor ? !spec.tensor->has_gaps() : spec.is_compact(layout);
}

// A copy would take as long to make as the input itself, so such an input is made in the buffer, and a hash shows
// whether the call changed it.
bool is_made_in_buffer(const OperandSpec& spec) {
  constexpr int64_t fewest_bytes = int64_t{2} << 20U;
  return spec.access == Access::read && spec.is_compact(spec.layout) &&
         saturating_product(spec.layout.shape.count(), spec.batch.count) >=
             fewest_bytes / static_cast<int64_t>(spec.type->bytes());
}

uint64_t quick_hash_of(const Elements& operand) {
  const std::span bytes(operand.data, static_cast<size_t>(operand.count() * operand.members) * operand.type->bytes());
  std::atomic<uint64_t> sum = 0;
  constexpr int64_t word = sizeof(uint64_t);
  in_parallel((std::ssize(bytes) + word - 1) / word, std::ssize(bytes), [&](int64_t begin, int64_t end) {
    sum += checksum_of(bytes.first(std::min(end * word, std::ssize(bytes))).subspan(begin * word), begin);
  });
  return sum;
}

}  // namespace

std::vector<int64_t> Batch::offsets() const {
  const auto step = static_cast<int64_t>(is_shuffled ? coprime_from(count * 5 / 8 + 1, count) : 1);
  std::vector<int64_t> offsets;
  for (int64_t i = 0, place = is_shuffled ? 1 % count : 0; i < count; ++i, place = (place + step) % count)
    offsets.push_back(place * stride);
  return offsets;
}

double OperandSpec::memory_needed() const {
  const auto inputs =
      static_cast<double>(access == Access::write || is_made_in_buffer(*this) ? 0 : layout.shape.count());
  const auto outputs =
      static_cast<double>(access != Access::read && !is_compact(result_layout()) ? result_layout().shape.count() : 0);
  const auto members = static_cast<double>(batch.count);
  return (static_cast<double>(buffer_elements()) + members * (inputs + outputs)) * static_cast<double>(type->bytes()) +
         members * 2 * sizeof(int64_t);
}

void Operand::assign(const OperandSpec& spec, size_t number, Guard guard, size_t margin, size_t alignment) {
  spec_ = spec;
  poison_ = &Poison::of(*spec.type, number);
  const size_t element_bytes = spec.type->bytes();
  buffer_bytes_ = spec.buffer_elements() * element_bytes;
  front_margin_ = guard == Guard::start ? 0 : margin;
  const size_t bytes = front_margin_ + buffer_bytes_ + (guard == Guard::end ? -buffer_bytes_ % alignment : margin);
  const auto usable = buffer_arena_.reserve(bytes);
  region_ = guard == Guard::end ? usable.last(bytes) : usable.first(bytes);

  is_in_buffer_ = is_made_in_buffer(spec);
  is_inverted_ = false;
  hash_before_.reset();
  if (spec.access == Access::write) {
    input_ = nullptr;
  } else if (is_in_buffer_) {
    input_ = buffer().data() + spec.layout.offset * element_bytes;
  } else {
    input_ = input_arena_.reserve(spec.layout.shape.count() * spec.batch.count * element_bytes).data();
  }
  const Layout& result = spec.result_layout();
  if (spec.access == Access::read) {
    output_ = input_;
  } else if (spec.is_compact(result)) {
    output_ = buffer().data() + result.offset * element_bytes;
  } else {
    output_ = output_arena_.reserve(result.shape.count() * spec.batch.count * element_bytes).data();
  }
}

template <class Visit>
bool Operand::for_each_gap(const Layout& layout, Visit visit) const {
  constexpr int64_t long_line = 256;
  const auto byte_of = [&](int64_t place) { return front_margin_ + place * spec_.type->bytes(); };
  const Shape& shape = layout.shape;
  if (is_gapless(spec_, layout)) {
    visit(0, byte_of(layout.offset));
    visit(byte_of(layout.offset + layout.span() * spec_.batch.count), region_.size());
    return true;
  }
  if (spec_.tensor || spec_.batch.count != 1 || layout.step != 1 || shape.count() / long_line <= shape.lines())
    return false;
  // Each gap goes with the line after it, and the last with the end of the region.
  in_parallel(shape.lines() + 1, shape.count(), [&](int64_t begin, int64_t end) {
    size_t done = 0;
    shape.for_each_line(0, std::min(end, shape.lines()), [&](const Line& line) {
      const int64_t start = layout.start_of(line);
      if (line.index >= begin) visit(done, byte_of(start));
      done = byte_of(start + line.count);
    });
    if (end > shape.lines()) visit(done, region_.size());
  });
  return true;
}

void Operand::place() {
  const Layout& layout = spec_.layout;
  const auto fill = [&](size_t begin, size_t end) { poison_->fill(region_.data(), begin, end); };
  if (input_ == nullptr || !for_each_gap(layout, fill)) fill(0, region_.size());
  if (is_inverted_) std::ranges::transform(buffer(), buffer().begin(), [](std::byte bits) { return ~bits; });
  if (is_in_buffer_ && !hash_before_) hash_before_ = quick_hash_of(input());
  if (input_ == nullptr || is_in_buffer_) return;
  std::byte* base = buffer().data();
  for_each_piece(spec_, layout,
                 [&](size_t place, size_t at, size_t bytes) { std::memcpy(base + place, input_ + at, bytes); });
}

std::optional<std::string> Operand::collect() {
  const size_t element_bytes = spec_.type->bytes();
  const Layout& layout = spec_.result_layout();
  std::byte* base = buffer().data();
  if (spec_.access == Access::read) {
    if (auto changed = find_changed_input()) return changed;
  } else if (!spec_.is_compact(layout)) {
    for_each_piece(spec_, layout,
                   [&](size_t place, size_t at, size_t bytes) { std::memcpy(output_ + at, base + place, bytes); });
  }

  std::optional<size_t> change;
  std::mutex mutex;
  const auto look = [&](size_t begin, size_t end) {
    const auto found = poison_->first_change(region_.data(), begin, end);
    if (!found) return;
    const std::lock_guard lock(mutex);
    change = std::min(*found, change.value_or(*found));
  };
  if (spec_.rearranged) {
    look(0, front_margin_ + layout.offset * element_bytes);
    look(front_margin_ + buffer_bytes_, region_.size());
  } else if (!for_each_gap(layout, look)) {
    // Once the elements are poisoned again, any byte that is not poison shows a stray write.
    for_each_piece(spec_, layout, [&](size_t place, size_t /*at*/, size_t bytes) {
      if (bytes > element_bytes)
        return poison_->fill(region_.data(), front_margin_ + place, front_margin_ + place + bytes);
      std::memcpy(base + place, poison_->element(front_margin_ + place), bytes);
    });
    look(0, region_.size());
  }
  return change ? std::optional(describe_change(*change)) : std::nullopt;
}

std::optional<std::string> Operand::find_changed_input() const {
  const auto somewhere = [&] { return fmt::format("the input {} was changed", spec_.name); };
  if (is_in_buffer_) return quick_hash_of(input()) == hash_before_ ? std::nullopt : std::optional(somewhere());
  const size_t element_bytes = spec_.type->bytes();
  const Layout& layout = spec_.layout;
  const std::byte* base = buffer().data();
  std::atomic<bool> changed = false;
  for_each_piece(spec_, layout, [&](size_t place, size_t at, size_t bytes) {
    if (std::memcmp(base + place, input_ + at, bytes) != 0) changed = true;
  });
  if (!changed) return std::nullopt;
  if (spec_.batch.count > 1) return somewhere();

  const Elements before = input();
  const Elements after{spec_.name, spec_.type, layout.shape, buffer().data()};
  std::optional<std::string> first;
  layout.shape.for_each_line([&](const Line& line) {
    for (int64_t i = 0; i < line.count && !first; ++i) {
      const int64_t place =
          spec_.tensor ? spec_.tensor->place_of(line.at + i) : layout.start_of(line) + i * layout.step;
      if (std::memcmp(base + place * element_bytes, input_ + (line.at + i) * element_bytes, element_bytes) == 0)
        continue;
      const auto name = layout.shape.by_rows ? before.name_of(line.index, line.first + i)
                                             : before.name_of(line.first + i, line.index);
      first = fmt::format("the input {} was changed from {} to {}", name, before.text_of(before.get(line.at + i)),
                          before.text_of(after.get(place)));
    }
  });
  return first;
}

std::string Operand::describe_change(size_t region_byte) const {
  const Layout& layout = spec_.result_layout();
  const Elements written{spec_.name, spec_.type, layout.shape,
                         region_.data() + region_byte - region_byte % spec_.type->bytes()};
  return fmt::format("{} was written {}", written.text_of(written.get(0)), describe_place(region_byte, layout, "to"));
}

std::string Operand::describe_place(size_t region_byte, const Layout& layout, std::string_view preposition) const {
  const size_t element_bytes = spec_.type->bytes();
  const int64_t place = static_cast<int64_t>(region_byte / element_bytes) -
                        static_cast<int64_t>(front_margin_ / element_bytes) - layout.offset;
  const int64_t span = spec_.buffer_elements() - layout.offset;
  if (place < 0) return fmt::format("{} before the start of {}", counted(-place, "element"), spec_.name);
  if (place >= span) return fmt::format("{} past the end of {}", counted(place - span + 1, "element"), spec_.name);
  if (layout.shape.is_vector || spec_.tensor)
    return fmt::format("between the elements of {}, at position {}", spec_.name, place);
  if (layout.storage != Storage::full || spec_.batch.count > 1)
    return fmt::format("{} an unused part of {}, at position {}", preposition, spec_.name, place);
  const int64_t line = place / layout.leading;
  const int64_t position = place % layout.leading;
  const Elements matrix{spec_.name, spec_.type, layout.shape};
  const auto name = layout.shape.by_rows ? matrix.name_of(line, position) : matrix.name_of(position, line);
  const char* part = position >= layout.shape.line_length() ? "padding"
                     : position == line                     ? "unit diagonal"
                                                            : "other triangle";
  return fmt::format("{} the {} of {}, at {}", preposition, part, spec_.name, name);
}

bool Operand::holds_element_at(size_t region_byte) const {
  std::atomic<bool> holds = false;
  for_each_piece(spec_, spec_.layout, [&](size_t place, size_t /*at*/, size_t bytes) {
    if (region_byte >= front_margin_ + place && region_byte < front_margin_ + place + bytes) holds = true;
  });
  return holds;
}

std::optional<std::string> Operand::source_of(double nan) const {
  // The pattern of poison repeats. Only memory near the buffer is searched, so that a payload matches one place.
  constexpr size_t reach = 1024;
  const auto places = poison_->places_of(nan, front_margin_ - std::min(front_margin_, reach),
                                         std::min(region_.size(), front_margin_ + buffer_bytes_ + reach));
  if (places.empty()) return std::nullopt;
  if (places.size() > 1) return fmt::format("from memory of {} that holds no input", spec_.name);
  if (!holds_element_at(places[0])) return describe_place(places[0], spec_.layout, "from");
  if (spec_.access != Access::write) return std::nullopt;
  return fmt::format("from what {} held before the call", spec_.name);
}

std::vector<uint8_t> Operand::still_poisoned() const {
  const ElementType& type = *spec_.type;
  // Half precision has too few payloads to tell its poison from another NaN.
  const bool has_payload = !type.is_integer && type.part_bytes >= sizeof(float);
  const std::byte inversion = is_inverted_ ? ~std::byte{} : std::byte{};
  const auto is_same = [&](std::byte got, std::byte poison) { return got == (poison ^ inversion); };
  std::vector<uint8_t> is_poison(spec_.layout.shape.count() * spec_.batch.count);
  for_each_piece(spec_, spec_.layout, [&](size_t place, size_t at, size_t bytes) {
    for (size_t done = 0; done < bytes; done += type.part_bytes) {
      const std::byte* got = output_ + at + done;
      const std::byte* poison = poison_->element(front_margin_ + place + done);
      double got_number = 0;
      double poison_number = 0;
      if (has_payload) type.load(got, 1, &got_number);
      if (std::isnan(got_number)) type.load(poison, 1, &poison_number);
      if (is_same_nan(got_number, poison_number) || std::equal(got, got + type.part_bytes, poison, is_same))
        is_poison[(at + done) / type.bytes()] = 1;
    }
  });
  return is_poison;
}

void Operand::trim() {
  buffer_arena_.trim();
  input_arena_.trim();
  output_arena_.trim();
}

}  // namespace ksweep
