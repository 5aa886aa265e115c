#pragma once

#include "ksweep/plugin.hpp"
#include "ksweep/reproducer.h"

namespace ksweep::plugin {

// The members of ksweep_program that start with c_.
struct CallInC {
  std::string statements{};
  std::string declarations{};
  std::string on_refusal{};
  std::string libraries{};
  std::string environment{};
  std::string integer{};
};

// ksweep_program, owning its text.
struct Program {
  std::string code;
  std::string libraries;
  std::optional<std::string> kernel{};
  std::string kernel_extension{};
  std::vector<std::string> run_time_flags{};
  CallInC in_c{};
};

// The extension of reproducer.h. A backend keeps one, and answers `extension` with `find`.
class Reproducer {
 public:
  explicit Reproducer(std::function<Program(const Call&)> write) : write_(std::move(write)) {}
  Reproducer(const Reproducer&) = delete;
  Reproducer& operator=(const Reproducer&) = delete;

  const void* find(std::string_view name) const { return name == KSWEEP_REPRODUCER ? &table_ : nullptr; }

  // The one that a backend keeps, or null.
  static Reproducer* of(Backend& backend);
  Program write(const Call& call) const { return write_(call); }

 private:
  static ksweep_status answer(void* state, const ksweep_call* call, const ksweep_program** program,
                              ksweep_error* error);

  struct Table {
    ksweep_reproducer abi;
    Reproducer* owner;
  };

  std::function<Program(const Call&)> write_;
  Table table_{{KSWEEP_REPRODUCER_SIZE, answer}, this};
  Program program_;
  std::vector<const char*> flags_;
  ksweep_program abi_{};
};

}  // namespace ksweep::plugin
