#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "space/case.hpp"

namespace ksweep {

// The most cases that a run may have.
inline constexpr uint64_t max_cases = uint64_t{1} << 62U;

// A numbered sequence of cases, made on demand.
class Walk {
 public:
  Walk() = default;
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  virtual ~Walk() = default;

  virtual uint64_t size() const = 0;
  // Overwrites `into`, whose memory is reused.
  virtual void write_case(uint64_t index, Case& into) const = 0;
};

// Rows of values for one or more options that vary together.
struct Axis {
  std::vector<size_t> options;
  std::shared_ptr<const std::vector<Value>> values;  // row after row

  Axis(std::vector<size_t> row_options, std::vector<Value> rows);
  Axis(size_t option, std::vector<Value> list) : Axis(std::vector{option}, std::move(list)) {}

  uint64_t size() const { return values->size() / options.size(); }
  void append_row(uint64_t row, Case& into) const;
};

// The full product of its axes, the last fastest. Throws UsageError beyond max_cases.
class ProductWalk : public Walk {
 public:
  ProductWalk(const OptionSpace& space, std::vector<Axis> axes);
  uint64_t size() const override { return size_; }
  void write_case(uint64_t index, Case& into) const override;

 private:
  struct VaryingAxis {
    Axis axis;
    size_t first_setting = 0;
  };

  Case first_;
  std::vector<VaryingAxis> fastest_first_;
  uint64_t size_ = 1;
};

// One walk after another.
class Sequence : public Walk {
 public:
  void add(std::unique_ptr<Walk> walk);
  uint64_t size() const override { return ends_.empty() ? 0 : ends_.back(); }
  void write_case(uint64_t index, Case& into) const override;

 private:
  std::vector<std::unique_ptr<Walk>> walks_;
  std::vector<uint64_t> ends_;
};

}  // namespace ksweep
