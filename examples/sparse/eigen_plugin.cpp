// A backend for the sparse product of family.cpp, on Eigen.
//
//   c++ -std=c++20 -O2 -shared -fPIC $(pkg-config --cflags ksweep eigen3) eigen_plugin.cpp -o eigen_sparse.so
//   ksweep sweep --family ./sparse.so -b ./eigen_sparse.so
#include <Eigen/SparseCore>
#include <ksweep/plugin.hpp>

namespace {

using namespace ksweep::plugin;

class EigenSparse : public Backend {
 public:
  explicit EigenSparse(const Settings& /*settings*/) {}

  Description describe() override { return {.device = "the host", .library = "Eigen", .functions = {{"spmv_csr"}}}; }

  void run(const Call& call) override {
    const int64_t order = call.integer("N");
    const Eigen::Map<const Eigen::SparseMatrix<float, Eigen::RowMajor, int32_t>> matrix(
        order, order, call.integer("nnz"), call.data<int32_t>("ptr"), call.data<int32_t>("col"),
        call.data<float>("val"));
    const Eigen::Map<const Eigen::VectorXf> x(call.data<float>("x"), order);
    Eigen::Map<Eigen::VectorXf>(call.data<float>("y"), order).noalias() = matrix * x;
  }
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<EigenSparse> plugin("eigen_sparse", "sparse products from Eigen");
  return plugin.abi();
}
