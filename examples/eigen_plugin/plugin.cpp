// A backend on the C++ layer: Eigen's matrix products and tensor contraction, and one function that ksweep does not
// know.
#include <Eigen/Core>
#include <ksweep/plugin.hpp>
#include <unsupported/Eigen/CXX11/Tensor>

namespace {

using namespace ksweep::plugin;

template <class Real>
using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;

template <class Real>
auto matrix_of(const ksweep_operand& operand, bool transposed = false) {
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  const int down = transposed ? 1 : 0;
  return Eigen::Map<Matrix<Real>, 0, Strides>(static_cast<Real*>(operand.data) + operand.origin, operand.extents[down],
                                              operand.extents[1 - down],
                                              Strides(operand.strides[1 - down], operand.strides[down]));
}

// What a zero scalar multiplies holds NaN, and must not be read.
template <class Real>
void gemm(const Call& call) {
  const auto alpha = static_cast<Real>(call.real("alpha"));
  const auto beta = static_cast<Real>(call.real("beta"));
  auto c = matrix_of<Real>(call.operand("C"));
  beta == 0 ? c.setZero() : c *= beta;
  if (alpha == 0) return;
  const Matrix<Real> a = matrix_of<Real>(call.operand("A"), call.text("transA") != "n");
  const Matrix<Real> b = matrix_of<Real>(call.operand("B"), call.text("transB") != "n");
  const Matrix<Real> product = a * b;
  c += alpha * product;
}

// A tensor whose modes are letters, as in the option `modes`: "ak,bk->ab".
struct Labelled {
  const ksweep_operand& operand;
  std::string_view modes;

  bool has(char mode) const { return modes.find(mode) != std::string_view::npos; }
  float& at(int64_t offset) const { return static_cast<float*>(operand.data)[operand.origin + offset]; }

  // Where each combination of these modes' indices lies.
  std::vector<int64_t> offsets(std::string_view group) const {
    std::vector<int64_t> all{0};
    for (const char mode : group) {
      const size_t place = modes.find(mode);
      const size_t earlier = all.size();
      for (size_t i = earlier; i < earlier * operand.extents[place]; ++i)
        all.push_back(all[i - earlier] + operand.strides[place]);
    }
    return all;
  }

  // Eigen fixes a tensor's rank when it is compiled, so each group of modes becomes one.
  Eigen::Tensor<float, 2> gather(std::string_view first, std::string_view second, int64_t start) const {
    const auto rows = offsets(first);
    const auto columns = offsets(second);
    Eigen::Tensor<float, 2> tensor(std::ssize(rows), std::ssize(columns));
    for (Eigen::Index j = 0; j < tensor.dimension(1); ++j) {
      for (Eigen::Index i = 0; i < tensor.dimension(0); ++i) tensor(i, j) = at(start + rows[i] + columns[j]);
    }
    return tensor;
  }
};

void contract(const Call& call) {
  const std::string_view modes = call.text("modes");
  const size_t comma = modes.find(',');
  const size_t arrow = modes.find("->");
  const Labelled a{call.operand("A"), modes.substr(0, comma)};
  const Labelled b{call.operand("B"), modes.substr(comma + 1, arrow - comma - 1)};
  const Labelled d{call.operand("D"), modes.substr(arrow + 2)};
  std::string m;
  std::string n;
  std::string k;
  std::string batch;
  for (const char mode : d.modes) (!b.has(mode) ? m : !a.has(mode) ? n : batch) += mode;
  for (const char mode : a.modes) k.append(d.has(mode) ? 0 : 1, mode);

  const auto alpha = static_cast<float>(call.real("alpha"));
  const auto beta = static_cast<float>(call.real("beta"));  // 0 if there is no C
  const Labelled c{call.operand(beta != 0 ? "C" : "D"), d.modes};
  const std::array starts{a.offsets(batch), b.offsets(batch), c.offsets(batch), d.offsets(batch)};
  const auto rows = d.offsets(m);
  const auto columns = d.offsets(n);
  for (size_t member = 0; member < starts[0].size(); ++member) {
    const Eigen::array<Eigen::IndexPair<int>, 1> summed{Eigen::IndexPair<int>(1, 1)};
    Eigen::Tensor<float, 2> result(std::ssize(rows), std::ssize(columns));
    result.setZero();
    if (alpha != 0) result = a.gather(m, k, starts[0][member]).contract(b.gather(n, k, starts[1][member]), summed);
    const auto old = beta != 0 ? c.gather(m, n, starts[2][member]) : result;
    for (Eigen::Index j = 0; j < result.dimension(1); ++j) {
      for (Eigen::Index i = 0; i < result.dimension(0); ++i)
        d.at(starts[3][member] + rows[i] + columns[j]) = alpha * result(i, j) + (beta != 0 ? beta * old(i, j) : 0);
    }
  }
}

void row_norms(const Call& call) {
  const Eigen::Map<const Eigen::MatrixXf> a(call.data<float>("A"), call.integer("rows"), call.integer("columns"));
  Eigen::Map<Eigen::VectorXf>(call.data<float>("norms"), a.rows()) = a.rowwise().norm();
}

class EigenBackend : public Backend, public OwnOperands {
 public:
  explicit EigenBackend(const Settings& /*settings*/) {}

  // A standard function lists only the options in which it differs; one of our own lists them all.
  Description describe() override {
    const auto only = [](const char* name, const char* value) { return Option{.name = name, .accepts = value}; };
    const auto size = [](const char* name) {
      return Option{name, KSWEEP_OPTION_INTEGER, "1:1000000", "1:9,100", "16", std::string("the matrix's ") + name};
    };
    return {.device = "the host",
            .library = "Eigen " EIGEN_MAKESTRING(EIGEN_WORLD_VERSION.EIGEN_MAJOR_VERSION.EIGEN_MINOR_VERSION),
            .functions = {{"sgemm"},
                          {"dgemm"},
                          {"contraction",
                           "",
                           {only("type", "f32"), only("compute", "same"), only("opA", "identity"),
                            only("opB", "identity"), only("opC", "identity")}},
                          {"row_norms", "the length of each row of a matrix", {size("rows"), size("columns")}}}};
  }

  // Asked only about the function that ksweep does not know.
  std::vector<OperandNeed> operands(const Call& call) override {
    return {{"A", KSWEEP_TYPE_F32, KSWEEP_READ, call.integer("rows") * call.integer("columns")},
            {"norms", KSWEEP_TYPE_F32, KSWEEP_WRITE, call.integer("rows")}};
  }

  void run(const Call& call) override {
    constexpr std::array in_listed_order{gemm<float>, gemm<double>, contract, row_norms};
    in_listed_order.at(call.function_index())(call);
  }
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<EigenBackend> plugin("eigen", "Eigen's products and tensor contraction");
  return plugin.abi();
}
