#include "reports/compare/join.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "reports/compare/case_text.hpp"

namespace ksweep {
namespace {

template <class Value>
concept Plain = std::is_trivially_copyable_v<Value>;

struct Packer {
  std::string* bytes;

  template <Plain Value>
  void operator()(const Value& value) const {
    bytes->append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class Value>
  void operator()(const std::optional<Value>& value) const {
    (*this)(value.has_value());
    if (value) (*this)(*value);
  }
  void operator()(std::string_view text) const {
    (*this)(static_cast<uint32_t>(text.size()));
    bytes->append(text);
  }
  void operator()(const std::string& text) const { (*this)(std::string_view(text)); }
  void operator()(const std::vector<double>& numbers) const {
    (*this)(std::string_view(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)));
  }
};

struct Unpacker {
  std::string_view rest;

  template <Plain Value>
  void operator()(Value& value) {
    std::memcpy(&value, rest.data(), sizeof value);
    rest.remove_prefix(sizeof value);
  }
  template <class Value>
  void operator()(std::optional<Value>& value) {
    value.reset();
    if (next<bool>()) value = next<Value>();
  }
  void operator()(std::string_view& text) {
    const auto size = next<uint32_t>();
    text = rest.substr(0, size);
    rest.remove_prefix(size);
  }
  void operator()(std::string& text) { text = next<std::string_view>(); }
  void operator()(std::vector<double>& numbers) {
    const auto bytes = next<std::string_view>();
    numbers.resize(bytes.size() / sizeof(double));
    std::ranges::copy(bytes, reinterpret_cast<char*>(numbers.data()));
  }
  template <class Value>
  Value next() {
    Value value{};
    (*this)(value);
    return value;
  }
};

// The parts of a record that comparisons and reports use.
void visit_fields(auto& visit, auto& function, auto& entry, auto& outcome) {
  const auto each = [&](auto&... fields) { (visit(fields), ...); };
  each(function, entry.backend, entry.index, entry.text, outcome.status, outcome.symptom, outcome.reason,
       outcome.printed, outcome.trait, outcome.digest, outcome.error, outcome.map, outcome.timing, outcome.sketch,
       outcome.metrics, outcome.backtrace, outcome.composed);
}

// Keys are hashes, so their top bits spread them evenly over the buckets.
Spool::Bucket bucket_of(uint64_t key) { return {0, key >> 56U}; }

}  // namespace

void Join::add(const CaseRecord& record) {
  const std::string text = record.text();
  const Entry entry{record.backend, record.index, text, &record.outcome};
  packed_.clear();
  const Packer pack{&packed_};
  visit_fields(pack, record.function, entry, record.outcome);

  const uint64_t given = record.outcome.problem;
  if (given != 0) {
    if (!is_in_catalogue(record.function)) problem_by_spelling_[spelling_key_of(record.function, text)] = given;
    file(given, packed_);
  } else if (const auto derived = problem_key_of(record.function, text)) {
    file(*derived, packed_);
  } else {
    const uint64_t spelling = spelling_key_of(record.function, text);
    waiting_.add(bucket_of(spelling), spelling, packed_);
  }
}

void Join::file(uint64_t problem, std::string_view bytes) { spool_.add(bucket_of(problem), problem, bytes); }

void Join::drain(const std::function<void(JoinedProblem&)>& take) {
  waiting_.drain([&](std::span<const Spool::Item> items) {
    for (const auto& [spelling, bytes] : items) {
      const auto known = problem_by_spelling_.find(spelling);
      file(known != problem_by_spelling_.end() ? known->second : spelling, bytes);
    }
  });
  std::vector<Outcome> outcomes;
  std::vector<Entry> entries;
  spool_.drain([&](std::span<const Spool::Item> items) {
    while (!items.empty()) {
      const auto count = static_cast<size_t>(
          std::ranges::find_if(items, [&](const Spool::Item& item) { return item.key != items[0].key; }) -
          items.begin());
      outcomes.resize(std::max(outcomes.size(), count));
      entries.clear();
      JoinedProblem problem;
      for (size_t i = 0; i < count; ++i) {
        Unpacker unpack{items[i].bytes};
        visit_fields(unpack, problem.function, entries.emplace_back(Entry{0, 0, {}, &outcomes[i]}), outcomes[i]);
      }
      std::ranges::sort(entries, {}, [](const Entry& entry) { return std::pair(entry.backend, entry.index); });
      problem.entries = entries;
      take(problem);
      items = items.subspan(count);
    }
  });
}

}  // namespace ksweep
