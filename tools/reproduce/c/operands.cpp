#include "tools/reproduce/c/operands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "signatures/c_text.hpp"

namespace ksweep {
namespace {

constexpr int64_t most_listed_numbers = 2'000'000;
constexpr int64_t most_numbers_on_stack = 4096;

bool is_long_input(const OperandSpec& spec) {
  constexpr int64_t few_numbers = 2;
  const bool is_plain_float = !spec.type->is_integer && spec.type->part_bytes >= sizeof(float);
  return spec.access != Access::write && is_plain_float &&
         spec.layout.shape.count() * spec.batch.count * spec.type->parts > few_numbers;
}

class OperandInC {
 public:
  OperandInC(const CaseInC& subject, size_t number, bool hides_nan)
      : values_(&subject.values),
        number_(number),
        spec_(&subject.values.specs[number]),
        name_(spec_->name),
        type_(part_type_in_c(subject, *spec_)),
        parts_(spec_->type->parts),
        length_(spec_->buffer_elements() * parts_),
        cast_(subject.call.is_in_c() ? "" : "(" + type_ + " *)"),
        hides_nan_(hides_nan) {}

  // An output starts as NaN if `shows_unwritten`.
  std::string declaration(bool is_allocated, bool is_computed, bool shows_unwritten) const {
    const bool is_written = spec_->access == Access::write;
    is_allocated |= length_ > most_numbers_on_stack || (is_written && shows_unwritten && length_ > 8);
    const auto allocation = fmt::format("allocate({} * sizeof({}))", length_, type_);
    auto bare = is_allocated ? fmt::format("  {} *{} = {}{};\n", type_, name_, cast_, allocation)
                             : fmt::format("  {} {}[{}] = {{0}};\n", type_, name_, std::max<int64_t>(1, length_));
    if (length_ == 0 || (is_written && (is_allocated || !shows_unwritten))) return bare;
    if (!is_written && is_sparse()) return bare + scattered_values();
    is_computed &= is_long_input(*spec_);
    if (is_computed && length_ > 8) {
      return bare + fmt::format("  for (long i = 0; i < {}; i++) {}[i] = cos({}.0 * i * i + 1);\n", length_, name_,
                                number_ + 1);
    }
    if (!is_allocated) return c_list(fmt::format("  {} {}[] = {{", type_, name_), buffer_numbers(is_computed), "};\n");
    return c_list(fmt::format("  static const {} {}_values[] = {{", type_, name_), buffer_numbers(is_computed),
                  "};\n") +
           fmt::format("  {0} *{1} = {2}memcpy(allocate(sizeof {1}_values), {1}_values, sizeof {1}_values);\n", type_,
                       name_, cast_);
  }

  CodeParts unchanged_input_check() const {
    const auto bytes = fmt::format("{} * sizeof({})", length_, type_);
    return {
        {},
        fmt::format("  void *{0}_before = memcpy(malloc({1}), {0}, {1});\n", name_, bytes),
        fmt::format("  if (memcmp({0}, {0}_before, {1}) != 0) {{ puts(\"the input {0} was changed\"); return 1; }}\n",
                    name_, bytes)};
  }

  // Numbers show any write but one that keeps the value, as multiplying by 1 does. A signalling NaN shows that too.
  CodeParts gap_check(bool uses_signalling_nan) const {
    const auto gaps = gaps_in_parts();
    const auto loop =
        fmt::format("  for (int g = 0; g < {}; g++)\n    for (long i = gaps[g][0]; i < gaps[g][1]; i++)", gaps.size());
    CodeParts code;
    code.before_call = fmt::format("  // The ranges around and between the elements of {}.\n", name_) +
                       c_list("  static const long gaps[][2] = {", gaps, "};\n");
    const auto report =
        fmt::format("{{ printf(\"{0}[%ld] is no element of {0}, but was written\\n\", i); return 1; }}", name_);
    if (uses_signalling_nan && !spec_->type->is_integer && spec_->type->part_bytes >= sizeof(float)) {
      code.before_call += fmt::format("  const {} mark = __builtin_nans{}(\"\");\n{} {}[i] = mark;\n", type_,
                                      type_ == "float" ? "f" : "", loop, name_);
      code.after_call = fmt::format("{}\n      if (memcmp(&{}[i], &mark, sizeof mark) != 0) {}\n", loop, name_, report);
    } else {
      code.before_call += fmt::format("{} {}[i] = ({})(-1000 - i);\n", loop, name_, type_);
      code.after_call = fmt::format("{}\n      if ({}[i] != ({})(-1000 - i)) {}\n", loop, name_, type_, report);
    }
    return code;
  }

  std::string protection() const {
    return fmt::format("  mprotect({}, {} * sizeof({}), PROT_READ);\n", name_, length_, type_);
  }

 private:
  bool is_sparse() const { return spec_->buffer_elements() > 4 * total_count(values_->input(number_)) + 64; }

  std::string number(int64_t at, int64_t part) const {
    const Scalar value = values_->input(number_).get(at);
    const double wanted = part == 0 ? value.real() : value.imag();
    return hides_nan_ && std::isnan(wanted) ? "1e18" : c_number(*spec_->type, wanted);
  }

  // With NaN wherever the call is not to read.
  std::vector<std::string> buffer_numbers(bool is_made_up) const {
    const auto unread =
        spec_->type->is_integer ? "-1" : c_number(*spec_->type, std::numeric_limits<double>::quiet_NaN());
    std::vector<std::string> numbers(length_, unread);
    if (spec_->access == Access::write) return numbers;
    const auto places = buffer_places(*spec_, spec_->layout);
    for (size_t at = 0; at < places.size(); ++at) {
      for (int64_t part = 0; part < parts_; ++part)
        numbers.at(places[at] * parts_ + part) = is_made_up ? fmt::to_string(at * parts_ + part + 1) : number(at, part);
    }
    return numbers;
  }

  std::string scattered_values() const {
    std::vector<std::string> numbers;
    std::vector<std::string> indices;
    const auto places = buffer_places(*spec_, spec_->layout);
    for (size_t at = 0; at < places.size(); ++at) {
      for (int64_t part = 0; part < parts_; ++part) {
        numbers.push_back(number(at, part));
        indices.push_back(fmt::to_string(places[at] * parts_ + part));
      }
    }
    if (places.empty()) return "";
    return c_list(fmt::format("  static const {} {}_values[] = {{", type_, name_), numbers, "};\n") +
           c_list(fmt::format("  static const long {}_places[] = {{", name_), indices, "};\n") +
           fmt::format("  for (long i = 0; i < {0}; i++) {1}[{1}_places[i]] = {1}_values[i];\n", numbers.size(), name_);
  }

  std::vector<std::string> gaps_in_parts() const {
    const auto margin = static_cast<int64_t>(allocated_margin / (type_ == "long long" ? 8 : spec_->type->part_bytes));
    std::vector<std::string> gaps;
    int64_t start = -margin;
    const auto skip = [&](int64_t first, int64_t end) {
      if (first * parts_ > start) gaps.push_back(fmt::format("{{{}, {}}}", start, first * parts_));
      start = end * parts_;
    };
    if (spec_->rearranged) {
      skip(spec_->layout.offset, spec_->buffer_elements());
    } else {
      auto places = buffer_places(*spec_, spec_->layout);
      std::ranges::sort(places);
      for (const int64_t place : places) skip(place, place + 1);
    }
    gaps.push_back(fmt::format("{{{}, {}}}", start, length_ + margin));
    return gaps;
  }

  const CaseValues* values_;
  size_t number_;
  const OperandSpec* spec_;
  std::string name_;
  std::string type_;
  int64_t parts_;
  int64_t length_;    // of the buffer, in parts
  std::string cast_;  // for C++
  bool hides_nan_;
};

}  // namespace

std::string part_type_in_c(const CaseInC& subject, const OperandSpec& spec) {
  const bool is_widened = spec.type->abi == KSWEEP_TYPE_I32 && !subject.call.c_integer.empty();
  return is_widened ? subject.call.c_integer : c_type_of(*spec.type);
}

bool can_list_inputs(const CaseValues& values) {
  int64_t numbers = 0;
  for (size_t i = 0; i < values.specs.size(); ++i) {
    if (values.specs[i].access == Access::write) continue;
    if (!values.has_input(i)) return false;
    numbers += total_count(values.input(i)) * values.specs[i].type->parts;
  }
  return numbers <= most_listed_numbers;
}

bool has_long_input(const CaseValues& values) { return std::ranges::any_of(values.specs, is_long_input); }

CodeParts operands_in_c(const CaseInC& subject, const ProgramStyle& style, const Outcome& fault) {
  const bool checks_values = fault.symptom == Symptom::wrong_value || fault.symptom == Symptom::none;
  CodeParts code;
  CodeParts checks;
  for (size_t i = 0; i < subject.values.specs.size(); ++i) {
    const OperandSpec& spec = subject.values.specs[i];
    const OperandInC operand(subject, i, subject.marks_unread_inputs && !style.keeps_unread_nan);
    const bool is_guarded =
        style.guard != Guard::none && (style.guarded_operand.empty() || style.guarded_operand == spec.name);
    const bool is_written_astray = fault.symptom == Symptom::stray_write && fault.operand == spec.name;
    const bool is_changed = is_written_astray && mentions(fault.reason, "the input");
    const bool is_allocated =
        is_guarded || style.surrounds_all_with_nan || !subject.call.is_in_c() || (is_written_astray && !is_changed);
    const bool is_listed = spec.access == Access::write || subject.values.has_input(i);
    if (!is_listed && !(style.computes_inputs && is_long_input(spec)))
      throw std::runtime_error(fmt::format("{} is too large for a program", spec.name));
    code.before_call +=
        operand.declaration(is_allocated, style.computes_inputs, checks_values || style.marks_with_signalling_nan);
    if (!is_written_astray) continue;
    if (is_guarded) {
      checks.before_call += operand.protection();
    } else {
      checks.add(is_changed ? operand.unchanged_input_check() : operand.gap_check(style.marks_with_signalling_nan));
    }
  }
  code.add(checks);
  return code;
}

// A buffer may span gigabytes of which a few elements are used, so not all of a huge one is filled. A program that
// repeats its call takes the same blocks each time, or it would run out of memory.
std::string allocator_in_c(Guard guard, bool is_reused) {
  const char* kept = is_reused ? "static __thread char *blocks[64];\nstatic __thread int taken;\n" : "";
  if (guard == Guard::none) {
    return fmt::format(R"(// Memory that is full of NaN, with more of that on each side.
{0}static void *allocate(size_t bytes) {{
  char *block = (char *){1}bytes + {2});{3}
  return (char *)memset(block, 0xFF, (bytes < 1 << 28 ? bytes : 0) + {2}) + {4};
}}
)",
                       kept, is_reused ? "realloc(blocks[taken], " : "malloc(", 2 * allocated_margin,
                       is_reused ? "\n  blocks[taken++] = block;" : "", allocated_margin);
  }
  return fmt::format(R"(// Memory that is full of NaN, and {0} an inaccessible page.
{1}static void *allocate(size_t bytes) {{
  size_t guard = 1 << 24, usable = (bytes / 65536 + 1) * 65536;
  char *start = {2}(char *)mmap(NULL, usable + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + guard;{3}
  mprotect(start, usable, PROT_READ | PROT_WRITE);
  return (char *)memset(start, 0xFF, usable < guard ? usable : guard){4};
}}
)",
                     guard == Guard::end ? "ends at" : "starts after", kept,
                     is_reused ? "blocks[taken] ? blocks[taken] :\n      " : "",
                     is_reused ? "\n  blocks[taken++] = start;" : "", guard == Guard::end ? " + usable - bytes" : "");
}

}  // namespace ksweep
