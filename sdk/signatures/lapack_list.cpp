// The list of LAPACK's signatures. A description is parsed when its routine is first used, which keeps starts quick.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "ksweep/element_type.hpp"
#include "signatures/description_text.hpp"
#include "signatures/lapack_table.hpp"

namespace ksweep {
namespace {

bool states_check(const DescriptionEntry& routine, const RoutineHeading& heading) {
  if (routine.text.find("\n  check ") != std::string_view::npos) return true;
  return heading.like != nullptr && states_check(*heading.like, heading_of(*heading.like));
}

class LapackList {
 public:
  struct Source {
    const DescriptionEntry* entry = nullptr;  // null for a row of the table
    DescriptionOutline outline{};
  };

  LapackList() : signatures_(lapack_table()), sources_(signatures_.size()) {
    const size_t most = signatures_.size() + 4 * description_entries().size();
    signatures_.reserve(most);
    sources_.reserve(most);
    for (const DescriptionEntry& entry : description_entries()) {
      if (entry.sort == DescriptionEntry::Sort::routine) add_precisions(entry);
    }
  }

  const std::vector<Signature>& signatures() const { return signatures_; }

  // Also for a signature that is not of this list.
  Source source_of(const Signature& signature) const {
    const bool is_ours = !std::less()(&signature, signatures_.data()) && !std::less()(&signatures_.back(), &signature);
    return is_ours ? sources_[&signature - signatures_.data()] : Source{};
  }

  void complete(const Signature& outline) {
    const DescriptionEntry* source = source_of(outline).entry;
    if (source == nullptr) return;
    const std::lock_guard lock(mutex_);
    Signature& signature = signatures_[&outline - signatures_.data()];
    if (signature.description != nullptr) return;
    auto& description = descriptions_[{source, is_complex(signature.type)}];
    if (!description) {
      auto parsed = std::make_unique<RoutineDescription>();
      parse_description(*source, is_complex(signature.type), *parsed);
      description = std::move(parsed);
    }
    signature.description = description.get();
    signature.parameters = description->parameters;
    signature.has_matrix = std::ranges::any_of(signature.parameters, &Parameter::is_matrix);
    signature.facts.result = description->result;
    if (!description->blocked_family.empty()) signature.facts.blocked_family = description->blocked_family.c_str();
  }

 private:
  void add_precisions(const DescriptionEntry& entry) {
    const RoutineHeading heading = heading_of(entry);
    const Source source{&entry, {heading.summary, states_check(entry, heading)}};
    RoutineFacts facts{.popularity = heading.popularity,
                       .is_in_lapacke = entry.text.find("\n  not_in_lapacke") == std::string_view::npos};
    if (heading.complex_name != heading.real_name)
      facts.complex_family = names_.emplace_back(heading.complex_name).c_str();
    constexpr std::string_view made_of = "\n  made_of ";
    if (const size_t at = entry.text.find(made_of); at != std::string_view::npos)
      facts.made_of = names_.emplace_back(DescriptionCursor(entry.text.substr(at + made_of.size())).word()).c_str();
    for (DescriptionCursor cursor(heading.precisions); !cursor.rest().empty(); cursor.take(",")) {
      const auto letter = cursor.rest().substr(0, 1);
      if (letter.find_first_of("sdcz") != 0) throw std::logic_error(entry.place() + ": a precision is s, d, c or z");
      cursor.take(letter);
      const ksweep_type type = element_type_of_letter(letter[0]).abi;
      const auto family = is_complex(type) ? heading.complex_name : heading.real_name;
      auto name = cursor.take("=") ? std::string(cursor.word()) : std::string(letter).append(family);
      signatures_.push_back({std::move(name), family, heading.real_name, type, {}, false, facts});
      sources_.push_back(source);
    }
  }

  std::vector<Signature> signatures_;
  std::vector<Source> sources_;    // by signature
  std::deque<std::string> names_;  // what the facts point to
  std::mutex mutex_;
  std::map<std::pair<const DescriptionEntry*, bool>, std::unique_ptr<RoutineDescription>> descriptions_;
};

LapackList& lapack_list() {
  static auto& list = *new LapackList;  // a recorded program may call LAPACK while it exits
  return list;
}

}  // namespace

const std::vector<Signature>& lapack_outlines() { return lapack_list().signatures(); }

const Signature& completed(const Signature& outline) {
  lapack_list().complete(outline);
  return outline;
}

const std::vector<Signature>& lapack_signatures() {
  static const auto& all = []() -> auto& {
    for (const Signature& outline : lapack_outlines()) completed(outline);
    return lapack_outlines();
  }
  ();
  return all;
}

std::optional<DescriptionOutline> outline_of(const Signature& outline) {
  const auto source = lapack_list().source_of(outline);
  return source.entry != nullptr ? std::optional(source.outline) : std::nullopt;
}

}  // namespace ksweep
