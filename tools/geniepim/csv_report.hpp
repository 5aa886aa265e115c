#pragma once

#include <filesystem>

#include "tools/geniepim/model.hpp"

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
  std::string error{};  // what ended the study early, if anything did
};

// Writes the rows of a study in one of GeniePIM's formats. A refused value or row ends it; the rows before are kept,
// unless that would replace a file. Throws UsageError if the model lacks a metric, or the file cannot be written.
RowCounts write_study(const std::filesystem::path& path, const Study& study, Model& model, CsvSettings settings,
                      const Warn& warn);

}  // namespace ksweep::geniepim
