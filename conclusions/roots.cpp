#include "conclusions/roots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "findings/call_stack.hpp"
#include "findings/siblings.hpp"
#include "function/built_on.hpp"
#include "operands/elements.hpp"
#include "results/findings.hpp"

namespace ksweep {
namespace {

struct Member {
  GroupedCauses* group;
  std::set<std::string> instructions{};
  std::string culprit{};        // the routine that is at fault: the function itself, or one that it calls
  bool misuses_callee = false;  // it crashed in a routine that is sound when it is called directly
  size_t root = 0;

  const Cause& main() const { return *group->causes[0]; }
  const Outcome& outcome() const { return main().smallest.outcome; }
  const std::string& name() const { return group->finding.function; }
  const Function& function() const { return main().smallest.point.function(); }
  std::string_view top_frame() const { return top_frame_of(outcome().backtrace); }
  bool inherits() const { return culprit != name(); }
  bool fails_like(const Member& other) const {
    return main().symptom() == other.main().symptom() && outcome().ends_worker() == other.outcome().ends_worker();
  }
};

// The innermost routine that has such a finding of its own. A hang is stopped anywhere, so its other frames say
// nothing.
void find_culprit(Member& member, std::span<const Member> all,
                  const std::function<bool(const std::string&)>& was_tested) {
  member.culprit = member.name();
  for (const auto& routine : routines_in(member.outcome())) {
    const bool fails_too = std::ranges::any_of(
        all, [&](const Member& other) { return other.name() == routine && other.fails_like(member); });
    if (fails_too || (member.main().symptom() == Symptom::crash && !was_tested(routine))) {
      member.culprit = routine;
      return;
    }
    member.misuses_callee = true;
  }
}

// A finding's other symptoms may be another fault's, which would link the two. LAPACKE's helpers copy or search
// whatever matrix they are given, so a crash in one is the fault of each caller.
bool locates_fault(const Outcome& outcome, const Outcome& main) {
  return outcome.symptom == main.symptom && outcome.ends_worker() == main.ends_worker() &&
         !outcome.backtrace.starts_with("LAPACKE_");
}

bool share_an_instruction(const Member& one, const Member& other) {
  if ((one.misuses_callee || other.misuses_callee) && one.culprit != other.culprit) return false;
  return std::ranges::any_of(one.instructions,
                             [&](const std::string& own) { return other.instructions.contains(own); });
}

// Without a common instruction, the routine that is called must have no other such finding.
bool inherits_from(const Member& caller, const Member& callee, std::span<const Member> all) {
  const auto is_candidate = [&](const Member& one) {
    return one.name() == caller.culprit && !one.inherits() && one.fails_like(caller);
  };
  return caller.inherits() && is_candidate(callee) && std::ranges::count_if(all, is_candidate) == 1;
}

bool have_one_rule(const Member& one, const Member& other) {
  const auto& rules = one.group->finding.rules;
  return !rules.empty() && !rules[0].when.empty() && one.outcome().operand == other.outcome().operand &&
         std::ranges::equal(rules, other.group->finding.rules, {}, &StatedRule::when, &StatedRule::when);
}

// The kind of data or matrix that a finding's smallest case needs; empty if the plain one shows it too.
std::string special_kind_of(const Member& member) {
  const auto& options = member.function().space.options;
  const auto kind = std::ranges::find(options, true, &Option::picks_values);
  return member.main().needs_special_values() ? to_text(member.main().smallest.point[kind - options.begin()]) : "";
}

// The caller is built on the callee, and both give wrong values, under one rule or for the same special inputs.
bool inherits_wrong_values(const Member& caller, const Member& callee) {
  const auto names_them = [&](const BuiltOn& entry) {
    return entry.routine == callee.function().family &&
           std::ranges::count(split(entry.users, ' '), caller.function().family) > 0;
  };
  if (caller.main().symptom() != Symptom::wrong_value || !caller.fails_like(callee) ||
      caller.function().type != callee.function().type ||
      std::ranges::none_of(Registered<std::vector<BuiltOn>>::all(),
                           [&](const auto& entries) { return std::ranges::any_of(entries, names_them); }))
    return false;
  const auto kind = special_kind_of(caller);
  return have_one_rule(caller, callee) || (!kind.empty() && kind == special_kind_of(callee));
}

bool differ_in_one_letter(std::string_view one, std::string_view other) {
  return one.size() == other.size() &&
         std::inner_product(one.begin(), one.end(), other.begin(), 0, std::plus{}, std::not_equal_to{}) == 1;
}

// Two precisions of a routine meet a trouble for which the sizes are incidental, so that their rules differ.
bool share_a_trouble(const Member& one, const Member& other) {
  const Failure& first = one.main().smallest;
  const Failure& second = other.main().smallest;
  if (!are_siblings(one.function(), other.function())) return false;
  if (first.writes_astray_on_nonfinite() && second.writes_astray_on_nonfinite()) return true;
  if (first.exits() && second.exits())
    return !second.outcome.printed.empty() && first.outcome.printed.starts_with(trim(second.outcome.printed));
  const auto symbol_of = [](const Member& member) {
    return member.top_frame().substr(0, member.top_frame().find('+'));
  };
  const auto needs_its_way_of_calling = [](const Point& point) { return called_once(point) != point; };
  return first.outcome.ends_worker() && one.fails_like(other) && needs_its_way_of_calling(first.point) &&
         needs_its_way_of_calling(second.point) && differ_in_one_letter(symbol_of(one), symbol_of(other));
}

// The same cases fail in the same way, in two precisions of a routine, or at one offset of two builds of one source,
// as the conjugated and the plain form of a kernel are.
bool are_one_kernel(const Member& one, const Member& other) {
  const auto offset_of = [](const Member& member) { return split(member.top_frame(), '+').back(); };
  const bool has_one_source = one.main().symptom() == Symptom::crash &&
                              differ_in_one_letter(one.top_frame(), other.top_frame()) &&
                              offset_of(one) == offset_of(other) && differ_in_one_letter(one.name(), other.name());
  if (!(has_one_source || are_siblings(one.function(), other.function())) || !one.fails_like(other) || one.inherits() ||
      other.inherits() || one.outcome().trait != other.outcome().trait)
    return false;
  const auto has_case_of = [](const Member& member, const Member& sibling) {
    return std::ranges::any_of(member.group->causes, [&](const Cause* cause) {
      const Failure& smallest = sibling.main().smallest;
      const bool is_access = cause->is_only_counted() && !smallest.outcome.operand.empty();
      return cause->smallest.outcome.operand == smallest.outcome.operand &&
             (cause->has_rule() || is_access
                  ? holds_for_sibling(*cause, smallest.point)
                  : translate(smallest.point, cause->smallest.point.function()) == cause->smallest.point);
    });
  };
  return have_one_rule(one, other) || (has_case_of(one, other) && has_case_of(other, one));
}

// A function that is at fault itself, with a rule and a short way to the fault.
bool is_simpler(const Member* one, const Member* other) {
  const auto rank = [](const Member* member) {
    return std::tuple(member->inherits(), member->group->finding.severity, !member->main().has_rule(),
                      routines_in(member->outcome()).size());
  };
  return rank(one) < rank(other);
}

}  // namespace

void assign_roots(std::span<GroupedCauses> groups, const std::function<bool(const std::string&)>& was_tested) {
  std::vector<Member> members;
  for (auto& group : groups) {
    Member& member = members.emplace_back(Member{.group = &group, .root = members.size()});
    for (const Cause* cause : group.causes) {
      if (!locates_fault(cause->smallest.outcome, member.outcome())) continue;
      member.instructions.insert(cause->instructions.begin(), cause->instructions.end());
      member.instructions.insert(instruction_of(cause->smallest.outcome));
    }
    member.instructions.erase("");
  }
  for (auto& member : members) find_culprit(member, members, was_tested);

  const auto join = [&](size_t kept, size_t dropped) {
    for (auto& member : members) member.root = member.root == dropped ? kept : member.root;
  };
  const auto join_where = [&](auto are_one) {
    for (const Member& one : members) {
      for (const Member& other : members) {
        if (one.root != other.root && are_one(one, other)) join(one.root, other.root);
      }
    }
  };
  join_where([&](const Member& one, const Member& other) {
    const bool is_own_access = one.name() == other.name() && !one.inherits() && !other.inherits() &&
                               one.fails_like(other) && !one.outcome().operand.empty() &&
                               one.outcome().operand == other.outcome().operand;
    return is_own_access || share_an_instruction(one, other) || inherits_from(one, other, members);
  });
  // A precision must not become the link between two faults of another.
  join_where([&](const Member& one, const Member& other) {
    const auto is_beside = [&](const Member& first, const Member& second) {
      return std::ranges::any_of(members, [&](const Member& third) {
        return third.root == first.root && third.name() == second.name() && !third.inherits() &&
               third.group->finding.is_known == second.group->finding.is_known;
      });
    };
    return (are_one_kernel(one, other) || share_a_trouble(one, other)) && !is_beside(one, other) &&
           !is_beside(other, one);
  });
  // If two roots fit, it is not known which one a caller has.
  for (Member& caller : members) {
    std::map<size_t, const Member*> callees;
    for (const Member& callee : members) {
      if (inherits_wrong_values(caller, callee)) callees.try_emplace(callee.root, &callee);
    }
    if (callees.size() != 1) continue;
    const Member* callee = callees.begin()->second;
    caller.culprit = callee->name();
    join(callee->root, caller.root);
  }

  std::vector<const Member*> simplest(members.size());
  for (const Member& member : members) {
    if (simplest[member.root] == nullptr || is_simpler(&member, simplest[member.root])) simplest[member.root] = &member;
  }
  for (const Member& member : members) {
    const Member& main = *simplest[member.root];
    const auto key =
        fmt::format("{} {} {}", name_of(main.main().symptom()), main.outcome().operand, main.group->finding.smallest);
    member.group->finding.root =
        fmt::format("{}-{:06x}", main.name(), hash_of(std::as_bytes(std::span(key)), 0) >> 40U);
  }
}

void join_kernel_sets(std::vector<Finding>& findings, std::span<const BackendRecord> backends) {
  const auto record_of = [&](const Finding& one) -> const BackendRecord& {
    return *std::ranges::find(backends, one.backend, &BackendRecord::label);
  };
  for (size_t i = 0; i < findings.size() && backends.size() > 1; ++i) {
    const Finding own = findings[i];
    const auto same =
        std::find_if(findings.begin(), findings.begin() + static_cast<ptrdiff_t>(i), [&](const Finding& other) {
          const bool has_same_rule =
              !own.rules.empty() && !own.rules[0].when.empty() &&
              std::ranges::equal(own.rules, other.rules, {}, &StatedRule::when, &StatedRule::when);
          return other.function == own.function && other.severity == own.severity &&
                 (other.smallest == own.smallest || other.cause == own.cause || has_same_rule) &&
                 record_of(other).differs_only_in_kernels(record_of(own));
        });
    if (same == findings.begin() + static_cast<ptrdiff_t>(i)) continue;
    // A root that this set already has is another fault.
    const std::string root = same->root;
    const auto is_own = [&](const Finding& one, const std::string& name) {
      return one.backend == own.backend && one.root == name;
    };
    if (std::ranges::any_of(findings, [&](const Finding& one) { return is_own(one, root); })) continue;
    for (auto& finding : findings) {
      if (is_own(finding, own.root)) finding.root = root;
    }
  }
}

}  // namespace ksweep
