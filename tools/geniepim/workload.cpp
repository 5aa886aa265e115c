#include "tools/geniepim/workload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "tools/geniepim/header.hpp"

namespace ksweep::geniepim {
namespace {

constexpr int64_t gemvs_per_length = 4;
constexpr int64_t gemvs_per_token = 2;

// The other names are GeniePIM's own, and what people call such a column.
std::span<const WorkloadColumn> columns_of(Workload::Format format) {
  static constexpr auto gemm = std::to_array<WorkloadColumn>({{"model", "name modelname"},
                                                              {"source", "matrixid layer"},
                                                              {"M", "gemmm rows"},
                                                              {"K", "gemmk columns cols"},
                                                              {"matrices", "batch batchsize batchcount"},
                                                              {"N", "gemmn gemmnvalues nvalues nlist vectors"}});
  static constexpr auto models =
      std::to_array<WorkloadColumn>({{"model", "name modelname"},
                                     {"H", "hidden hiddensize"},
                                     {"I", "intermediate intermediatesize"},
                                     {"heads", "a attentionheads numheads"},
                                     {"sequence lengths", "sllist sl seq seqlen lengths"},
                                     {"batch sizes", "blist b batch batches batchsize"},
                                     {"prompt sizes", "promptsizelist prompt prompts promptsize"},
                                     {"token counts", "tlist t tokens"}});
  if (format == Workload::Format::gemm) return gemm;
  return models;
}

// left * right + more
int64_t checked(int64_t left, int64_t right, int64_t more = 0) {
  if (__builtin_mul_overflow(left, right, &left) || __builtin_add_overflow(left, more, &left))
    throw UsageError("overflow: a size or count does not fit in 64 bits");
  return left;
}

bool is_numeric(const std::string& cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789/+-., ") == std::string::npos;
}

// A spreadsheet turns a list such as 1/2/4 into a date.
bool looks_like_date(const std::vector<int64_t>& items, std::string_view text) {
  return items.size() == 3 && items[0] <= 31 && items[1] <= 31 &&
         ((items[2] >= 1930 && items[2] <= 2029) || text.starts_with('0') || text.find("/0") != std::string::npos);
}

}  // namespace

// The cells of one line, whose errors name the column.
class Workload::Cells {
 public:
  Cells(std::vector<std::string> cells, Format format, Warn warn) : cells_(std::move(cells)), warn_(std::move(warn)) {
    for (const WorkloadColumn& column : columns_of(format)) columns_.push_back(column.name);
    if (cells_.size() == columns_.size()) return;
    throw UsageError(fmt::format("the line has {}, but --gemm_gen_mode {} takes {}: {}",
                                 counted(cells_.size(), "field"), format == Format::gemm ? "gemm" : "models",
                                 columns_.size(), fmt::join(columns_, ", ")));
  }

  Word name(size_t column) const { return Word(cells_[column]); }
  int64_t count(size_t column) const { return positive(column, cells_[column]); }

  std::vector<int64_t> list(size_t column) const {
    const std::string& text = cells_[column];
    if (text.find('-', 1) != std::string::npos || std::ranges::count(text, '.') > 1)
      throw UsageError(columns_[column], fmt::format("'{}' is not a list such as 1/2/4; {}", text, date_advice));
    std::vector<int64_t> items;
    for (const auto part : split(text, '/')) items.push_back(positive(column, part));
    if (looks_like_date(items, text))
      warn_(fmt::format("{}: '{}' is read as a list, but {}", columns_[column], text, date_advice));
    return items;
  }

  std::vector<int64_t> list_or_none(size_t column) const {
    return same_letters(cells_[column], "x") ? std::vector<int64_t>{} : list(column);
  }

 private:
  static constexpr std::string_view date_advice = "if a spreadsheet has made a date of it, format that column as text";

  int64_t positive(size_t column, std::string_view text) const {
    try {
      const int64_t number = parse_whole_number(text);
      if (number < 1) throw UsageError(fmt::format("{} must be at least 1", number));
      return number;
    } catch (const UsageError& error) {
      throw UsageError(columns_[column], error.what());
    }
  }

  std::vector<std::string> cells_;
  std::vector<std::string_view> columns_;
  Warn warn_;
};

Workload::Workload(std::string path, Format format, const Warn& warn) : path_(std::move(path)) {
  const auto columns = columns_of(format);
  std::optional<Header> header;
  size_t most_names = 0;
  each_line(path_, [&](std::string_view line, size_t number) {
    auto cells = cells_of(line, separator_of(line));
    if (cells.empty()) return;
    const Warn warn_here = [&](const std::string& message) { warn(fmt::format("{}:{}: {}", path_, number, message)); };
    const bool has_numbers = std::any_of(cells.begin() + 1, cells.end(), is_numeric);
    if (header && (has_numbers || !lines_.empty()))
      return add_line(format, Cells(header->in_order(std::move(cells)), format, warn_here), number);
    if (has_numbers) {
      warn_here("the first line is taken as a header and ignored, though it looks like data");
      cells.clear();
    }
    const size_t names = Header::names_in(columns, cells);
    if (header && names <= most_names)
      return warn_here("this line has no numbers, so it is taken as part of the header");
    header.emplace(columns, cells);
    most_names = names;
  });
}

Workload::List Workload::add_list(const std::vector<int64_t>& items) {
  const List list{static_cast<uint32_t>(numbers_.size()), static_cast<uint32_t>(items.size())};
  numbers_.insert(numbers_.end(), items.begin(), items.end());
  return list;
}

void Workload::add_line(Format format, const Cells& cells, size_t number) {
  const auto before = static_cast<int64_t>(size());
  const auto add = [&](const auto& content, int64_t end) {
    lines_.push_back({static_cast<uint64_t>(end), number, cells.name(0), content});
  };
  if (format == Format::gemm) {
    const GemmLine gemm{cells.name(1), cells.count(2), cells.count(3), cells.count(4), add_list(cells.list(5))};
    add(gemm, before + gemm.vectors.count);
  } else {
    const ModelLine model = read_model(cells);
    add(model, checked(model.gemvs_per_batch, model.batches.count, before));
  }
}

Workload::ModelLine Workload::read_model(const Cells& cells) {
  ModelLine model{cells.count(1), cells.count(2), cells.count(3)};
  const auto lengths = cells.list(4);
  const auto batches = cells.list(5);
  const auto prompts = cells.list_or_none(6);
  auto tokens = cells.list_or_none(7);
  checked(model.hidden, 3);
  checked(std::ranges::max(lengths), std::ranges::max(batches));
  if (!prompts.empty() && !tokens.empty()) {
    if (model.hidden % model.heads != 0)
      throw UsageError("heads", "it must divide H when there are prompts and tokens");
    checked(model.heads, std::ranges::max(batches));
    checked(std::ranges::max(prompts), 1, std::ranges::max(tokens));
  }
  int64_t all_tokens = 0;
  for (auto& count : tokens) count = all_tokens = checked(count, 1, all_tokens);
  model.lengths = add_list(lengths);
  model.batches = add_list(batches);
  model.prompts = add_list(prompts);
  model.token_ends = add_list(tokens);
  model.gemvs_per_batch =
      checked(all_tokens, gemvs_per_token * model.prompts.count, gemvs_per_length * model.lengths.count);
  return model;
}

NamedGemv Workload::at(uint64_t index) const {
  const auto start = [&] { return latest_line_ == 0 ? 0 : lines_[latest_line_ - 1].end; };
  if (index >= lines_[latest_line_].end || index < start())
    latest_line_ = std::ranges::upper_bound(lines_, index, {}, &Line::end) - lines_.begin();
  const Line& line = lines_[latest_line_];
  index -= start();
  if (const auto* model = std::get_if<ModelLine>(&line.content)) return gemv_of(line, *model, index);
  const auto& gemm = std::get<GemmLine>(line.content);
  return {line.model.text(),         gemm.source.text(), gemm.rows,  gemm.columns,
          item(gemm.vectors, index), gemm.matrices,      line.number};
}

// For each batch size: the four matrices of a layer for each length, then the two of attention for each token.
NamedGemv Workload::gemv_of(const Line& line, const ModelLine& model, uint64_t index) const {
  const int64_t batch = item(model.batches, index / model.gemvs_per_batch);
  const auto place = static_cast<int64_t>(index % model.gemvs_per_batch);
  const int64_t layer_gemvs = gemvs_per_length * model.lengths.count;
  const int64_t hidden = model.hidden;
  if (place < layer_gemvs) {
    const auto layer = [&](std::string_view source, int64_t rows, int64_t columns) {
      const int64_t vectors = batch * item(model.lengths, place / gemvs_per_length);
      return NamedGemv{line.model.text(), source, rows, columns, vectors, 1, line.number};
    };
    switch (place % gemvs_per_length) {
      case 0: return layer("ip-proj", 3 * hidden, hidden);
      case 1: return layer("op-proj", hidden, hidden);
      case 2: return layer("linear1", model.feed_forward, hidden);
      default: return layer("linear2", hidden, model.feed_forward);
    }
  }
  const auto ends = std::span(numbers_).subspan(model.token_ends.first, model.token_ends.count);
  const int64_t step = (place - layer_gemvs) / gemvs_per_token;
  const int64_t token = step % ends.back();
  const auto run = std::ranges::upper_bound(ends, token);
  const int64_t context = item(model.prompts, step / ends.back()) + token - (run == ends.begin() ? 0 : run[-1]);
  const int64_t head_size = hidden / model.heads;
  const int64_t matrices = batch * model.heads;
  if ((place - layer_gemvs) % gemvs_per_token == 0)
    return {line.model.text(), "qk", context, head_size, 1, matrices, line.number};
  return {line.model.text(), "xv", head_size, context, 1, matrices, line.number};
}

}  // namespace ksweep::geniepim
