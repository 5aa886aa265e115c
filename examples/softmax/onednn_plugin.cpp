// A backend for the softmax of family.c, on oneDNN 2 or 3.
//
//   c++ -std=c++20 -O2 -shared -fPIC $(pkg-config --cflags ksweep) onednn_plugin.cpp -o onednn.so -ldnnl
//   ksweep sweep --family ./softmax.so -b ./onednn.so
#include <dnnl.hpp>
#include <ksweep/plugin.hpp>

namespace {

using namespace ksweep::plugin;

class OneDnn : public Backend {
 public:
  explicit OneDnn(const Settings& /*settings*/) {}

  // The function needs only its name: the family knows its options, operands and check.
  Description describe() override {
    const auto* version = dnnl::version();
    return {.device = "the host",
            .library = "oneDNN " + std::to_string(version->major) + "." + std::to_string(version->minor),
            .functions = {{"softmax"}}};
  }

  void prepare(const Call& call) override {
    const dnnl::memory::desc matrix({call.integer("rows"), call.integer("columns")}, dnnl::memory::data_type::f32,
                                    dnnl::memory::format_tag::ab);
    constexpr auto inference = dnnl::prop_kind::forward_inference;
    constexpr int along_rows = 1;
#if DNNL_VERSION_MAJOR >= 3
    softmax_ =
        dnnl::softmax_forward({engine_, inference, dnnl::algorithm::softmax_accurate, matrix, matrix, along_rows});
#else
    softmax_ = dnnl::softmax_forward({{inference, matrix, along_rows}, engine_});
#endif
    operands_ = {{DNNL_ARG_SRC, {matrix, engine_, call.data<float>("x")}},
                 {DNNL_ARG_DST, {matrix, engine_, call.data<float>("y")}}};
  }

  void run(const Call& /*call*/) override { softmax_.execute(stream_, operands_); }
  void wait() override { stream_.wait(); }

 private:
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  dnnl::primitive softmax_;
  std::unordered_map<int, dnnl::memory> operands_;
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<OneDnn> plugin("onednn", "softmax from oneDNN");
  return plugin.abi();
}
