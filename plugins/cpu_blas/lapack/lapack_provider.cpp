#include "cpu_blas/lapack/lapack_provider.hpp"

#include <algorithm>
#include <utility>

#include "common/blas_call.hpp"
#include "common/solver_call.hpp"
#include "cpu_blas/illegal_argument.hpp"
#include "cpu_blas/interfaces.hpp"
#include "cpu_blas/lapack/lapack_call.hpp"
#include "cpu_blas/lapack/lapack_library.hpp"
#include "cpu_blas/lapack/solver_program.hpp"
#include "cpu_blas/lapack/unpivoted_lu.hpp"
#include "cpu_blas/xerbla.hpp"

namespace ksweep::plugin {
namespace {

// Only LU with no pivoting is made of BLAS: of trsm, with gemm.
bool is_of_blas(const Signature& routine) { return routine.facts.row_major != RowMajor::no_rule; }

// The routines that a function calls, if it is this one or is composed of it.
std::string parts_of(const Signature& routine) {
  return is_of_blas(routine) ? routine.name + " and " + find_signature("gemm", routine.type)->name : routine.name;
}

// The auxiliary routines, whose names start with la, trust their callers. A described routine has no parameters until
// its first use.
bool checks_its_arguments(const Signature& routine) {
  return routine.description == nullptr && !routine.parameters.empty() && routine.facts.made_of == nullptr &&
         !routine.family.starts_with("la");
}

class LapackProvider : public Provider {
 public:
  explicit LapackProvider(LapackLibrary library) : library_(std::move(library)), call_(library_.has_wide_integers()) {
    functions_.reserve(lapack_outlines().size());
    entries_.reserve(lapack_outlines().size());
    for (const Signature& function : lapack_outlines()) offer(function);
  }

  Description describe() override { return {.library = library_.description(), .functions = std::move(functions_)}; }

  void supports(const Call& call) override {
    if (!library_.has_wide_integers()) BlasCall::require_32_bits(call);
    if (has_illegal_argument(call) && call.integer("batch") > 1)
      throw Error(KSWEEP_UNSUPPORTED, "only a single call of the library can have an illegal argument");
    entry_for(call);
  }

  // The answer may depend on the number of threads.
  size_t workspace(const Call& call) override {
    library_.threads().apply(call);
    const auto unchanged = ThreadOption::keep_counts();
    const XerblaWatch watch;  // the query's info tells of a refusal
    const LapackEntry entry = entry_for(call);
    return is_of_blas(*entry.routine) ? 0 : call_.plan(entry, call);
  }

  void prepare(const Call& call) override {
    if (!is_of_blas(*entries_[call.function_index()].routine)) call_.prepare(call);
  }

  void run(const Call& call) override {
    const LapackEntry& entry = entries_[call.function_index()];
    if (has_illegal_argument(call)) call_.run_illegally(call);
    const XerblaWatch watch;
    is_of_blas(*entry.routine) ? UnpivotedLu{entry.address, gemms_.at(entry.function->type)}.run(call)
                               : call_.run(call);
    watch.require_no_refusal();
  }

  std::string composition(const Call& call) override {
    const std::string parts = parts_of(*entries_[call.function_index()].routine);
    if (call.integer("batch") > 1) return "a loop over " + parts;
    const LapackEntry entry = entry_for(call);
    if (is_row_major(entry.interface) && entry.routine->has_matrix) return parts + " between two transpositions";
    return entry.function->facts.made_of == nullptr ? "" : "calls of " + parts;
  }

  const void* extension(std::string_view name) override { return reproducer_.find(name); }

 private:
  // With the symbol of the call's interface. Throws Error if there is none.
  LapackEntry entry_for(const Call& call) {
    LapackEntry entry = entries_[call.function_index()];
    completed(*entry.function);
    if (entry.routine != entry.function) completed(*entry.routine);
    entry.interface = interface_of(call, LibraryInterface::fortran);
    if (!is_lapacke(entry.interface)) return entry;
    if (!library_.lapacke()) throw Error(KSWEEP_UNSUPPORTED, "this LAPACK has no LAPACKE; name one with lapacke=PATH");
    const bool is_composed = entry.function != entry.routine;
    entry.address =
        is_composed ? nullptr : library_.lapacke()->function(entry.routine->name, lapacke_form(entry.interface));
    if (entry.address == nullptr) throw Error(KSWEEP_UNSUPPORTED, "LAPACKE lacks this function");
    // The CS decompositions take either layout in Fortran too, and LAPACKE does not say what both together mean.
    if (is_row_major(entry.interface) && entry.routine->takes("theta") && call.has("trans") &&
        call.text("trans") != "n")
      throw Error(KSWEEP_UNSUPPORTED, "LAPACKE takes no transposed matrices by rows");
    return entry;
  }

  void offer(const Signature& function) {
    const bool is_composed = function.facts.made_of != nullptr;
    const Signature& routine = is_composed ? *find_outline(function.facts.made_of, function.type) : function;
    void* address = is_of_blas(routine) ? library_.blas_routine(routine.name) : library_.routine(routine.name);
    if (address == nullptr) return;
    if (is_of_blas(routine)) {
      gemms_[function.type] = library_.blas_routine(find_signature("gemm", function.type)->name);
      if (gemms_[function.type] == nullptr) return;
    }
    functions_.push_back({function.name, is_composed ? "composed of " + parts_of(routine) : "", {}, is_composed});
    if (!reports_to_us_) reports_to_us_ = takes_our_xerbla(library_.helpers(), address);
    give_options(function, functions_.back());
    entries_.push_back({&function, &routine, address});
  }

  void give_options(const Signature& function, Function& offered) {
    const bool walks_lapacke = library_.lapacke() && function.facts.is_in_lapacke && !offered.is_composed;
    const bool takes_illegal = reports_to_us_.value_or(false) && checks_its_arguments(function);
    const bool is_usual = !takes_illegal && walks_lapacke == library_.lapacke().has_value();
    offered.has_previous_options = std::exchange(last_was_usual_, is_usual) && is_usual;
    if (offered.has_previous_options) return;
    offered.options = batch_options();
    offered.options.push_back({.name = "workspace"});
    offered.options.push_back(solver_interface_option(walks_lapacke));
    library_.threads().add_to(offered.options);
    if (takes_illegal) add_illegal_option(function, offered.options);
  }

  LapackLibrary library_;
  std::vector<Function> functions_;   // until they are described
  std::vector<LapackEntry> entries_;  // by function
  std::map<ksweep_type, void*> gemms_;
  std::optional<bool> reports_to_us_;  // through xerbla
  bool last_was_usual_ = false;        // whether the latest function has the options that nearly all have
  LapackCall call_;
  Reproducer reproducer_{[this](const Call& call) { return solver_program(library_, entry_for(call), call); }};
};

}  // namespace

std::unique_ptr<Provider> make_lapack_provider(const Settings& settings, const std::string& blas_path) {
  auto library = LapackLibrary::open(settings, blas_path);
  return library ? std::make_unique<LapackProvider>(std::move(*library)) : nullptr;
}

bool is_solver(std::string_view function) {
  return std::ranges::count(lapack_outlines(), function, &Signature::name) > 0;
}

}  // namespace ksweep::plugin
