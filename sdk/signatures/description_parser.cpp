// Turns the entry of a routine into a RoutineDescription.
#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "signatures/description_text.hpp"

namespace ksweep {
namespace {

using Cursor = DescriptionCursor;
using Statements = std::map<std::string, std::string, std::less<>>;  // the items, by their keyword

// On one line, with no comments.
std::string joined_lines(std::string_view text) {
  std::string joined;
  while (!text.empty()) {
    const auto line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    const auto content = Cursor(line.substr(0, line.find('#'))).rest();
    if (!content.empty()) joined.append(joined.empty() ? "" : " ").append(content);
  }
  return joined;
}

Statements statements_of(const DescriptionEntry& routine) {
  Statements own;
  std::string* current = nullptr;
  for (auto rest = routine.text.substr(routine.first_line().size()); !rest.empty();) {
    const auto line = rest.substr(1, rest.find('\n', 1) - 1);
    rest.remove_prefix(line.size() + 1);
    const std::string content = joined_lines(line);
    Cursor cursor(content);
    if (content.empty()) continue;
    if (current == nullptr || !line.starts_with("   ")) {
      current = &own[std::string(cursor.word())];
      if (!current->empty()) *current += ',';
    }
    current->append(" ").append(cursor.rest());
  }
  const DescriptionEntry* like = heading_of(routine).like;
  for (const auto& [keyword, items] : like != nullptr ? statements_of(*like) : Statements{}) {
    const auto [found, is_new] = own.try_emplace(keyword, items);
    if (!is_new && (keyword == "let" || keyword == "require")) found->second = items + "," + found->second;
  }
  return own;
}

// A routine also sees the declarations of the one that it is like.
const DescriptionEntry* declaration(const DescriptionEntry& from, DescriptionEntry::Sort sort, std::string_view name) {
  const DescriptionEntry* found = visible_entry(from, sort, name);
  if (from.sort != DescriptionEntry::Sort::routine || (found != nullptr && found->file == from.file)) return found;
  const DescriptionEntry* like = heading_of(from).like;
  return like != nullptr ? declaration(*like, sort, name) : found;
}

// Takes the next word if it is one of `words`, which are in the order of the enum, from its value `first` on.
template <class Enum, size_t count>
bool take_one_of(Cursor& cursor, const std::array<std::string_view, count>& words, int first, Enum& into) {
  const auto* found = std::ranges::find(words, cursor.next_word());
  if (found == words.end()) return false;
  into = static_cast<Enum>(first + (found - words.begin()));
  return cursor.take(*found);
}

OptionDescription declared_option(const DescriptionEntry& entry) {
  const std::string text = joined_lines(entry.text);
  size_t colon = text.find(": ");
  while (colon != std::string::npos && text[colon - 1] == ' ') colon = text.find(": ", colon + 1);
  if (colon == std::string::npos) throw std::logic_error("the option at " + entry.place() + " has no help");
  OptionDescription option{.name = std::string(entry.name), .help = text.substr(colon + 2)};
  Cursor cursor(std::string_view(text).substr(0, colon));
  cursor.word();
  constexpr std::array<std::string_view, 6> sorts{"size", "width", "index", "real", "scalar", "increment"};
  const bool is_flag = cursor.rest().find('{') != std::string_view::npos;
  if (!is_flag && !take_one_of(cursor, sorts, 1, option.sort))
    throw std::logic_error("the option at " + entry.place() + " is of no known sort");
  cursor.word();
  const auto values = is_flag ? cursor.enclosed('{').value_or("") : cursor.rest().substr(0, cursor.rest().find(' '));
  option.values = values;
  if (!is_flag) cursor.take(values);
  if (cursor.take("=")) option.usual_text = cursor.rest();
  return option;
}

class DescriptionParser {
 public:
  DescriptionParser(const DescriptionEntry& entry, RoutineDescription& into) : entry_(&entry), into_(&into) {}

  void parse() {
    Statements statements = statements_of(*entry_);
    // In this order, since some refer to what earlier ones define.
    using Read = void (DescriptionParser::*)(Cursor&);
    constexpr std::array<std::pair<std::string_view, Read>, 8> lists{{{"call", &DescriptionParser::argument},
                                                                      {"extra", &DescriptionParser::extra_option},
                                                                      {"let", &DescriptionParser::name},
                                                                      {"default", &DescriptionParser::usual_value},
                                                                      {"require", &DescriptionParser::requirement},
                                                                      {"kinds", &DescriptionParser::kind},
                                                                      {"may_fail", &DescriptionParser::failing_kind},
                                                                      {"after", &DescriptionParser::preceding_call}}};
    if (!statements.contains("call")) throw std::logic_error("it has no `call`");
    for (const auto& [keyword, read] : lists) {
      const auto statement = statements.extract(std::string(keyword));
      for (const auto item : Cursor(statement ? std::string_view(statement.mapped()) : "").items())
        read_item(item, read);
    }
    for (const auto& [keyword, text] : statements) single_statement(keyword, Cursor(text).rest());
    for (OptionDescription& option : into_->options) {
      if (!option.usual_text.empty()) option.usual = formula(option.usual_text);
    }
    for (OperandDescription& operand : into_->operands) {
      if (operand.parameter.kind == Kind::matrix && operand.stride.empty())
        throw std::logic_error(operand.parameter.name + std::string(" needs a leading dimension after it"));
      if (!operand.source_name.empty()) classify_source(operand);
    }
  }

 private:
  using Kind = Parameter::Kind;
  using Element = Parameter::Element;

  void read_item(std::string_view item, void (DescriptionParser::*read)(Cursor&)) try {
    Cursor cursor(item);
    if (cursor.take_word(into_->is_complex ? "if_real" : "if_complex")) return;
    cursor.take_word(into_->is_complex ? "if_complex" : "if_real");
    (this->*read)(cursor);
    cursor.require_end();
  } catch (const std::logic_error& error) {
    throw std::logic_error("in '" + std::string(item) + "': " + error.what());
  }

  void single_statement(const std::string& keyword, std::string_view text) {
    if (keyword == "inputs") {
      into_->inputs = text;
    } else if (keyword == "check") {
      into_->check = text;
    } else if (keyword == "unblocked_form_of") {
      into_->blocked_family = text;
    } else if (keyword == "flops") {
      into_->flops = formula(text);
    } else if (keyword == "returns" && text == "real") {
      into_->result = Returned::real_type;
    } else if (keyword == "strided") {
      into_->has_strides = true;
    } else if (keyword == "finite") {
      into_->needs_finite_input = true;
    } else if (keyword != "made_of" && keyword != "not_in_lapacke") {  // which are part of the outline
      throw std::logic_error("the statement `" + keyword + "` is not understood");
    }
  }

  FormulaId formula(std::string_view text) {
    into_->formulas.emplace_back(text);
    return {static_cast<int>(into_->formulas.size()) - 1};
  }

  static std::string_view take_rest(Cursor& cursor) {
    const auto rest = cursor.rest();
    cursor.take(rest);
    return rest;
  }

  static std::string_view assigned(Cursor& cursor) {
    if (!cursor.take("=")) throw std::logic_error("expected '='");
    return take_rest(cursor);
  }

  // One or two formulas between brackets. Returns whether there are any.
  bool formulas(Cursor& cursor, char opening, FormulaId& first, FormulaId& second) {
    const auto inside = cursor.enclosed(opening);
    if (!inside) return false;
    const auto items = Cursor(*inside).items();
    if (items.empty() || items.size() > 2) throw std::logic_error("expected one or two expressions");
    first = formula(items[0]);
    if (items.size() == 2) second = formula(items[1]);
    return true;
  }

  FormulaId condition(Cursor& cursor) { return formula(cursor.enclosed('(').value_or("1")); }

  Parameter& add(std::string_view text, Kind sort, Element element = Element::same, FormulaId size = {}) {
    if (std::ranges::count(into_->parameters, text, &Parameter::name) > 0) throw std::logic_error("it comes twice");
    into_->sizes.push_back(size);
    return into_->parameters.emplace_back(Parameter{into_->names.emplace_back(text).c_str(), sort, element});
  }

  static bool take_type(Cursor& cursor, Element& element) {
    constexpr std::array<std::string_view, 5> types{"real", "int", "letter", "single", "double"};
    return take_one_of(cursor, types, 1, element);
  }

  void argument(Cursor& cursor) {
    const auto first = cursor.next_word();
    if (first == "in" || first == "out" || first == "inout") return operand(cursor);
    if (first == "scratch" || (first.ends_with("work") && !first.starts_with('l'))) return workspace(cursor);
    cursor.word();
    OperandDescription* before = into_->operands.empty() ? nullptr : &into_->operands.back();
    if (before != nullptr && before->parameter.name != into_->parameters.back().name) before = nullptr;
    if (before != nullptr && before->parameter.kind == Kind::matrix) return leading_dimension(first, cursor, *before);
    if (first == "selector" || first == "pencil_selector") {
      add(cursor.word(), first == "selector" ? Kind::selector : Kind::pencil_selector);
    } else if (first == "info") {
      into_->operands.push_back({.parameter = add(first, Kind::info, Element::integer), .writes = formula("1")});
    } else if (cursor.take("=")) {
      const FormulaId value = formula(take_rest(cursor));
      add(first, Kind::scratch_size, Element::integer, value);
      into_->named.emplace_back(first, value);
    } else if (first.starts_with('l') && first.ends_with("work")) {
      add(first, Kind::scratch_size, element_of_workspace(first.substr(1)));
    } else {
      option_argument(option(first, cursor), before);
    }
  }

  void leading_dimension(std::string_view text, Cursor& cursor, OperandDescription& matrix) {
    if (!text.starts_with("ld")) throw std::logic_error("a matrix is followed by its leading dimension");
    matrix.stride = add(text, Kind::integer).name;
    if (cursor.take(">=")) matrix.least_leading = formula(take_rest(cursor));
  }

  void option_argument(const OptionDescription& given, OperandDescription* before) {
    using enum OptionDescription::Sort;
    if (given.sort == increment && before != nullptr) {
      before->parameter.kind = into_->parameters.back().kind = Kind::vector;
      before->stride = given.name;
    }
    if (given.sort == flag) {
      add(given.name, given.words.at(0).is_letter ? Kind::flag : Kind::numbered_flag).words = given.values.c_str();
    } else {
      add(given.name, given.sort == real || given.sort == scalar ? Kind::scalar : Kind::integer,
          given.sort == real ? Element::real : Element::same);
    }
  }

  const OptionDescription& option(std::string_view text, Cursor& cursor) {
    const DescriptionEntry* entry = declaration(*entry_, DescriptionEntry::Sort::option, text);
    if (entry == nullptr) throw std::logic_error("no option of that name is declared");
    OptionDescription& added = into_->options.emplace_back(declared_option(*entry));
    if (const auto words = cursor.enclosed('{')) added.values = *words;
    std::erase(added.values, ' ');
    if (added.sort == OptionDescription::Sort::flag) added.words = flag_words(added.values);
    return added;
  }

  static Element element_of_workspace(std::string_view text) {
    return text == "rwork" ? Element::real : text == "iwork" || text == "bwork" ? Element::integer : Element::same;
  }

  void workspace(Cursor& cursor) {
    Element element = Element::same;
    const bool has_type = cursor.take_word("scratch") && take_type(cursor, element);
    const auto text = cursor.word();
    const auto size = cursor.enclosed('[');
    add(text, Kind::scratch, has_type ? element : element_of_workspace(text), size ? formula(*size) : FormulaId{});
  }

  void operand(Cursor& cursor) {
    using Storage = OperandDescription::Storage;
    OperandDescription& added = into_->operands.emplace_back();
    if (cursor.take_word("inout")) added.reads = added.writes = condition(cursor);
    if (cursor.take_word("in")) added.reads = condition(cursor);
    if (cursor.take_word("out")) added.writes = condition(cursor);
    Element element = Element::same;
    take_type(cursor, element);
    constexpr std::array<std::string_view, 6> structures{"symmetric", "hermitian", "triangular",
                                                         "upper",     "lower",     "part"};
    if (take_one_of(cursor, structures, 1, added.structure)) formulas(cursor, '(', added.below, added.above);
    if (take_one_of(cursor, std::array<std::string_view, 3>{"band", "packed", "rfp"}, 1, added.storage))
      formulas(cursor, '(', added.below, added.above);
    const auto text = cursor.word();
    formulas(cursor, '[', added.rows, added.columns);
    const bool has_leading = added.storage == Storage::full || added.storage == Storage::band;
    const Kind sort = added.columns                ? (has_leading ? Kind::matrix : Kind::packed_matrix)
                      : added.rows || added.writes ? Kind::array
                                                   : Kind::number;
    added.parameter = add(text, sort, element);
    while (take_outcome(cursor, added)) continue;
    if (cursor.take("=")) added.source_name = take_rest(cursor);
  }

  bool take_outcome(Cursor& cursor, OperandDescription& of) {
    if (cursor.take_word("defined")) {
      if (!formulas(cursor, '[', of.defined_rows, of.defined_columns)) of.defined_where = condition(cursor);
    } else if (cursor.take_word("destroyed")) {
      of.destroyed = condition(cursor);
    } else if (cursor.take_word("unbounded")) {
      of.is_unbounded = true;
    } else if (cursor.take_word("noisy")) {
      of.is_noisy = true;
    } else if (cursor.take_word("restored")) {
      of.is_restored = true;
      of.writes = of.reads;
    } else if (cursor.take_word("spills")) {
      of.spills = true;
    } else {
      return false;
    }
    return true;
  }

  bool is_variable(std::string_view text) const {
    return text == "complex" || into_->option(text) != nullptr ||
           std::ranges::any_of(into_->named, [&](const auto& entry) { return entry.first == text; });
  }

  void classify_source(OperandDescription& of) {
    using Source = OperandDescription::Source;
    constexpr std::array<std::string_view, 6> functions{"min", "max", "abs", "log2", "ceil_div", "round_up"};
    const std::string text = of.source_name;
    Cursor cursor(text);
    const auto first = cursor.next_word();
    cursor.take(first);
    const auto inside = cursor.enclosed('(');
    const bool is_name = cursor.rest().empty() && !first.empty() && first.find_first_of("0123456789") != 0 &&
                         std::ranges::count(functions, first) == 0;
    of.source_name = first;
    if (is_name && !inside && into_->operand(first) != nullptr) {
      of.source = Source::copy;
    } else if (is_name && first == "norm" && inside) {
      of.source = Source::norm;
      of.source_name = *inside;
    } else if (is_name && (inside || !is_variable(first))) {
      of.source = Source::maker;
      for (const auto item : Cursor(inside.value_or("")).items()) of.numbers.push_back(formula(item));
    } else {
      of.source = Source::formula;
      of.numbers.push_back(formula(text));
    }
  }

  void extra_option(Cursor& cursor) { option(cursor.word(), cursor); }

  void name(Cursor& cursor) {
    const auto text = cursor.word();
    std::erase_if(into_->named, [&](const auto& entry) { return entry.first == text; });
    into_->named.emplace_back(text, formula(assigned(cursor)));
  }

  void usual_value(Cursor& cursor) {
    const auto found = std::ranges::find(into_->options, cursor.word(), &OptionDescription::name);
    if (found == into_->options.end()) throw std::logic_error("it is no option");
    found->usual_text = assigned(cursor);
  }

  void requirement(Cursor& cursor) { into_->requirements.push_back(formula(take_rest(cursor))); }

  void add_kinds(const DescriptionEntry& from, std::string_view item, bool removes, std::vector<std::string>& list) {
    if (item.starts_with('-')) return add_kinds(from, item.substr(1), !removes, list);
    const DescriptionEntry* set = declaration(from, DescriptionEntry::Sort::kinds, item);
    if (set == nullptr) return list.push_back((removes ? "-" : "") + std::string(item));
    const std::string text = joined_lines(set->text.substr(set->text.find('=') + 1));
    for (const auto member : Cursor(text).items()) add_kinds(*set, member, removes, list);
  }

  void kind(Cursor& cursor) { add_kinds(*entry_, take_rest(cursor), false, into_->kinds); }
  void failing_kind(Cursor& cursor) { add_kinds(*entry_, take_rest(cursor), false, into_->failing_kinds); }

  void preceding_call(Cursor& cursor) {
    PrecedingCall& call = into_->preceding.emplace_back(PrecedingCall{std::string(cursor.word())});
    for (const auto item : Cursor(cursor.enclosed('(').value_or("")).items()) {
      Cursor pair(item);
      const auto its = pair.word();
      const auto ours = assigned(pair);
      if (into_->operand(ours) != nullptr) {
        call.operands.emplace_back(its, ours);
      } else {
        call.options.emplace_back(its, formula(ours));
      }
    }
    if (cursor.take_word("if")) call.condition = formula(take_rest(cursor));
  }

  const DescriptionEntry* entry_;
  RoutineDescription* into_;
};

}  // namespace

const OptionDescription* RoutineDescription::option(std::string_view name) const {
  const auto found = std::ranges::find(options, name, &OptionDescription::name);
  return found != options.end() ? &*found : nullptr;
}

const OperandDescription* RoutineDescription::operand(std::string_view name) const {
  const auto found = std::ranges::find_if(operands, [&](const auto& each) { return each.parameter.name == name; });
  return found != operands.end() ? &*found : nullptr;
}

void parse_description(const DescriptionEntry& routine, bool is_complex, RoutineDescription& into) {
  into.place = routine.place() + ": " + std::string(routine.name);
  into.is_complex = is_complex;
  try {
    DescriptionParser(routine, into).parse();
  } catch (const std::logic_error& error) {
    throw std::logic_error(into.place + ": " + error.what());
  }
}

}  // namespace ksweep
