#pragma once

#include "common/foreign_call.hpp"
#include "common/library_gemm.hpp"
#include "opencl_blas/opencl_device.hpp"

namespace ksweep::plugin {

// The arguments of CLBlast's Gemm, GemmStridedBatched or GemmBatched for an extended gemm, up to the queue.
class ClBlastGemm {
 public:
  ClBlastGemm(const Call& call, ForeignCall& into);
  ClBlastGemm(const ClBlastGemm&) = delete;
  ClBlastGemm& operator=(const ClBlastGemm&) = delete;

  // What follows the plain gemm's symbol.
  const char* suffix() const { return form_.by_pointers ? "Batched" : form_.batch > 1 ? "StridedBatched" : ""; }
  const LibraryGemm& form() const { return form_; }

 private:
  void add_scalar(ksweep_type type, std::complex<double> value);
  void add_matrix(const LibraryGemm::Matrix& matrix);

  LibraryGemm form_;
  ForeignCall* call_;
  std::vector<cl::Buffer> views_;
  std::vector<std::vector<size_t>> offsets_;
  std::vector<std::vector<std::byte>> scalars_;
};

}  // namespace ksweep::plugin
