#pragma once

#include <cstdint>

namespace ksweep::pim {

// A matrix times several vectors, repeated for independent matrices.
struct Gemv {
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t vectors = 1;
  int64_t matrices = 1;

  template <class Visit>
  void each(Visit&& visit) {
    visit(rows, {"M", "4096", "1:", "", "rows of the matrix", "128,1000,4096"});
    visit(columns, {"K", "4096", "1:", "", "columns of the matrix", "128,1000,4096"});
    visit(vectors, {"N", "1", "1:", "", "vectors", "1,4"});
    visit(matrices, {"matrices", "1", "1:", "", "independent matrices, each with its own vectors", "1,32"});
  }
};

}  // namespace ksweep::pim
