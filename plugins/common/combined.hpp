#pragma once

#include "common/provider.hpp"
#include "common/reproducer.hpp"

namespace ksweep::plugin {

// Several providers as one, such as a BLAS, a LAPACK and tensor kernels. Each sees only calls of its own functions,
// numbered as it listed them. The first names the device and the kernels.
class Combined : public Provider {
 public:
  // A null provider is left out.
  template <class... Providers>
  explicit Combined(std::unique_ptr<Providers>... providers) {
    (add(std::move(providers)), ...);
  }

  void set_fallback(std::string fallback) { description_.fallback = std::move(fallback); }

  Description describe() override { return description_; }
  void supports(const Call& call) override { provider_for(call).supports(Call(renumbered_)); }
  size_t workspace(const Call& call) override { return provider_for(call).workspace(Call(renumbered_)); }
  void prepare(const Call& call) override { provider_for(call).prepare(Call(renumbered_)); }
  void run(const Call& call) override { provider_for(call).run(Call(renumbered_)); }
  void wait() override { current_->wait(); }
  std::string composition(const Call& call) override { return provider_for(call).composition(Call(renumbered_)); }
  size_t alignment(const Call& call, const ksweep_operand& operand) override {
    return provider_for(call).alignment(Call(renumbered_), operand);
  }
  const void* extension(std::string_view name) override;

 private:
  struct Route {
    Provider* provider;
    size_t function_index;
  };

  void add(std::unique_ptr<Provider> provider);
  Provider& provider_for(const Call& call);
  Program program_for(const Call& call);

  std::vector<std::unique_ptr<Provider>> providers_;
  std::vector<Route> routes_;  // by function
  Description description_;
  Provider* current_ = nullptr;
  ksweep_call renumbered_{};
  Reproducer reproducer_{[this](const Call& call) { return program_for(call); }};
};

}  // namespace ksweep::plugin
