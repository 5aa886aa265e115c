// Files of case lines, as far as the problems that they pose. A case must print as text that gives the same case.
#include "reports/compare/case_text.hpp"
#include "backend/offered_functions.hpp"
#include "base/text.hpp"
#include "formats/suite_file.hpp"
#include "input.hpp"

using namespace ksweep;

namespace {

std::unique_ptr<Sequence> walk_of(const Suite& suite) {
  static const OfferedFunctions standard;
  return product_of_each(std::move(bind_suite(suite, {}, {&standard.names()})[0]));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const fuzz::MemoryFile file(fuzz::text_of(data, size));
  std::unique_ptr<Sequence> walk;
  WalkText command_line;
  if (!fuzz::takes([&] { walk = walk_of(read_suites({file.path()}, command_line)); }) || walk->size() == 0) return 0;
  for (const uint64_t index : {uint64_t{0}, walk->size() - 1}) {
    Case subject;
    walk->write_case(index, subject);
    const auto text = to_text(subject);
    Case again;
    walk_of({parse_case_words(shell_words(text), "")})->write_case(0, again);
    fuzz::require(again == subject, text);
    problem_key_of(subject.space->function, text);
  }
  return 0;
}
