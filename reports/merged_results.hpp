#pragma once

#include <deque>

#include "reports/jsonl/results_file.hpp"
#include "reports/shard_set.hpp"

namespace ksweep {

// Several results files, played to a sink as one run.
class MergedResults {
 public:
  // What becomes of backends in different files that have the same label, library, device and seed.
  // The shards of one run are merged in either event, even if their devices differ.
  enum class SameBackends { merge, keep_apart };

  // Backends that stay apart and share a label get their file's name added to it. Throws UsageError.
  MergedResults(const std::vector<std::string>& paths, SameBackends same_backends);

  const std::vector<Origin>& origins() const { return origins_; }
  void play(Sink& sink);

 private:
  size_t place_backend(const RunRecord& part, size_t backend, const Origin& origin, SameBackends same_backends);
  std::optional<size_t> place_of_same(const BackendRecord& backend, const Origin& origin) const;
  std::optional<size_t> place_of_shard(const RunRecord& part, const BackendRecord& backend, const Origin& origin,
                                       SameBackends same_backends) const;
  void check_shards(EndRecord& whole) const;
  void make_labels_unique();

  std::deque<ResultsFile> readers_;
  std::vector<std::vector<size_t>> places_;  // for each file, of its backends in run_
  RunRecord run_;
  // For each backend in run_.
  std::vector<Origin> origins_;
  std::vector<ShardSet> shards_;
  std::vector<std::vector<std::string>> modes_;
};

}  // namespace ksweep
