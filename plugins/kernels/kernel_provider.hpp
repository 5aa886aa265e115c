#pragma once

#include "common/provider.hpp"
#include "kernels/kernel_runner.hpp"

namespace ksweep::plugin {

// A provider that computes by launching kernels.
class KernelProvider : public Provider {
 public:
  explicit KernelProvider(std::unique_ptr<KernelRunner> runner) : runner_(std::move(runner)) {}

  void supports(const Call& call) final;
  size_t workspace(const Call& /*call*/) final { return plan_.workspace_bytes; }
  void prepare(const Call& call) final { runner_->prepare(plan_, call); }
  void run(const Call& /*call*/) final { runner_->run(); }
  void wait() final { runner_->wait(); }
  const void* extension(std::string_view name) final { return reproducer_.find(name); }

 protected:
  // Throws Error to decline the call.
  virtual Plan plan_for(const Call& call) = 0;
  // Whether the option reaches the kernels as an argument, rather than in their source.
  virtual bool is_run_time(const std::string& option) const = 0;
  // A description that has the compiler and the traits, but no functions yet.
  Description description_of(const std::string& kernels) const;
  KernelRunner& runner() const { return *runner_; }
  const KernelTarget& target() const { return runner_->target(); }

 private:
  Program reproduce(const Call& call) const;

  std::unique_ptr<KernelRunner> runner_;
  Plan plan_;
  Reproducer reproducer_{[this](const Call& call) { return reproduce(call); }};
};

}  // namespace ksweep::plugin
