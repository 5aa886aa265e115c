#pragma once

#include <vector>

#include "base/random_stream.hpp"
#include "space/option.hpp"

namespace ksweep::lapack::spectra {

// Methods for Hermitian eigenvectors fail, if at all, on all the vectors of a tight cluster of many eigenvalues.
// Options that are drawn one by one seldom ask for that, so this makes some random cases do so. It leaves the cases of
// other routines alone.
void sometimes_hard(const OptionSpace& space, RandomStream& rng, std::vector<Value>& values);

}  // namespace ksweep::lapack::spectra
