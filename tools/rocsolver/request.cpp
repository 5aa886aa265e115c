#include "tools/rocsolver/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "function/catalogue.hpp"
#include "function/problem.hpp"
#include "tools/rocsolver/parameters.hpp"

namespace ksweep::rocsolver {
namespace {

// Reads one function's flags. Each step fills in more of the case, from which the next one derives its defaults.
class RequestReader {
 public:
  RequestReader(const CommandLine& line, const Function& function)
      : line_(&line),
        function_(&function),
        form_(line.function.substr(function.family.size())),
        parameters_(parameters_of(function)),
        subject_{&function.space} {}

  Request read() {
    for (const Parameter& parameter : parameters_) {
      if (parameter.is_required && !has_value(given(parameter)))
        throw Refusal("No value provided for " + flag_name(parameter.name));
    }
    if (!read_letters()) return {function_, Notice::invalid_value};
    if (!read_numbers() || line_->batch_count < 0 || !read_leading_dimensions())
      return {function_, Notice::invalid_size};
    if (line_->batch_count == 0 || has_empty_size()) return {function_, Notice::quick_return};
    if (!read_batch() || !is_legal()) return {function_, Notice::invalid_size};

    const auto& kinds = function_->space.options[*function_->space.find("matrix")].walk;
    if (line_->is_singular && std::ranges::count(kinds, Value(Word("singular"))) > 0) set("matrix", Word("singular"));
    const int64_t order = std::max(problem_.integer("N"), problem_.has("M") ? problem_.integer("M") : 0);
    return {function_, Notice::none, subject_, columns(), unread_flags(), "", order};
  }

 private:
  Value given(const Parameter& parameter) const {
    const auto found = line_->given.find(flag_name(parameter.name));
    return found == line_->given.end() ? Value() : found->second;
  }
  void set(std::string_view option, const Value& value) { subject_.set(*function_->space.find(option), value); }

  bool is_legal() {
    problem_.resolve(*function_, subject_);
    return problem_.broken_rule().empty();
  }

  // The sizes are still the catalogue's defaults, so only a letter can break a rule.
  bool read_letters() {
    for (const Parameter& parameter : parameters_) {
      const Option& option = parameter.option;
      if (option.kind != Kind::choice) continue;
      const auto initial = [](const Value& word) { return static_cast<char>(std::toupper(to_text(word)[0])); };
      const char letter = initial(has_value(given(parameter)) ? given(parameter) : option.default_value);
      const bool is_thin = letter == 'V' && parameter.name.ends_with("svect");
      const auto choice = std::ranges::find(option.choices, is_thin ? 'S' : letter, initial);
      if (choice == option.choices.end()) return false;
      if (parameter.is_option) set(parameter.name, *choice);
      shown_[parameter.name] = letter;
    }
    return is_legal();
  }

  bool read_numbers() {
    const auto is_chosen = [&](const std::string& word) {
      return std::ranges::count(subject_.settings, Value(Word(word)), &Setting::value) > 0;
    };
    for (const Parameter& parameter : parameters_) {
      const Option& option = parameter.option;
      if (option.kind == Kind::choice || option.role == Role::leading_dimension || parameter.is_stride()) continue;
      const Value value = given(parameter);
      const bool is_unused = !parameter.needed_word.empty() && !is_chosen(parameter.needed_word);
      if (is_unused) {
        shown_[parameter.name] = has_value(value) ? to_text(value) : "0";
      } else if (has_value(value)) {
        if ((option.role == Role::size || option.role == Role::bandwidth) && std::get<int64_t>(value) < 0) return false;
        set(parameter.name, value);
      }
    }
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
        leading = std::max(leading, evaluate(parameter->default_value, problem_));
      }
      set(parameter->name, std::max<int64_t>(1, leading));
    }
    is_legal();
    return true;
  }

  bool has_empty_size() const {
    return std::ranges::any_of(parameters_, [&](const Parameter& parameter) {
      const Option& option = parameter.option;
      return option.role == Role::size && problem_.argument(option.name) == option.trivial;
    });
  }

  // Only matrices that are inputs are passed by pointers.
  bool has_stride(const Parameter& parameter) const {
    const bool is_matrix = std::string_view("ABC").find(parameter.name.back()) != std::string_view::npos;
    return !form_.empty() && (!is_matrix || form_ == "_strided_batched");
  }

  bool read_batch() {
    if (form_.empty()) return true;
    set("batch", line_->batch_count);
    set("batching", Word(form_ == "_batched" ? "pointers" : form_ == "_ptr_batched" ? "all-pointers" : "strided"));
    for (const Parameter& parameter : parameters_) {
      if (!parameter.is_stride() || !has_stride(parameter)) continue;
      const int64_t stride = has_value(given(parameter)) ? std::get<int64_t>(given(parameter))
                                                         : evaluate(parameter.default_value, problem_);
      if (stride < 0 && line_->batch_count > 1) return false;
      if (parameter.is_option) set(parameter.name, stride);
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
      const auto reads = [&](const Parameter& parameter) { return flag_name(parameter.name) == flag.first; };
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
Request read_with_one_svect(CommandLine line, const Function& function) {
  if (!line.given.contains("left_svect") && !line.given.contains("right_svect"))
    return RequestReader(line, function).read();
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

  Request request = RequestReader(line, function).read();
  if (request.notice != Notice::none) return request;
  request.arguments[0] = {"right_svect", right};
  request.arguments.insert(request.arguments.begin(), {"left_svect", left});
  if (amount(left) != amount(right))
    request.substitute = fmt::format("{} with {} for the vectors of both sides", function.family, both);
  return request;
}

}  // namespace

Request make_request(const CommandLine& line) {
  for (const Function& function : catalogue()) {
    if (function.space.function[0] == line.precision && std::ranges::count(bench_names(function), line.function) > 0)
      return function.space.find("svect") ? read_with_one_svect(line, function) : RequestReader(line, function).read();
  }
  throw Refusal(fmt::format("Invalid combination --function {} --precision {}", line.function, line.precision));
}

}  // namespace ksweep::rocsolver
