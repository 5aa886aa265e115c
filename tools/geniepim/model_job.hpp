// The messages between a Model and its worker.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ksweep::geniepim {

// Then a Greeting. The reply is a BackendInfo that lists no function but pim_gemv.
//
// Each later request has the places of the wanted metrics, and then for each machine its settings (their number, and
// each one's option and value) and a vector of Sizes. The reply to each Sizes is a Status, and then the metrics if that
// is `estimated`, or else the reason.
inline constexpr std::string_view model_job = "estimate GEMVs";

inline constexpr std::array size_options{"M", "K", "N", "matrices"};
using Sizes = std::array<int64_t, size_options.size()>;

}  // namespace ksweep::geniepim
