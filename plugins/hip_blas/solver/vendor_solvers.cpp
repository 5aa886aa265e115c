#include "hip_blas/solver/vendor_solvers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "common/solver_call.hpp"
#include "hip_blas/solver/solver_run.hpp"
#include "hip_blas/vendor_library.hpp"

namespace ksweep::plugin {
namespace {

// The batched routines have no stride for their pivots.
bool has_adjacent_pivots(const Call& call) {
  if (ksweep_find_operand(&call.abi(), "ipiv") == nullptr || call.integer("batch") == 1) return true;
  const int64_t stride = call.has("strideP") ? call.integer("strideP") : -1;
  return stride < 0 ? !call.has("gap") || call.integer("gap") == 0 : stride == call.operand("ipiv").extents[0];
}

bool asks_for_batch(const Call& call) { return call.integer("batch") > 1 || call.text("batching") != "strided"; }

bool is_one_batch(const BoundForm& form, const Call& call) {
  return form.form->takes_batch() && has_adjacent_pivots(call);
}

// One that is timed.
bool ends_with_copy(const BoundForm& form) {
  return form.form->result_of_x != nullptr && form.form->result_of_x != std::string_view("V");
}

std::string routines_of(const BoundForm& form) {
  std::vector<std::string> names;
  for (const auto& step : form.steps) names.push_back(step.routine.name);
  return fmt::format("{}", fmt::join(names, " then "));
}

std::string note_on(const std::vector<BoundForm>& forms) {
  std::vector<std::string> ways;
  for (const BoundForm& form : forms) ways.push_back(routines_of(form));
  return fmt::format("{}; other batches are composed of single calls", fmt::join(ways, ", or "));
}

class VendorSolvers : public Provider {
 public:
  VendorSolvers(std::optional<SharedLibrary> solver, const std::optional<SharedLibrary>& blas)
      : libraries_(std::move(solver), blas) {
    std::set<std::string_view> seen;
    for (const SolverForm& form : solver_forms()) {
      if (!seen.insert(form.family).second) continue;
      for (const Signature& routine : lapack_outlines()) {
        if (routine.real_family == form.family) offer(routine);
      }
    }
  }

  Description describe() override {
    Description description{
        .library = libraries_.description(), .functions = functions_, .traits = {KSWEEP_TRAIT_COMPILES_ON_FIRST_USE}};
    if (is_nvidia_platform) description.traits.emplace_back(KSWEEP_TRAIT_GELS_ASSUMES_FULL_RANK);
    return description;
  }

  void supports(const Call& call) override {
    BlasCall::require_32_bits(call);
    choose_form(call);
  }

  size_t workspace(const Call& call) override {
    const BoundForm& form = choose_form(call);
    return run_.plan(form, is_one_batch(form, call), call);
  }

  std::string composition(const Call& call) override {
    const BoundForm& bound = choose_form(call);
    const auto routines = routines_of(bound) + (ends_with_copy(bound) ? " then a copy" : "");
    if (call.integer("batch") > 1 && !is_one_batch(bound, call)) return "a loop over " + routines;
    const bool is_batch_of_one = bound.form->takes_batch() && !asks_for_batch(call);
    if (is_batch_of_one) return routines + ", on a batch of one";
    const bool is_composed =
        bound.steps.size() > 1 || bound.form->is_other_algorithm || functions_[call.function_index()].is_composed;
    return is_composed ? routines : "";
  }

  void prepare(const Call& call) override { run_.prepare(call); }
  void run(const Call& call) override try {
    running_ = call.abi();
    run_.run(call);
  } catch (const Error&) {
    if (is_nvidia_platform && hipDeviceSynchronize() == hipSuccess) take_pending_error();
    throw;
  }
  void wait() override { run_.finish(Call(running_)); }

 private:
  // cuSOLVER has a CUDA runtime of its own. An error that a failed routine leaves there would fail a later case, so a
  // getrs of order 1 collects it.
  void take_pending_error() {
    const auto getrs = libraries_.find("DnSgetrs", false);
    if (getrs.address == nullptr) return;
    constexpr int64_t float_one = 0x3F800000;
    scratch_.assign({float_one, 1, float_one, 0});
    const int64_t* words = scratch_.address();
    using Getrs = int(void*, int, int, int, const void*, int, const void*, const void*, int, const void*);
    const auto as_is = static_cast<int>(code_of_word("trans", "n", getrs.is_nvidias));
    reinterpret_cast<Getrs*>(getrs.address)(libraries_.handle(getrs), as_is, 1, 1, words, 1, words + 1, words + 2, 1,
                                            words + 3);
  }

  std::optional<BoundForm> bind(const SolverForm& form, ksweep_type type) const {
    BoundForm bound{&form, type, libraries_.lwork_unit(form.steps[0], type), {}};
    for (const SolverStep& step : form.steps) {
      auto [name, arguments, query_arguments] = SolverFunction(step, type);
      const bool has_query = !query_arguments.empty();
      bound.steps.push_back({libraries_.find(name, step.is_of_blas()), std::move(arguments),
                             libraries_.find(name + "_bufferSize", step.is_of_blas()), std::move(query_arguments)});
      const auto& found = bound.steps.back();
      if (found.routine.address == nullptr || (has_query && found.query.address == nullptr)) return std::nullopt;
    }
    return bound;
  }

  void offer(const Signature& routine) {
    std::vector<BoundForm> forms;
    auto options = batch_options();
    for (const SolverForm& form : solver_forms()) {
      if (form.family != routine.real_family) continue;
      options.insert(options.end(), form.options.begin(), form.options.end());
      if (auto bound = bind(form, routine.type)) forms.push_back(std::move(*bound));
    }
    if (forms.empty()) return;
    const auto add = [&](const std::string& name, bool is_composed) {
      functions_.push_back({name, (is_composed ? "composed of " : "through ") + note_on(forms), options, is_composed});
      forms_.push_back(forms);
    };
    add(routine.name, forms[0].steps.size() > 1 || (forms[0].form->takes_batch() && ends_with_copy(forms[0])));
    // No vendor offers the unblocked routines, and the blocked ones have the same contract.
    for (const Signature& other : lapack_outlines()) {
      // Their names have a 2, which spares parsing all the descriptions.
      if (other.type != routine.type || other.name.find('2') == std::string::npos) continue;
      const char* blocked = completed(other).facts.blocked_family;
      if (blocked != nullptr && blocked == routine.real_family) add(other.name, true);
    }
  }

  // A batch goes to a batched routine if one can take it, and a single problem to a plain one.
  const BoundForm& choose_form(const Call& call) const {
    const bool wants_batch = asks_for_batch(call) && has_adjacent_pivots(call);
    const char* objection = nullptr;
    for (const bool insists : {true, false}) {
      for (const BoundForm& bound : forms_[call.function_index()]) {
        objection = bound.form->objection != nullptr ? bound.form->objection(call) : nullptr;
        if (objection == nullptr && (!insists || bound.form->takes_batch() == wants_batch)) return bound;
      }
    }
    throw Error(KSWEEP_UNSUPPORTED, objection != nullptr ? objection : "the library has no such call");
  }

  SolverLibraries libraries_;
  std::vector<Function> functions_;
  std::vector<std::vector<BoundForm>> forms_;  // by function
  SolverRun run_{libraries_};
  ksweep_call running_{};
  DeviceTable scratch_;
};

std::optional<SharedLibrary> usual_solver(const SharedLibrary& blas) {
  const std::vector<std::string> cusolver{"libcusolver.so", "libcusolver.so.12", "libcusolver.so.11"};
  const std::vector<std::string> hipsolver{"libhipsolver.so", "libhipsolver.so.1", "libhipsolver.so.0"};
  try {
    return open_vendor_library(std::nullopt, Dialect(blas).is_cublas() ? cusolver : hipsolver);
  } catch (const MissingLibrary&) {
    return std::nullopt;
  }
}

}  // namespace

std::unique_ptr<Provider> make_vendor_solvers(const std::optional<SharedLibrary>& blas, const Settings& settings) {
  const auto chosen = settings.get("solver");
  if (chosen == "none" || (!chosen && !blas)) return nullptr;
  return std::make_unique<VendorSolvers>(chosen ? open_vendor_library(chosen, {}) : usual_solver(*blas), blas);
}

}  // namespace ksweep::plugin
