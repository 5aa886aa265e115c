// A model of DRAM with processing in memory, after AMD's GeniePIM and the PIMnast paper (arXiv 2403.20297).
#include <vector>

#include "pim_model/execution/product.hpp"
#include "pim_model/figures.hpp"
#include "pim_model/language/models.hpp"
#include "pim_model/machine_file.hpp"
#include "pim_model/studies/crossover.hpp"
#include "signatures/gemm_types.hpp"

namespace ksweep::pim {
namespace {

// The first functions, in the order in which they are advertised.
enum OwnFunction : size_t { gemv_function, token_function };

// The functions that it computes too. A bank's image holds floats, so their inputs are real and no wider.
std::vector<const char*> executed_functions() {
  std::vector<const char*> names{"sgemv"};
  for (const auto& gemm : gemm_types) {
    if (element_size(gemm.input) <= sizeof(float)) names.push_back(gemm.name.data());
  }
  return names;
}

// The options of pim_gemv that are not pim_token's. The names only label a row of results.
struct GemvOptions {
  std::string model;
  std::string source;
  Gemv gemv;

  template <class Visit>
  void each(Visit&& visit) {
    visit(model, {"model", "", "", "", "[The product] a name for the results"});
    visit(source, {"source", "", "", "", "a second name, such as the layer's"});
    gemv.each(visit);
  }
};

// The options of pim_token that are not pim_gemv's.
struct TokenOptions {
  std::string model;
  std::string source;
  Step step;
  Shape shape;
  ModelStorage storage;

  template <class Visit>
  void each(Visit&& visit) {
    visit(model,
          {"model", "", "", "",
           "[The model and its step] a name such as Llama-3-70B, or a Hugging Face config.json; by default OPT-6.7B"});
    visit(source, {"source", "", "", "", "a name for the results"});
    step.each(visit);
    shape.each(visit);
    storage.each(visit);
  }
};

class PimModel : public plugin::Backend, public plugin::Model {
 public:
  explicit PimModel(const plugin::Settings& settings) {
    if (const auto machine = settings.get("machine")) file_ = read_machine_file(*machine);
  }

  plugin::Description describe() override {
    plugin::Description description{file_.name + " (modelled)", "pim_model"};
    const auto offer = [&](const char* name, const char* note, auto&... parameters) {
      OptionLister lister(description.functions.emplace_back(plugin::Function{name, note}).options);
      (parameters.each(lister), ...);
    };
    offer("pim_gemv", "the figures for a matrix times N vectors, in any number format", gemv_, crossover_,
          machine_.formats(), machine_);
    offer("pim_token", "the figures for one token of a language model", token_, crossover_, machine_.formats(),
          machine_);
    for (const char* name : executed_functions()) offer(name, "computed from bank images by PIM commands", machine_);
    machine_options_ = description.functions.back().options.size();
    for (auto& function : description.functions) {
      for (auto& option : function.options) {
        if (const auto found = file_.defaults.find(option.name); found != file_.defaults.end())
          option.walk = option.default_value = found->second;
      }
    }
    return description;
  }

  // The whole estimate is computed here, since that is the only way to know whether the machine can run the call.
  void supports(const plugin::Call& call) override {
    figures_.gemv.reset();
    figures_.token.reset();
    figures_.host_wins_at.reset();
    figures_.counted.reset();
    switch (call.function_index()) {
      case gemv_function: return study_gemv(call);
      case token_function: return study_token(call);
      default: return plan_execution(call);
    }
  }

  void run(const plugin::Call& call) override { figures_.counted = execute(machine_, figures_.gemv, call); }

  std::vector<std::string> metric_names() override { return pim::metric_names(); }

  double estimate(const plugin::Call& /*call*/, std::span<double> metrics) override {
    write_metrics(machine_, figures_, metrics);
    return figures_.costs() != nullptr ? figures_.costs()->pim_ns() / 1e9 : 0;
  }

 private:
  // Many calls in a row share a machine, which is then derived once.
  template <class Workload>
  void read_study(const plugin::Call& call, Workload& workload) {
    ArgumentReader reader(call.abi().arguments);
    workload.each(reader);
    crossover_.each(reader);
    reader.forget_changes();
    machine_.formats().each(reader);
    machine_.each(reader);
    if (is_derived_ && !reader.has_changed()) return;
    is_derived_ = false;
    machine_.derive();
    is_derived_ = true;
  }

  void study_gemv(const plugin::Call& call) {
    read_study(call, gemv_);
    const Gemv& gemv = gemv_.gemv;
    figures_.gemv = estimate_gemv(machine_, gemv);
    figures_.host_wins_at = crossover_.run([&](int64_t batch) {
      return estimate_gemv(machine_, {gemv.rows, gemv.columns, batch, gemv.matrices}).costs;
    });
  }

  void study_token(const plugin::Call& call) {
    read_study(call, token_);
    const TokenStudy study(machine_, token_.storage, models_.shape_of(token_.model, token_.shape));
    figures_.token = study.estimate(token_.step);
    figures_.host_wins_at = crossover_.run([&](int64_t batch) {
      Step step = token_.step;
      step.sequences = batch;
      return study.fits(step) ? std::optional(study.estimate(step).costs) : std::nullopt;
    });
  }

  void plan_execution(const plugin::Call& call) {
    const ksweep_argument* const* end = call.abi().arguments;
    while (*end != nullptr) ++end;
    machine_.each(ArgumentReader(end - machine_options_));
    machine_.formats() = formats_of(call);
    is_derived_ = false;
    machine_.derive();
    machine_.require_equal_slices();
    const Gemv gemv = shape_of(call);
    if (gemv.rows == 0 || gemv.columns == 0 || gemv.vectors == 0) return;
    figures_.gemv = estimate_gemv(machine_, gemv);
    constexpr int64_t most_sums = 65536;  // an execution holds them all, however small the matrix
    require(std::max(machine_.lanes, figures_.gemv->placement.tile_rows) <= most_sums,
            "an execution handles at most 65,536 lanes (--word_bits) or rows of a tile (--tile_shape)");
  }

  MachineFile file_{"DRAM with processing in memory"};
  Models models_;
  GemvOptions gemv_;
  TokenOptions token_;
  CrossoverSearch crossover_;
  Machine machine_;
  bool is_derived_ = false;
  size_t machine_options_ = 0;
  Figures figures_;
};

}  // namespace
}  // namespace ksweep::pim

const ksweep_plugin* ksweep_plugin_entry() {
  static const ksweep::plugin::Plugin<ksweep::pim::PimModel> plugin(
      "pim_model", "A model of DRAM with processing in memory, which also computes the product",
      {{"machine", "a TOML file of defaults for the machine's options, or an installed name such as stock"}});
  return plugin.abi();
}
