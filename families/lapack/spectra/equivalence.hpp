// Checks that matrices were only multiplied by unitary ones, as in A = Q S Zᴴ, whichever of Q and Z the call gives.
#pragma once

#include <optional>
#include <vector>

#include "families/lapack/judge.hpp"

namespace ksweep::lapack::spectra {

// The unitary matrix on one side. A call either forms it, or multiplies it into one that it is given.
struct Basis {
  std::string_view name;
  LinearMap before;
  LinearMap after;
};

// Each checks that it is unitary.
Basis formed_basis(Judge& judge, std::string_view name, const LinearMap& map);
// By LAPACK's letter: N for none, I if it is formed, and any other if it is updated.
std::optional<Basis> read_basis(Judge& judge, std::string_view name, int64_t letter);
std::optional<Basis> formed_basis_if(Judge& judge, std::string_view name, bool is_wanted);

struct Transformed {
  std::string_view name;
  Matrix before;
  Matrix after;
  long double scale = 0;  // of its errors, if that is not its own norm
};

// The matrices share the bases. With one basis their products with each other's adjoints are compared, in which the
// other cancels. With none, only their Frobenius norms can be.
void check_equivalent(Judge& judge, const std::optional<Basis>& left, const std::vector<Transformed>& matrices,
                      const std::optional<Basis>& right);

}  // namespace ksweep::lapack::spectra
