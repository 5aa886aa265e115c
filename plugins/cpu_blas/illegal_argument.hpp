// The option `illegal`. Before a case's call, the same call is made with one illegal argument. The library must name
// that argument to xerbla or in info, and write no result.
#pragma once

#include <functional>
#include <optional>

#include "common/argument_list.hpp"

namespace ksweep::plugin {

// Its values are the routine's flags, sizes, leading dimensions and increments.
void add_illegal_option(const Signature& routine, std::vector<Option>& options);

bool has_illegal_argument(const Call& call);

struct IllegalArgument {
  size_t place = 0;   // among the arguments
  int64_t value = 0;  // the nearest to a legal one, since a wrong check still catches the farthest
  // CBLAS turns a flag into a letter. One that goes on after an illegal flag takes that letter from whatever is on the
  // stack, so a legal letter is put there, and the fault shows every time. 0 for other arguments.
  char stale_letter = 0;
};

// For a call that has one.
IllegalArgument illegal_argument_of(const Call& call, const Signature& routine, const ArgumentList& arguments);

// Runs `invoke`, which calls the library with `arguments` and returns any info, while one of them is illegal. Throws
// Error unless the library refuses the call as it should.
void require_refusal(const Call& call, const Signature& routine, ArgumentList& arguments,
                     const std::function<std::optional<int64_t>(char stale_letter)>& invoke);

}  // namespace ksweep::plugin
