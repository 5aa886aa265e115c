#include "space/case.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace ksweep {

const Value& Case::get(size_t option) const {
  const auto found = std::ranges::find(settings, option, &Setting::option);
  return found != settings.end() ? found->value : space->options[option].default_value;
}

void Case::set(size_t option, const Value& value) {
  const auto found = std::ranges::find(settings, option, &Setting::option);
  if (found == settings.end()) {
    if (has_value(value)) settings.push_back({option, value});
  } else if (has_value(value)) {
    found->value = value;
  } else {
    settings.erase(found);
  }
}

void append_text(std::string& text, const Case& subject) {
  text += "--function ";
  text += subject.space->function;
  for (const auto& [index, value] : subject.settings) {
    const Option& option = subject.space->options[index];
    text += " --";
    text += option.name;
    text += ' ';
    if (option.kind == Kind::text || option.kind == Kind::integer_list) {
      text += shell_quote(to_text(value));
    } else {
      append_text(text, value);
    }
  }
}

std::string to_text(const Case& subject) {
  std::string text;
  append_text(text, subject);
  return text;
}

std::vector<std::string> to_arguments(const Case& subject) {
  std::vector<std::string> arguments{"--function", subject.space->function};
  for (const auto& [option, value] : subject.settings) {
    arguments.push_back("--" + subject.space->options[option].name);
    arguments.push_back(to_text(value));
  }
  return arguments;
}

}  // namespace ksweep
