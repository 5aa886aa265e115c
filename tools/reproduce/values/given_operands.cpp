// In a worker: puts the user's values in place of those that were made.
#include "tools/reproduce/values/given_operands.hpp"

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/text.hpp"
#include "tools/reproduce/values/operand_arrays.hpp"
#include "worker/executor.hpp"

namespace ksweep {
namespace {

class GivenValues : public ConductCheck {
 public:
  explicit GivenValues(const WorkerContext& worker) : executor_(&worker.executor) {
    const char* path = std::getenv(given_operands_variable);
    if (path == nullptr) return;
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    given_ = wire::Reader(bytes.view()).next<std::vector<GivenOperand>>();
  }

  // A case of --after, which has other sizes, keeps its own values.
  void after_fill(OperandValues inputs) override {
    const Problem& problem = executor_->problem();
    bool has_replaced = false;
    for (const GivenOperand& given : given_) {
      const auto place = given.place_in(problem);
      if (!place || inputs[*place].data == nullptr || !fits(given.array, inputs[*place])) continue;
      replace(inputs[*place], given.array.values, problem);
      has_replaced = true;
    }
    if (has_replaced) problem.meaning()->adopt(inputs);
  }

 private:
  // A solver's check takes the diagonal of a Hermitian matrix as it is, though the routine reads only the real parts.
  static void replace(const Elements& input, const std::vector<Scalar>& values, const Problem& problem) {
    const bool is_solver = problem.function().group == "solvers";
    for_each_stored(input, [&](int64_t at, int64_t place, int64_t row, int64_t column) {
      const Scalar value = values[place % std::ssize(values)];
      const bool is_real = is_solver && row == column && input.shape.symmetry == Symmetry::hermitian;
      if (is_solver && !problem.has_undefined_result() && std::isnan(input.get(at).real()))
        return;  // it marks an element that is not to be read
      input.set(at, is_real ? value.real() : value);
    });
  }

  const Executor* executor_;
  std::vector<GivenOperand> given_;
};

const Registered<MakeConductCheck> given_values_entry(5, make_check<GivenValues>);

}  // namespace

std::optional<size_t> GivenOperand::place_in(const Problem& problem) const {
  std::optional<size_t> found;
  for (size_t i = 0; i < problem.operands().size(); ++i) {
    if (problem.operands()[i].name == name) return i;
    if (same_letters(problem.operands()[i].name, name)) found = i;
  }
  return found;
}

}  // namespace ksweep
