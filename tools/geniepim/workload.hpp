#pragma once

#include <deque>

#include "space/value.hpp"
#include "tools/geniepim/spreadsheet_text.hpp"

namespace ksweep::geniepim {

// An M x K matrix times N vectors, for several independent matrices.
struct NamedGemv {
  std::string_view model;
  std::string_view source;
  int64_t rows;
  int64_t columns;
  int64_t vectors;
  int64_t matrices;
  size_t line;
};

// The GEMVs of a workload file. One line may stand for billions, so they are made on demand.
class Workload {
 public:
  enum class Format { gemm, models };

  // Throws UsageError, naming the file, line and column.
  Workload(std::string path, Format format, const Warn& warn);

  const std::string& path() const { return path_; }
  uint64_t size() const { return lines_.empty() ? 0 : lines_.back().end; }
  NamedGemv at(uint64_t index) const;

 private:
  // Where a list lies in `numbers_`.
  struct List {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  struct GemmLine {
    Word source;
    int64_t rows;
    int64_t columns;
    int64_t matrices;
    List vectors;
  };

  struct ModelLine {
    int64_t hidden;
    int64_t feed_forward;
    int64_t heads;
    List lengths;
    List batches;
    List prompts;
    List token_ends;  // the running sum of the token counts
    int64_t gemvs_per_batch;
  };

  struct Line {
    uint64_t end;  // the GEMVs up to and including its own
    size_t number;
    Word model;
    std::variant<GemmLine, ModelLine> content;
  };

  class Cells;

  void add_line(Format format, const Cells& cells, size_t number);
  List add_list(const std::vector<int64_t>& items);
  ModelLine read_model(const Cells& cells);
  int64_t item(List list, uint64_t place) const { return numbers_[list.first + place]; }
  NamedGemv gemv_of(const Line& line, const ModelLine& model, uint64_t index) const;

  std::string path_;
  std::deque<Line> lines_;
  std::vector<int64_t> numbers_;
  mutable size_t latest_line_ = 0;  // the next GEMV is most likely from the same one
};

}  // namespace ksweep::geniepim
