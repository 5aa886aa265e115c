#pragma once

#include <deque>

#include "results/results_reader.hpp"

namespace ksweep {

// Several results files, played to a sink as one run.
class ResultsFiles {
 public:
  // What becomes of backends in different files that have the same label, library, device and seed.
  enum class Twins { merge, keep_apart };

  // Backends that stay apart and share a label get their file's name added to it. Throws UsageError.
  ResultsFiles(const std::vector<std::string>& paths, Twins twins);

  const std::vector<Origin>& origins() const { return origins_; }
  void play(Sink& sink);

 private:
  size_t place_backend(const BackendRecord& backend, const Origin& origin, Twins twins);
  void make_labels_unique();

  std::deque<ResultsReader> readers_;
  std::vector<std::vector<size_t>> places_;  // for each file, of its backends in run_
  RunRecord run_;
  std::vector<Origin> origins_;
};

}  // namespace ksweep
