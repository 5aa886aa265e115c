#include "common/combined.hpp"

#include <algorithm>

namespace ksweep::plugin {
namespace {

// The precisions of a routine mostly have the same options, which the host then reads and sends only once.
void share_equal_options(std::vector<Function>& functions) {
  const std::vector<Option>* previous = nullptr;
  for (Function& function : functions) {
    if (function.has_previous_options) continue;
    function.has_previous_options = previous != nullptr && function.options == *previous;
    if (function.has_previous_options) {
      function.options.clear();
    } else {
      previous = &function.options;
    }
  }
}

}  // namespace

void Combined::add(std::unique_ptr<Provider> provider) {
  if (!provider) return;
  Description more = provider->describe();
  if (providers_.empty()) {
    description_ = {more.device, more.library, more.kernels};
    current_ = provider.get();
  } else if (!more.library.empty() && more.library != description_.library) {
    description_.library += "; " + more.library;
  }
  if (!more.fallback.empty()) description_.fallback += (description_.fallback.empty() ? "" : "; ") + more.fallback;
  share_equal_options(more.functions);
  description_.functions.reserve(description_.functions.size() + more.functions.size());
  for (size_t i = 0; i < more.functions.size(); ++i) {
    description_.functions.push_back(std::move(more.functions[i]));
    routes_.push_back({provider.get(), i});
  }
  for (const auto& trait : more.traits) {
    if (std::ranges::count(description_.traits, trait) == 0) description_.traits.push_back(trait);
  }
  providers_.push_back(std::move(provider));
}

Provider& Combined::provider_for(const Call& call) {
  const Route& route = routes_[call.function_index()];
  renumbered_ = call.abi();
  renumbered_.function_index = route.function_index;
  current_ = route.provider;
  return *current_;
}

Program Combined::program_for(const Call& call) {
  const Reproducer* theirs = Reproducer::of(provider_for(call));
  if (theirs == nullptr)
    throw Error(KSWEEP_UNSUPPORTED, "there is no stand-alone program for " + std::string(call.function()));
  return theirs->write(Call(renumbered_));
}

const void* Combined::extension(std::string_view name) {
  if (name == KSWEEP_REPRODUCER) return reproducer_.find(name);
  for (const auto& provider : providers_) {
    if (const void* found = provider->extension(name)) return found;
  }
  return nullptr;
}

}  // namespace ksweep::plugin
