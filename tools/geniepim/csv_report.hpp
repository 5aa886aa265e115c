#pragma once

#include <filesystem>
#include <memory>

#include "results/sink.hpp"
#include "tools/geniepim/study.hpp"

namespace ksweep::geniepim {

struct CsvSettings {
  bool is_detailed = false;
  bool has_header = true;
  bool skips_bad_rows = false;
};

struct RowCounts {
  uint64_t written = 0;
  uint64_t refused = 0;
  bool is_saved = false;
};

// Writes the rows of a study, which must arrive in order, in one of GeniePIM's formats. A refused value or row ends the
// run with a UsageError; the rows before it are kept, unless that would replace a file. `study` and `counts` must
// outlive it.
std::unique_ptr<Sink> make_csv_writer(const std::filesystem::path& path, const Study& study, CsvSettings settings,
                                      Warn warn, RowCounts& counts);

}  // namespace ksweep::geniepim
