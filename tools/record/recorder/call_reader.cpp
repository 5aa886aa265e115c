#include "tools/record/recorder/call_reader.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace ksweep::recording {
namespace {

// The places in a key that come before the fields'.
constexpr size_t routine_place = 0;
constexpr size_t same_inputs_place = 1;
constexpr size_t implied_source = SIZE_MAX;  // Fortran's order

using plugin::flag_spellings;
using plugin::FlagSpelling;

const FlagSpelling* flag_spelling(std::string_view name) {
  const auto* found =
      std::ranges::find_if(flag_spellings, [&](const FlagSpelling& flag) { return name.starts_with(flag.option); });
  return found == flag_spellings.end() ? nullptr : found;
}

// A null pointer, which is legal where a call has nothing to do, reads as 0.
template <class Number>
Number number_at(const void* address, size_t index = 0) {
  Number number{};
  if (address != nullptr) std::memcpy(&number, static_cast<const Number*>(address) + index, sizeof number);
  return number;
}

// With -0 as 0. Scalars are handled as bits, since arithmetic on one might raise a flag that the program can see.
uint64_t bits_of(double value) {
  const auto bits = std::bit_cast<uint64_t>(value);
  return bits << 1U == 0 ? 0 : bits;
}

bool is_finite_in(uint64_t bits) { return bits << 1U < std::bit_cast<uint64_t>(HUGE_VAL) << 1U; }

class LineWriter {
 public:
  LineWriter(std::span<char> line, bool is_single) : line_(line), next_(line.data()), is_single_(is_single) {}

  void add(std::string_view text) { next_ += text.copy(next_, end() - next_); }
  void add_option(std::string_view name) {
    for (const auto part : std::array<std::string_view, 3>{" --", name, " "}) add(part);
  }
  void add_integer(int64_t value) { next_ = std::to_chars(next_, end(), value).ptr; }
  void add_real(uint64_t bits) {
    const auto value = std::bit_cast<double>(bits);
    next_ = is_single_ ? std::to_chars(next_, end(), static_cast<float>(value)).ptr
                       : std::to_chars(next_, end(), value).ptr;
    is_case_ &= is_finite_in(bits);
  }
  void add_complex(uint64_t real, uint64_t imaginary) {
    add_real(real);
    if (imaginary == 0) return;
    if (std::bit_cast<int64_t>(imaginary) > 0) add("+");
    add_real(imaginary);
    add("i");
  }
  void add_word(std::string_view word) {
    add(word.empty() ? "illegal" : word);
    is_case_ &= !word.empty();
  }
  void finish() {
    if (is_case_) return;
    add("# ");
    std::rotate(line_.data(), next_ - 2, next_);
  }

 private:
  char* end() const { return line_.data() + line_.size() - 1; }

  std::span<char> line_;
  char* next_;
  bool is_single_;
  bool is_case_ = true;
};

// rotm's flag, and whether it leaves each element of H to be read.
constexpr std::array<std::string_view, 4> rotation_elements{"h11", "h21", "h12", "h22"};
bool is_stored(int64_t flag, size_t element) {
  const bool is_diagonal = element == 0 || element == 3;
  return flag == -1 || (flag == 0 && !is_diagonal) || (flag == 1 && is_diagonal);
}

}  // namespace

CallReader::CallReader(const Signature& routine, const plugin::Convention& convention, bool has_wide_integers)
    : routine_(&routine),
      is_fortran_(convention.is_fortran()),
      has_wide_integers_(has_wide_integers),
      is_single_(real_type(routine.type) == KSWEEP_TYPE_F32) {
  size_t floats = 0;
  size_t place = same_inputs_place + 1;
  const auto add = [&](std::string_view name, Kind kind, size_t width) {
    const bool is_in_float = kind == Kind::real && !convention.takes_scalar_by_address(real_type(routine.type));
    fields_.push_back({name, kind, is_in_float, is_in_float ? floats++ : word_count_++, place});
    place += width;
  };
  if (routine.has_matrix && (convention.has_order || routine.facts.is_matrix_copy)) {
    add("order", Kind::flag, 1);
  } else if (routine.has_matrix) {
    fields_.push_back({"order", Kind::flag, false, implied_source, place++});
  }
  for (const Parameter& parameter : routine.parameters) {
    if (parameter.kind == Parameter::Kind::flag) {
      add(parameter.name, Kind::flag, 1);
    } else if (parameter.kind == Parameter::Kind::integer) {
      add(parameter.name, Kind::integer, 1);
    } else if (parameter.kind == Parameter::Kind::scalar) {
      is_complex(routine.type_of(parameter)) ? add(parameter.name, Kind::complex, 2)
                                             : add(parameter.name, Kind::real, 1);
    } else if (parameter.kind == Parameter::Kind::rotation) {
      add("flag", Kind::rotation, 1 + rotation_elements.size());
    } else {
      if (routine.facts.may_share_inputs) twin_inputs_.push_back(word_count_);
      ++word_count_;
    }
  }
  // The lengths of Fortran's strings, and the address of a complex result.
  word_count_ += (is_fortran_ ? std::ranges::count(fields_, Kind::flag, &Field::kind) : 0) + 1;
}

// The low half of a 64-bit integer reads as the same number if it fits, so an unknown width is taken as 32 bits.
int64_t CallReader::integer_in(uint64_t word) const {
  if (!is_fortran_) return has_wide_integers_ ? static_cast<int64_t>(word) : static_cast<int32_t>(word);
  const auto* address = std::bit_cast<const void*>(word);
  return has_wide_integers_ ? number_at<int64_t>(address) : number_at<int32_t>(address);
}

double CallReader::real_at(const void* address, size_t index) const {
  return is_single_ ? number_at<float>(address, index) : number_at<double>(address, index);
}

void CallReader::read(const Field& field, const RawArguments& raw, std::span<uint64_t> into) const {
  if (field.source == implied_source) {
    into[0] = 1;
    return;
  }
  const uint64_t word = raw.words[field.source];
  const void* address = field.is_in_float ? &raw.floats[field.source] : std::bit_cast<const void*>(word);
  switch (field.kind) {
    case Kind::flag: {
      const FlagSpelling& spelling = *flag_spelling(field.name);
      constexpr unsigned lower_case_bit = 0x20;
      const size_t choice =
          is_fortran_ ? spelling.letters.find(static_cast<char>(number_at<unsigned char>(address) & ~lower_case_bit))
                      : static_cast<uint32_t>(word) - static_cast<uint32_t>(spelling.first);
      into[0] = std::min(choice, spelling.letters.size());
      return;
    }
    case Kind::integer: into[0] = integer_in(word); return;
    case Kind::complex: into[1] = bits_of(real_at(address, 1)); [[fallthrough]];
    case Kind::real: into[0] = bits_of(real_at(address, 0)); return;
    case Kind::rotation: {
      const double given = real_at(address, 0);
      const int64_t flag = given == -2 ? -2 : std::isless(given, 0) ? -1 : given == 0 ? 0 : 1;
      into[0] = flag;
      for (size_t i = 0; i < rotation_elements.size(); ++i)
        into[1 + i] = is_stored(flag, i) ? bits_of(real_at(address, 1 + i)) : 0;
    }
  }
}

// Two views that begin at one address but differ in shape or stride are not one matrix.
bool CallReader::has_same_inputs(const RawArguments& raw, const CallKey& key) const {
  if (twin_inputs_.empty() || raw.words[twin_inputs_[0]] != raw.words[twin_inputs_[1]]) return false;
  const auto value = [&](std::string_view name) { return key[std::ranges::find(fields_, name, &Field::name)->place]; };
  if (routine_->takes("y")) {
    const bool has_one_length = !routine_->takes("M") || value("M") == value("N");
    return has_one_length && value("incx") == value("incy") && value("incx") != 0;
  }
  if (value("lda") != value("ldb")) return false;
  if (!routine_->takes("transB")) return true;
  const auto stored = [&](std::string_view trans, uint64_t rows, uint64_t columns) {
    return value(trans) == 0 ? std::pair(rows, columns) : std::pair(columns, rows);
  };
  return stored("transA", value(routine_->takes("M") ? "M" : "N"), value("K")) ==
         stored("transB", value("K"), value("N"));
}

CallKey CallReader::key_of(const RawArguments& raw) const {
  CallKey key{};
  key[routine_place] = routine_ - blas_signatures().data();
  for (const Field& field : fields_) read(field, raw, std::span(key).subspan(field.place));
  key[same_inputs_place] = has_same_inputs(raw, key) ? 1 : 0;
  return key;
}

CallKey CallReader::without_scalars(CallKey key) const {
  key[routine_place] = ~key[routine_place];
  const auto blur = [&](size_t first, size_t count) {
    for (uint64_t& bits : std::span(key).subspan(first, count)) {
      if (is_finite_in(bits) && bits != 0 && bits != bits_of(1) && bits != bits_of(-1)) bits = bits_of(2);
    }
  };
  for (const Field& field : fields_) {
    if (field.kind == Kind::real) blur(field.place, 1);
    if (field.kind == Kind::complex) blur(field.place, 2);
    if (field.kind == Kind::rotation) blur(field.place + 1, rotation_elements.size());
  }
  return key;
}

void CallReader::write_line(const CallKey& key, std::span<char> line) const {
  LineWriter writer(line, is_single_);
  writer.add("--function ");
  writer.add(routine_->name);
  for (const Field& field : fields_) {
    const uint64_t* values = &key[field.place];
    writer.add_option(field.name);
    switch (field.kind) {
      case Kind::flag: {
        const auto& words = flag_spelling(field.name)->words;
        constexpr uint64_t only_conjugated = 3;
        if (values[0] == only_conjugated && routine_->facts.is_matrix_copy) {
          writer.add(is_complex(routine_->type) ? "n --conjA true" : "n");
        } else {
          writer.add_word(values[0] < words.size() ? words[values[0]] : "");
        }
        break;
      }
      case Kind::integer: writer.add_integer(static_cast<int64_t>(values[0])); break;
      case Kind::real: writer.add_real(values[0]); break;
      case Kind::complex: writer.add_complex(values[0], values[1]); break;
      case Kind::rotation:
        writer.add_integer(static_cast<int64_t>(values[0]));
        for (size_t i = 0; i < rotation_elements.size(); ++i) {
          if (!is_stored(static_cast<int64_t>(values[0]), i)) continue;
          writer.add_option(rotation_elements[i]);
          writer.add_real(values[1 + i]);
        }
    }
  }
  if (key[same_inputs_place] != 0) writer.add(" --sameInputs true");
  writer.finish();
}

}  // namespace ksweep::recording
