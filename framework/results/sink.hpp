#pragma once

#include <memory>
#include <vector>

#include "results/records.hpp"

namespace ksweep {

struct Progress {
  size_t backend;
  double fraction;  // of this backend's work
  std::string_view activity;
};

// Takes the records of a run: `begin`, cases in any order, findings, `end`.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  virtual void begin(const RunRecord& /*run*/) {}
  virtual void add_case(const CaseRecord& /*record*/) {}
  virtual void add_finding(const Finding& /*finding*/) {}
  // Comes many times a second during a run: the moment to flush or redraw.
  virtual void tick(const Progress& /*progress*/) {}
  virtual void end(const EndRecord& /*end*/) {}
};

// Passes everything to each of several sinks.
class Sinks : public Sink {
 public:
  void add(std::unique_ptr<Sink> sink) { sinks_.push_back(std::move(sink)); }

  void begin(const RunRecord& run) override { each(&Sink::begin, run); }
  void add_case(const CaseRecord& record) override { each(&Sink::add_case, record); }
  void add_finding(const Finding& finding) override { each(&Sink::add_finding, finding); }
  void tick(const Progress& progress) override { each(&Sink::tick, progress); }
  void end(const EndRecord& end) override { each(&Sink::end, end); }

 private:
  template <class Record>
  void each(void (Sink::*take)(const Record&), const Record& record) {
    for (const auto& sink : sinks_) (*sink.*take)(record);
  }

  std::vector<std::unique_ptr<Sink>> sinks_;
};

}  // namespace ksweep
