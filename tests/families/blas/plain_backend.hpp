// A backend in this process, so that a test can change its outputs before they are checked.
#pragma once

#include <doctest/doctest.h>

#include "backend/call_builder.hpp"
#include "backend/loaded_backend.hpp"
#include "backend/offered_functions.hpp"
#include "support/program.hpp"

namespace ksweep::test {

class PlainBackend {
 public:
  explicit PlainBackend(const std::string& library)
      : backend_(build_path("lib/ksweep/cpu_blas.so"), {{"library", library}}), offering_(backend_.info().functions) {}

  const OfferedFunctions::Entry& entry(size_t index) const { return offering_.entries()[index]; }

  // Fills the problem's operands, and makes the call.
  void call(const OfferedFunctions::Entry& offered, const Problem& problem, uint64_t seed) {
    CallBuilder builder;
    builder.build(problem, *offered.place_in_plugin);
    inputs.clear();
    outputs.clear();
    for (size_t i = 0; i < problem.operands().size(); ++i) {
      operands_.at(i).assign(problem.operands()[i], i, Guard::none, 64);
      builder.put_on_host(i, operands_.at(i).buffer().data());
      builder.list_members(i, problem.operands()[i].batch);
      inputs.push_back(operands_.at(i).input());
      outputs.push_back(operands_.at(i).output());
    }
    DataSource source(seed, problem.data_kind());
    problem.meaning()->fill(inputs, source);
    for (size_t i = 0; i < inputs.size(); ++i) operands_.at(i).place();
    ksweep_error error{};
    const ksweep_backend& abi = backend_.abi();
    REQUIRE(abi.prepare(abi.state, &builder.call(), &error) == KSWEEP_OK);
    REQUIRE(abi.run(abi.state, &builder.call(), &error) == KSWEEP_OK);
    for (size_t i = 0; i < inputs.size(); ++i) REQUIRE(operands_.at(i).collect().value_or("") == "");
  }

  std::vector<Elements> inputs;
  std::vector<Elements> outputs;

 private:
  LoadedBackend backend_;
  OfferedFunctions offering_;
  std::array<Operand, 5> operands_;
};

}  // namespace ksweep::test
