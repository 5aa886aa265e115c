#pragma once

#include <functional>
#include <memory>

#include "results/origin.hpp"
#include "results/sink.hpp"

namespace ksweep {

namespace json {
class Lines;
}

// The start of a file, up to the end of its last whole case.
struct FinishedPart {
  uint64_t bytes = 0;
  Totals totals{};
  bool is_whole = false;  // an `end` without errors follows
};

// One results file ("-" is standard input).
class ResultsReader {
 public:
  using TakeCase = std::function<void(const CaseRecord&)>;

  // Reads the `run` record. Throws UsageError if this is not a results file, or is of a later format.
  explicit ResultsReader(std::string path);
  ResultsReader(const ResultsReader&) = delete;
  ResultsReader& operator=(const ResultsReader&) = delete;
  ~ResultsReader();

  const RunRecord& run() const { return run_; }
  const std::vector<Origin>& origins() const { return origins_; }

  // Gives the sink the cases and findings. The totals returned are those of the cases read. Lines that cannot be read,
  // and a file that is not whole, become errors in the result.
  EndRecord read(Sink& sink);
  // The first line's, and after `read` also those of the files that were joined to it with `cat`.
  const std::vector<Shard>& shards() const { return shards_; }

  // For a run that is to go on. Throws UsageError at a bad line, unless it is the last and was cut short.
  FinishedPart read_finished(const TakeCase& take);
  // Gives those cases again, whatever has been written after them.
  void replay(const FinishedPart& part, const TakeCase& take);

 private:
  std::unique_ptr<json::Lines> after_first_line();

  std::string path_;
  std::unique_ptr<json::Lines> lines_;  // null while a file that can be opened again waits its turn
  RunRecord run_;
  std::vector<Origin> origins_;
  std::vector<Shard> shards_;
};

}  // namespace ksweep
