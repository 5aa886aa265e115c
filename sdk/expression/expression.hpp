#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>

namespace ksweep::plugin {

using Variables = std::map<std::string, int64_t, std::less<>>;

// An integer expression as in C, with the functions ceil_div, round_up, min, max, abs and log2, which rounds up.
class Expression {
 public:
  using Node = std::function<int64_t(const Variables&)>;

  // `known` has the names that it may use. Throws Error, naming `place`.
  Expression(std::string text, std::string place, const Variables& known);

  const std::string& text() const { return text_; }
  const std::set<std::string>& names() const { return names_; }
  // Throws Error on overflow or division by zero.
  int64_t operator()(const Variables& variables) const;
  [[noreturn]] void refuse(const std::string& why) const;

 private:
  std::string text_;
  std::string place_;
  std::set<std::string> names_;
  Node root_;
};

}  // namespace ksweep::plugin
