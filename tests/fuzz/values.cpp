// Values, lists and ranges of every kind, and a baseline's conditions. What is read must print as text that reads back.
#include "backend/offered_functions.hpp"
#include "function/common_options.hpp"
#include "input.hpp"
#include "results/condition.hpp"

using namespace ksweep;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<Option> options{make_option("a", Kind::integer, Role::size, "", "1", ""),
                                           make_option("b", Kind::real, Role::backend, "", "1", ""),
                                           make_option("c", Kind::complex, Role::scalar, "", "1", ""),
                                           make_option("d", Kind::choice, Role::flag, "", "row,column", ""),
                                           make_option("e", Kind::integer_list, Role::backend, "", "1", "")};
  static const OfferedFunctions standard;
  if (size == 0) return 0;
  const auto text = fuzz::text_of(data + 1, size - 1);
  const size_t choice = data[0] % (options.size() + 1);
  if (choice == options.size()) {
    const OptionSpace& space = *standard.names().find("cgemm")[0];
    std::string printed;
    if (fuzz::takes([&] { printed = Condition::parse(space, text).text(space); }))
      fuzz::require(Condition::parse(space, printed).text(space) == printed, printed);
    return 0;
  }

  const Option& option = options[choice];
  std::vector<Value> values;
  if (!fuzz::takes([&] { values = parse_values(option, text); })) {
    fuzz::takes([&] { parse_accepted(option, text); });  // which has open ranges too
    return 0;
  }
  fuzz::require(!values.empty(), "a list has no values");
  for (const Value& value : {values.front(), values.back()})
    fuzz::require(parse_value(option, to_text(value)) == value, to_text(value));
  return 0;
}
