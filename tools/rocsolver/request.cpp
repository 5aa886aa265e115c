#include "tools/rocsolver/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>

#include "base/text.hpp"
#include "function/problem.hpp"
#include "tools/rocsolver/parameters.hpp"

namespace ksweep::rocsolver {
namespace {

// Reads one function's flags. Each step fills in more of the case, from which the next one derives its defaults.
class RequestReader {
 public:
  RequestReader(const CommandLine& line, const BenchFunction& bench, const Function& function)
      : line_(&line),
        function_(&function),
        form_(line.function.substr(bench.name.size())),
        parameters_(bench.parameters),
        subject_{&function.space} {}

  Request read() {
    for (const Parameter& parameter : parameters_) {
      if (is_required(parameter) && !has_value(given(parameter)))
        throw Refusal("No value provided for " + parameter.flag);
    }
    if (!read_letters()) return {function_, Notice::invalid_value};
    if (!read_numbers() || line_->batch_count < 0 || !read_leading_dimensions())
      return {function_, Notice::invalid_size};
    if (line_->batch_count == 0 || has_empty_size()) return {function_, Notice::quick_return};
    if (!read_batch() || !is_legal()) return {function_, Notice::invalid_size};

    const auto& kinds = function_->space.options[*function_->space.find("matrix")].walk;
    if (line_->is_singular && std::ranges::count(kinds, Value(Word("singular"))) > 0) set("matrix", Word("singular"));
    const int64_t order = problem_.has("N") ? std::max(size("M"), size("N")) : size("nb") * size("nblocks");
    return {function_, Notice::none, subject_, columns(), unread_flags(), "", order};
  }

 private:
  Value given(const std::string& flag) const {
    const auto found = line_->given.find(flag);
    return found == line_->given.end() ? Value() : found->second;
  }
  Value given(const Parameter& parameter) const { return given(parameter.flag); }
  bool is_required(const Parameter& parameter) const {
    const std::string& with = parameter.required_with;
    if (with.empty()) return parameter.is_required;
    return given(with.substr(0, with.size() - 1)) == Value(Word(with.substr(with.size() - 1)));
  }
  bool is_chosen(std::string_view option, std::string_view word) const {
    return subject_.get(*function_->space.find(option)) == Value(Word(word));
  }

  // What was set for it, or else what the problem derived. A square matrix has only N.
  int64_t size(std::string_view name) const {
    if (std::isdigit(name[0]) != 0) return parse_integer(name);
    if (name == "order") return size(is_chosen("side", "left") ? "M" : "N");
    if (name == "most") return is_chosen("erange", "indices") ? size("iu") - size("il") + 1 : evaluate("M,N");
    if (name == "kept") return is_chosen("left_svect", "all") ? size("M") : evaluate("M,N");
    if (name == "M" && !problem_.has(name)) return size("N");
    const auto set = std::ranges::find(subject_.settings, *function_->space.find(name), &Setting::option);
    return set != subject_.settings.end() ? std::get<int64_t>(set->value) : problem_.integer(name);
  }

  int64_t evaluate(std::string_view default_value) const {
    int64_t least = std::numeric_limits<int64_t>::max();
    for (auto product : split(default_value, ',')) {
      const bool is_one_less = product.ends_with("-1");
      if (is_one_less) product.remove_suffix(2);
      int64_t value = 1;
      for (const auto factor : split(product, '*')) value = saturating_product(value, size(factor));
      least = std::min(least, value - (is_one_less ? 1 : 0));
    }
    return least;
  }

  void set(std::string_view option, const Value& value) { subject_.set(*function_->space.find(option), value); }

  bool is_legal() {
    problem_.resolve(*function_, subject_);
    return problem_.broken_rule().empty();
  }

  // The sizes are still the catalogue's defaults, so only a letter can break a rule.
  bool read_letters() {
    for (const Parameter& parameter : parameters_) {
      if (parameter.option.kind != Kind::choice) continue;
      const char letter = has_value(given(parameter)) ? to_text(given(parameter))[0] : parameter.letters()[0];
      const Value* choice = parameter.choice_for(letter);
      if (choice == nullptr) return false;
      if (parameter.is_option) set(parameter.name, *choice);
      shown_[parameter.name] = letter;
    }
    return is_legal();
  }

  bool read_numbers() {
    std::vector<const Parameter*> left_out;
    for (const Parameter& parameter : parameters_) {
      const Option& option = parameter.option;
      if (option.kind == Kind::choice || option.role == Role::leading_dimension || parameter.is_stride()) continue;
      const Value value = given(parameter);
      if (!parameter.needed_word.empty() && !is_chosen("erange", parameter.needed_word)) {
        shown_[parameter.name] = has_value(value) ? to_text(value) : "0";
      } else if (has_value(value)) {
        if (option.kind == Kind::integer && option.role != Role::increment && std::get<int64_t>(value) < 0)
          return false;
        set(parameter.name, value);
      } else if (!parameter.default_value.empty()) {
        left_out.push_back(&parameter);
      }
    }
    for (const Parameter* parameter : left_out) set(parameter->name, evaluate(parameter->default_value));
    is_legal();
    return true;
  }

  // One may be 0 where its matrix has no rows.
  bool read_leading_dimensions() {
    for (const OperandSpec& operand : problem_.operands()) {
      const auto parameter = std::ranges::find(parameters_, "ld" + lower_case(operand.name), &Parameter::name);
      if (parameter == parameters_.end()) continue;
      int64_t leading = operand.layout.shape.rows;
      if (has_value(given(*parameter))) {
        if (std::get<int64_t>(given(*parameter)) < leading) return false;
        leading = std::get<int64_t>(given(*parameter));
      } else if (!parameter->default_value.empty()) {
        leading = std::max(leading, evaluate(parameter->default_value));
      }
      set(parameter->name, std::max<int64_t>(1, leading));
    }
    is_legal();
    return true;
  }

  bool has_empty_size() const {
    return std::ranges::any_of(parameters_, [&](const Parameter& parameter) {
      const Option& option = parameter.option;
      return option.role == Role::size && !parameter.may_be_zero && problem_.argument(option.name) == option.trivial;
    });
  }

  // All matrices but U and V are passed by pointers.
  bool has_stride(const Parameter& parameter) const {
    const bool is_matrix = std::string_view("ABCXZ").find(parameter.name.back()) != std::string_view::npos;
    return !form_.empty() && (!is_matrix || form_ == "_strided_batched");
  }

  bool read_batch() {
    if (form_.empty()) return true;
    set("batch", line_->batch_count);
    set("batching", Word(form_ == "_batched" ? "pointers" : form_ == "_ptr_batched" ? "all-pointers" : "strided"));
    for (const Parameter& parameter : parameters_) {
      if (!parameter.is_stride() || !has_stride(parameter)) continue;
      const int64_t stride =
          has_value(given(parameter)) ? std::get<int64_t>(given(parameter)) : evaluate(parameter.default_value);
      if (stride < 0 && line_->batch_count > 1) return false;
      if (parameter.is_option && has_value(given(parameter))) set(parameter.name, stride);
      shown_[parameter.name] = std::to_string(stride);
    }
    return true;
  }

  std::vector<Column> columns() const {
    std::vector<Column> printed;
    for (const Parameter& parameter : parameters_) {
      if (!parameter.is_printed || (parameter.is_stride() && !has_stride(parameter))) continue;
      const auto shown = shown_.find(parameter.name);
      printed.push_back(
          {parameter.label, shown != shown_.end() ? shown->second : to_text(problem_.argument(parameter.name))});
    }
    if (!form_.empty()) printed.push_back({"batch_c", std::to_string(line_->batch_count)});
    return printed;
  }

  std::vector<std::string> unread_flags() const {
    std::vector<std::string> names;
    for (const auto& flag : line_->given) {
      const auto reads = [&](const Parameter& parameter) { return parameter.flag == flag.first; };
      if (std::ranges::none_of(parameters_, reads)) names.push_back(flag.first);
    }
    return names;
  }

  const CommandLine* line_;
  const Function* function_;
  std::string form_;  // what follows the family in the name
  std::vector<Parameter> parameters_;
  Case subject_;
  Problem problem_;
  std::map<std::string, std::string> shown_;  // by parameter, where that is not the option's own value
};

// Later releases choose the left and the right vectors apart. LAPACK's gesdd has one choice, so the larger is taken.
Request read_with_one_svect(CommandLine line, const BenchFunction& bench, const Function& function) {
  if (!line.given.contains("left_svect") && !line.given.contains("right_svect"))
    return RequestReader(line, bench, function).read();
  const auto take = [&](const std::string& flag) {
    const auto found = line.given.extract(flag);
    return found.empty() ? std::string("N") : to_text(found.mapped());
  };
  const std::string left = take("left_svect");
  const std::string right = take("right_svect");
  if (left == "O" || right == "O") return {&function, Notice::invalid_value};
  const auto amount = [](const std::string& letter) { return letter == "N" ? 0 : letter == "A" ? 2 : 1; };
  const std::string both = amount(left) < amount(right) ? right : left;
  // The side that gets more vectors than it asked for needs room for them.
  if (amount(left) < amount(both))
    std::erase_if(line.given, [](const auto& flag) { return flag.first == "ldu" || flag.first == "strideU"; });
  if (amount(right) < amount(both))
    std::erase_if(line.given, [](const auto& flag) { return flag.first == "ldv" || flag.first == "strideV"; });
  line.given["svect"] = Word(both);

  Request request = RequestReader(line, bench, function).read();
  if (request.notice != Notice::none) return request;
  request.arguments[0] = {"right_svect", right};
  request.arguments.insert(request.arguments.begin(), {"left_svect", left});
  if (amount(left) != amount(right))
    request.substitute = fmt::format("{} with {} for the vectors of both sides", function.family, both);
  return request;
}

}  // namespace

Request make_request(const CommandLine& line) {
  for (const BenchFunction& bench : bench_functions()) {
    const Function* function =
        std::ranges::count(bench.names(), line.function) > 0 ? bench.in_precision(line.precision) : nullptr;
    if (function == nullptr) continue;
    if (bench.name == "gesdd") return read_with_one_svect(line, bench, *function);
    Request request = RequestReader(line, bench, *function).read();
    if (bench.name != function->family) request.substitute = function->family;
    return request;
  }
  throw Refusal(fmt::format("Invalid combination --function {} --precision {}", line.function, line.precision));
}

}  // namespace ksweep::rocsolver
