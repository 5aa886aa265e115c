#include "tools/record/recorder/call_reader.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <functional>

#include "common/blas_flags.hpp"
#include "ksweep/element_type.hpp"
#include "signatures/lapacke.hpp"

namespace ksweep::recording {
namespace {

// The places in a key that come before the fields'.
constexpr size_t routine_place = 0;
constexpr size_t same_inputs_place = 1;
constexpr size_t implied_source = SIZE_MAX;  // Fortran's order

// Whether both parts of a complex float share a register.
#ifdef __x86_64__
constexpr bool packs_complex_floats = true;
#else
constexpr bool packs_complex_floats = false;
#endif
constexpr uint64_t ignored_value = uint64_t{1} << 63U;  // as -0, no scalar has it either

// Only a matrix copy has a value with no word: the transposition that just conjugates.
std::vector<FlagWord> blas_words(std::string_view option, bool as_letters) {
  const auto* spelling = std::ranges::find_if(
      plugin::flag_spellings, [&](const plugin::FlagSpelling& flag) { return option.starts_with(flag.option); });
  std::vector<FlagWord> words;
  for (size_t i = 0; i < spelling->letters.size(); ++i) {
    const int value = as_letters ? spelling->letters[i] : static_cast<int>(spelling->first) + static_cast<int>(i);
    words.push_back({spelling->words.at(i), value, as_letters});
  }
  return words;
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

CallReader::CallReader(const SymbolName& symbol)
    : routine_(symbol.routine),
      is_fortran_(symbol.interface == Interface::fortran),
      is_lapacke_(symbol.interface == Interface::lapacke || symbol.interface == Interface::lapacke_work),
      has_wide_integers_(symbol.has_wide_integers),
      is_single_(real_type(routine_->type) == KSWEEP_TYPE_F32),
      routine_code_(std::hash<std::string>()(routine_->name)),
      key_length_(same_inputs_place + 1) {
  if (routine_->facts.row_major != RowMajor::no_rule) {
    add_field("order", Kind::flag);
    fields_[0].words = blas_words("order", is_fortran_);
    if (is_fortran_ && !routine_->facts.is_matrix_copy) {
      fields_[0].source = implied_source;
      word_count_ = 0;
    }
  }
  const auto form = symbol.interface == Interface::lapacke ? LapackeForm::plain : LapackeForm::work;
  const auto of_lapacke = is_lapacke_ ? lapacke_parameters(*routine_, form) : std::vector<Parameter>();
  for (const Parameter& parameter : is_lapacke_ ? of_lapacke : routine_->parameters) add_parameter(parameter);
  // The lengths of Fortran's strings, and the address of a complex result. LAPACKE may add outputs of its own.
  const auto is_string = [](const Parameter& parameter) {
    return parameter.kind == Parameter::Kind::flag || parameter.element == Parameter::Element::letter;
  };
  word_count_ += (is_fortran_ ? std::ranges::count_if(routine_->parameters, is_string) : 0) + 2;
}

void CallReader::add_field(std::string_view name, Kind kind, bool is_in_float) {
  fields_.push_back({name, kind, is_in_float, is_in_float ? float_count_ : word_count_++, key_length_});
  key_length_ += kind == Kind::rotation ? 1 + rotation_elements.size() : kind == Kind::complex ? 2 : 1;
}

void CallReader::add_parameter(const Parameter& parameter) {
  using enum Parameter::Kind;
  const std::string_view name = parameter.name;
  const ksweep_type type = routine_->type_of(parameter);
  const bool is_in_float = (parameter.kind == scalar || parameter.kind == number) && !element_type(type).is_integer &&
                           (is_complex(type) ? is_lapacke_ : !is_fortran_);
  if (parameter.kind == flag || parameter.kind == numbered_flag) {
    add_field(name, Kind::flag);
    fields_.back().words =
        routine_->facts.row_major == RowMajor::no_rule ? flag_words(parameter.words) : blas_words(name, is_fortran_);
  } else if (parameter.kind == integer || parameter.kind == rotation) {
    add_field(parameter.kind == integer ? name : "flag", parameter.kind == integer ? Kind::integer : Kind::rotation);
  } else if (parameter.kind == scalar) {
    add_field(name, is_complex(type) ? Kind::complex : Kind::real, is_in_float);
  } else if (!is_in_float) {
    if (routine_->facts.may_share_inputs) twin_inputs_.push_back(word_count_);
    if (parameter.kind == scratch_size) query_sizes_.push_back(word_count_);
    ++word_count_;
  }
  if (is_in_float) float_count_ += is_complex(type) && !(is_single_ && packs_complex_floats) ? 2 : 1;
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

// The word's place among the flag's, or their count if it is illegal.
uint64_t CallReader::choice_in(const Field& flag, uint64_t word) const {
  const bool is_letter = flag.words[0].is_letter;
  int value = !is_letter    ? static_cast<int>(integer_in(word))
              : is_fortran_ ? number_at<unsigned char>(std::bit_cast<const void*>(word))
                            : static_cast<unsigned char>(word);
  if (is_letter && value >= 'a' && value <= 'z') value += 'A' - 'a';
  return std::ranges::find(flag.words, value, &FlagWord::value) - flag.words.begin();
}

// Programs pass anything for the bounds of a range that they do not ask for. The leading dimensions of a row-major
// call of LAPACKE are not those of the copies that it computes on.
bool CallReader::is_ignored(const Field& field, const RawArguments& raw, const CallKey& key) const {
  if (field.name.starts_with("ld")) return is_lapacke_ && static_cast<int>(raw.words[0]) == lapacke_row_major;
  const bool is_value = field.name == "vl" || field.name == "vu";
  if (!is_value && field.name != "il" && field.name != "iu") return false;
  return std::ranges::any_of(fields_, [&](const Field& flag) {
    return flag.name.ends_with("range") && key[flag.place] < flag.words.size() &&
           flag.words[key[flag.place]].value != (is_value ? 'V' : 'I');
  });
}

void CallReader::read(const Field& field, const RawArguments& raw, std::span<uint64_t> into) const {
  if (field.source == implied_source) {
    into[0] = 1;
    return;
  }
  const uint64_t word = raw.words[field.source];
  const void* address = field.is_in_float ? &raw.floats[field.source] : std::bit_cast<const void*>(word);
  switch (field.kind) {
    case Kind::flag: into[0] = choice_in(field, word); return;
    case Kind::integer: into[0] = integer_in(word); return;
    case Kind::complex:
      into[1] = bits_of(real_at(address, field.is_in_float && is_single_ && !packs_complex_floats ? 2 : 1));
      [[fallthrough]];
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

bool CallReader::is_query(const RawArguments& raw) const {
  return std::ranges::any_of(query_sizes_, [&](size_t source) {
    const int64_t size = integer_in(raw.words[source]);
    return size == -1 || size == -2;  // the second asks some routines for their least size
  });
}

CallKey CallReader::key_of(const RawArguments& raw) const {
  CallKey key{};
  key[routine_place] = routine_code_;
  for (const Field& field : fields_) {
    if (is_ignored(field, raw, key)) {
      key[field.place] = ignored_value;
    } else {
      read(field, raw, std::span(key).subspan(field.place));
    }
  }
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
    if (values[0] == ignored_value) continue;
    writer.add_option(field.name);
    switch (field.kind) {
      case Kind::flag: {
        constexpr uint64_t only_conjugated = 3;
        if (values[0] == only_conjugated && routine_->facts.is_matrix_copy) {
          writer.add(is_complex(routine_->type) ? "n --conjA true" : "n");
        } else {
          writer.add_word(values[0] < field.words.size() ? field.words[values[0]].word : "");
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
