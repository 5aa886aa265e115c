#include "families/tensor/arithmetic.hpp"

#include <mutex>

#include "base/parallel.hpp"
#include "families/common/flushing.hpp"

namespace ksweep::tensor {
namespace {

// Many libraries make a bfloat16 by dropping bits.
double rounding_to(const ElementType& type) { return type.unit_roundoff() * (type.abi == KSWEEP_TYPE_BF16 ? 2 : 1); }

template <class Wide>
Verdict judge_range(const Elements& output, const Arithmetic& arithmetic, bool is_exact, int64_t begin, int64_t end,
                    const Expectation<Wide>& expect) {
  Tally tally(output, is_exact);
  bool is_judged = false;
  std::vector<Approximate<Wide>> expected(std::min(chunk_elements, end - begin));
  std::vector<double> got(expected.size());
  for (int64_t at = begin; at < end; at += chunk_elements) {
    const int64_t count = std::min(chunk_elements, end - at);
    output.read(at, count, got.data());
    expect(arithmetic, at, std::span(expected).first(count));
    for (int64_t i = 0; i < count; ++i) {
      const Wide value = expected[i].value;
      const double bound = is_exact || !std::isfinite(value) ? 0 : arithmetic.bound_once_stored(expected[i]);
      if (bound == unknown_error) continue;
      is_judged = true;
      if (tally.accept(got[i], std::complex<Wide>(value), bound)) continue;
      tally.compare((at + i) % output.shape.rows, (at + i) / output.shape.rows, got[i], value, bound);
    }
  }
  Verdict verdict = tally.verdict();
  verdict.is_judged = is_judged;
  return verdict;
}

}  // namespace

// One more unit of roundoff in each step lets a backend keep its scalars wider, or regroup its terms.
Arithmetic::Arithmetic(const Types& types, bool flushes_subnormals)
    : step_(rounding_to(*types.compute) + types.compute->unit_roundoff()),
      storing_(types.data->digits < types.compute->digits ? rounding_to(*types.data) : 0),
      operator_error_(types.error_of(Unary::exp)),
      flushed_below_(flushes_subnormals ? types.data->smallest_normal() : 0),
      underflow_(std::max(flushed_below_, types.data->smallest_subnormal())),
      largest_computed_(types.compute->largest()),
      largest_stored_(types.data->largest()) {}

template <class Wide>
Verdict judge(const Elements& output, const Types& types, bool is_exact, const Allowances& allowances, int64_t work,
              const Expectation<Wide>& expect) {
  const auto judge_all = [&](const Arithmetic& arithmetic) {
    Verdict all{.is_judged = false};
    std::mutex mutex;
    int shares = 0;
    in_parallel(output.count(), work, [&](int64_t begin, int64_t end) {
      Verdict share = judge_range(output, arithmetic, is_exact, begin, end, expect);
      const std::lock_guard lock(mutex);
      ++shares;
      all.is_judged |= share.is_judged;
      all.merge(std::move(share));
    });
    if (!all.is_judged) return Verdict{.is_judged = false};
    // One pass finds the first wrong element, and counts them all.
    return all.holds() || shares == 1 ? all : judge_range(output, arithmetic, is_exact, 0, output.count(), expect);
  };
  return allowing_for_flushing(is_exact ? Allowances{} : allowances, [&](bool flushes) {
    return judge_all({types, flushes});
  });
}

template Verdict judge(const Elements&, const Types&, bool, const Allowances&, int64_t, const Expectation<double>&);
template Verdict judge(const Elements&, const Types&, bool, const Allowances&, int64_t,
                       const Expectation<long double>&);

}  // namespace ksweep::tensor
