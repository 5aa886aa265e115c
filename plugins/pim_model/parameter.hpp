// A struct of parameters lists its members once, in `each(visit)`, as visit(member, Parameter{...}). The options that
// the plugin advertises and the reading of a call both derive from that list.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "pim_model/model/rules.hpp"

namespace ksweep::pim {

struct Parameter {
  const char* name = "";
  const char* default_value = "";
  // For an integer, as in ksweep_option. For a real, "0:" lets it be 0. For a member of two states, their words, the
  // one for false first; none for "false,true".
  const char* accepts = "";
  const char* unit = "";
  const char* help = "";
  const char* walk = nullptr;  // what a sweep tries, if more than the default
};

// One of the words that its parameter accepts.
struct Choice {
  std::string word;
};

// Appends an option for each member.
class OptionLister {
 public:
  explicit OptionLister(std::vector<plugin::Option>& options) : options_(&options) {}

  void operator()(int64_t /*member*/, const Parameter& about) { add(about, KSWEEP_OPTION_INTEGER, about.accepts); }
  void operator()(double /*member*/, const Parameter& about) { add(about, KSWEEP_OPTION_REAL, ""); }
  void operator()(const std::string& /*member*/, const Parameter& about) { add(about, KSWEEP_OPTION_TEXT, ""); }
  void operator()(bool /*member*/, const Parameter& about) {
    add(about, KSWEEP_OPTION_CHOICE, *about.accepts != '\0' ? about.accepts : "false,true");
  }
  void operator()(std::optional<bool> /*member*/, const Parameter& about) {
    add(about, KSWEEP_OPTION_CHOICE, "model,false,true");
  }
  void operator()(const Choice& /*member*/, const Parameter& about) { add(about, KSWEEP_OPTION_CHOICE, about.accepts); }

 private:
  [[gnu::noinline]] void add(const Parameter& about, ksweep_option_kind kind, const char* accepts) {
    options_->push_back({about.name, kind, accepts, about.walk != nullptr ? about.walk : about.default_value,
                         about.default_value, about.help, about.unit});
  }

  std::vector<plugin::Option>* options_;
};

// Sets each member from the next argument, and notes whether any has changed. It runs for every row of a study, so it
// goes by position and is inlined.
class ArgumentReader {
 public:
  explicit ArgumentReader(const ksweep_argument* const* first) : next_(first) {}

  bool has_changed() const { return has_changed_; }
  void forget_changes() { has_changed_ = false; }

  [[gnu::always_inline]] void operator()(int64_t& member, const Parameter& /*about*/) { set(member, take().integer); }
  [[gnu::always_inline]] void operator()(double& member, const Parameter& /*about*/) { set(member, take().real); }
  [[gnu::always_inline]] void operator()(bool& member, const Parameter& about) {
    // The two words have different first letters, so one letter tells them apart.
    set(member, take().text[0] != (*about.accepts != '\0' ? *about.accepts : 'f'));
  }
  [[gnu::always_inline]] void operator()(std::string& member, const Parameter& /*about*/) {
    const char* text = take().text;
    if (std::strcmp(member.c_str(), text) == 0) return;
    member = text;
    has_changed_ = true;
  }
  void operator()(std::optional<bool>& member, const Parameter& /*about*/) {
    const char letter = take().text[0];
    set(member, letter == 'm' ? std::nullopt : std::optional(letter == 't'));
  }
  void operator()(Choice& member, const Parameter& about) { (*this)(member.word, about); }

 private:
  const ksweep_argument& take() { return **next_++; }
  template <class Member>
  void set(Member& member, Member value) {
    has_changed_ |= member != value;
    member = value;
  }

  const ksweep_argument* const* next_;
  bool has_changed_ = false;
};

// ksweep checks integers and words against what their options accept. Reals must be checked here.
struct RealChecker {
  void operator()(double value, const Parameter& about) const {
    const bool may_be_zero = *about.accepts != '\0';
    if (value < 0 || (value == 0 && !may_be_zero))
      refuse_value(about.name, may_be_zero ? "it must not be negative" : "it must be more than 0");
  }
  template <class Other>
  void operator()(const Other& /*value*/, const Parameter& /*about*/) const {}
};

}  // namespace ksweep::pim
