#include "expression/expression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {
namespace {

using Node = Expression::Node;
using Wide = __int128_t;

Wide divisor(Wide value) {
  if (value == 0) throw std::domain_error("it divides by zero");
  return value;
}

Wide divided_up(Wide count, Wide size) { return (count + size - 1) / divisor(size); }

struct Operation {
  std::string_view spelling;
  int precedence;  // 0 for a function
  Wide (*apply)(Wide, Wide);
  bool has_one_argument = false;
};

// A spelling comes before any shorter one that it starts with.
constexpr std::array<Operation, 19> operations{{
    {"||", 1, [](Wide a, Wide b) -> Wide { return a != 0 || b != 0; }},
    {"&&", 2, [](Wide a, Wide b) -> Wide { return a != 0 && b != 0; }},
    {"==", 3, [](Wide a, Wide b) -> Wide { return a == b; }},
    {"!=", 3, [](Wide a, Wide b) -> Wide { return a != b; }},
    {"<=", 4, [](Wide a, Wide b) -> Wide { return a <= b; }},
    {">=", 4, [](Wide a, Wide b) -> Wide { return a >= b; }},
    {"<", 4, [](Wide a, Wide b) -> Wide { return a < b; }},
    {">", 4, [](Wide a, Wide b) -> Wide { return a > b; }},
    {"+", 5, [](Wide a, Wide b) { return a + b; }},
    {"-", 5, [](Wide a, Wide b) { return a - b; }},
    {"*", 6, [](Wide a, Wide b) { return a * b; }},
    {"/", 6, [](Wide a, Wide b) { return a / divisor(b); }},
    {"%", 6, [](Wide a, Wide b) { return a % divisor(b); }},
    {"ceil_div", 0, divided_up},
    {"round_up", 0, [](Wide a, Wide b) { return divided_up(a, b) * b; }},
    {"min", 0, [](Wide a, Wide b) { return std::min(a, b); }},
    {"max", 0, [](Wide a, Wide b) { return std::max(a, b); }},
    {"abs", 0, [](Wide a, Wide) { return a < 0 ? -a : a; }, true},
    {"log2", 0, [](Wide a, Wide) -> Wide { return a <= 1 ? 0 : std::bit_width(static_cast<uint64_t>(a - 1)); }, true},
}};

Node constant(int64_t value) {
  return [value](const Variables&) { return value; };
}

Node combined(std::string_view spelling, const Node& left, const Node& right) {
  const auto apply = std::ranges::find(operations, spelling, &Operation::spelling)->apply;
  const bool is_or = spelling == "||";
  const bool is_logical = is_or || spelling == "&&";
  return [=](const Variables& variables) -> int64_t {
    const int64_t first = left(variables);
    if (is_logical && (first != 0) == is_or) return is_or ? 1 : 0;
    const Wide value = apply(first, right(variables));
    if (value != static_cast<int64_t>(value)) throw std::domain_error("it overflows");
    return static_cast<int64_t>(value);
  };
}

// Throws std::domain_error.
class Parser {
 public:
  Parser(std::string_view text, const Variables& known, std::set<std::string>& used)
      : rest_(text), known_(&known), used_(&used) {}

  Node whole() {
    Node node = conditional();
    if (!skip_spaces().empty()) unexpected("an operator");
    return node;
  }

 private:
  std::string_view skip_spaces() {
    while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_[0])) != 0) rest_.remove_prefix(1);
    return rest_;
  }
  bool take(std::string_view token) {
    if (!skip_spaces().starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!take(token)) unexpected(fmt::format("'{}'", token));
  }
  [[noreturn]] void unexpected(std::string_view wanted) const {
    throw std::domain_error(rest_.empty() ? fmt::format("expected {} at the end", wanted)
                                          : fmt::format("expected {} at '{}'", wanted, rest_));
  }

  Node conditional() {
    Node condition = binary(1);
    if (!take("?")) return condition;
    const Node yes = conditional();
    expect(":");
    const Node no = conditional();
    return [=](const Variables& variables) { return condition(variables) != 0 ? yes(variables) : no(variables); };
  }

  Node binary(int least_precedence) {
    Node node = operand();
    while (true) {
      const auto* next = std::ranges::find_if(
          operations, [&](const Operation& operation) { return skip_spaces().starts_with(operation.spelling); });
      if (next == operations.end() || next->precedence < least_precedence) return node;
      take(next->spelling);
      node = combined(next->spelling, node, binary(next->precedence + 1));
    }
  }

  Node operand() {
    if (take("-")) return combined("-", constant(0), operand());
    if (take("!")) return combined("==", constant(0), operand());
    if (take("(")) {
      Node inner = conditional();
      expect(")");
      return inner;
    }
    if (rest_.size() >= 3 && rest_[0] == '\'' && rest_[2] == '\'') {
      const char letter = rest_[1];
      rest_.remove_prefix(3);
      return constant(letter);
    }
    const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    const std::string word(rest_.begin(), std::ranges::find_if_not(rest_, is_in_word));
    if (word.empty()) unexpected("a number or a name");
    take(word);
    int64_t number = 0;
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (failure == std::errc() && *end == '\0') return constant(number);
    const auto* operation = std::ranges::find(operations, word, &Operation::spelling);
    const bool is_variable =
        operation == operations.end() || (known_->contains(word) && !skip_spaces().starts_with('('));
    return is_variable ? variable(word) : function(*operation);
  }

  Node function(const Operation& operation) {
    expect("(");
    const Node first = conditional();
    if (!operation.has_one_argument) expect(",");
    const Node second = operation.has_one_argument ? constant(0) : conditional();
    expect(")");
    return combined(operation.spelling, first, second);
  }

  Node variable(const std::string& name) {
    if (!known_->contains(name)) {
      std::vector<std::string> names;
      for (const auto& [known, value] : *known_) names.push_back(known);
      throw std::domain_error(fmt::format("unknown name '{}' (choices: {})", name, fmt::join(names, ", ")));
    }
    used_->insert(name);
    return [name](const Variables& variables) { return variables.at(name); };
  }

  std::string_view rest_;
  const Variables* known_;
  std::set<std::string>* used_;
};

}  // namespace

Expression::Expression(std::string text, std::string place, const Variables& known)
    : text_(std::move(text)), place_(std::move(place)) {
  constexpr size_t longest = 1000;  // which bounds the recursion
  if (text_.size() > longest)
    throw Error(KSWEEP_INVALID, fmt::format("{}: an expression may have at most {} characters", place_, longest));
  try {
    root_ = Parser(text_, known, names_).whole();
  } catch (const std::domain_error& error) {
    throw Error(KSWEEP_INVALID, fmt::format("{}: in '{}': {}", place_, text_, error.what()));
  }
}

int64_t Expression::operator()(const Variables& variables) const {
  try {
    return root_(variables);
  } catch (const std::domain_error& error) {
    refuse(error.what());
  }
}

// As a failure, since the file claims to support the case.
void Expression::refuse(const std::string& why) const {
  throw Error(KSWEEP_FAILED, fmt::format("{}: in '{}': {}", place_, text_, why));
}

}  // namespace ksweep::plugin
