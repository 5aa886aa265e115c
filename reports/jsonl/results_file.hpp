#pragma once

#include <memory>

#include "reports/origin.hpp"
#include "results/sink.hpp"

namespace ksweep {

namespace json {
class Lines;
}

// One results file ("-" is standard input).
class ResultsFile {
 public:
  // Reads the `run` record. Throws UsageError if this is not a results file, or is of a later format.
  explicit ResultsFile(std::string path);
  ResultsFile(const ResultsFile&) = delete;
  ResultsFile& operator=(const ResultsFile&) = delete;
  ~ResultsFile();

  const RunRecord& run() const { return run_; }
  const std::vector<Origin>& origins() const { return origins_; }

  // Gives the sink the cases and findings. The totals returned are those of the cases read. Lines that cannot be read,
  // and a file that is not whole, become errors in the result.
  EndRecord read(Sink& sink);
  // The first line's, and after `read` also those of the files that were joined to it with `cat`.
  const std::vector<Shard>& shards() const { return shards_; }

 private:
  std::string path_;
  std::unique_ptr<json::Lines> lines_;  // null while a file that can be opened again waits its turn
  RunRecord run_;
  std::vector<Origin> origins_;
  std::vector<Shard> shards_;
};

}  // namespace ksweep
