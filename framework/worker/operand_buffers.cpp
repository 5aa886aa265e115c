#include "worker/operand_buffers.hpp"

#include <unistd.h>

#include <cmath>
#include <future>

namespace ksweep {
namespace {

constexpr size_t host_margin = 1024;
constexpr size_t device_margin = 4096;  // the alignment that plugin.h promises
constexpr size_t smallest_device_buffer = size_t{1} << 20U;
constexpr size_t largest_kept_on_device = size_t{64} << 20U;

bool holds_results(const OperandSpec& spec) {
  return spec.access != Access::read && spec.name != std::string_view(workspace_operand);
}

}  // namespace

void OperandBuffers::assign(std::span<const OperandSpec> specs, Guard guard, CallBuilder& builder) {
  in_use_.withdraw();
  if (operands_.size() < specs.size()) operands_.resize(specs.size());
  device_buffers_.resize(operands_.size());
  inputs_.clear();
  outputs_.clear();
  for (size_t i = 0; i < specs.size(); ++i) {
    Operand& operand = operands_[i];
    if (is_on_device(specs[i])) {
      operand.assign(specs[i], i, Guard::none, device_margin);
      reserve_on_device(device_buffers_[i], operand.region().size());
      builder.put_on_device(i, device_buffers_[i].handle, device_margin);
    } else {
      operand.assign(specs[i], i, guard, host_margin);
      builder.put_on_host(i, operand.buffer().data());
    }
    builder.list_members(i, specs[i].batch);
    inputs_.push_back(operand.input());
    outputs_.push_back(operand.output());
  }
  in_use_.publish(std::span(operands_).first(specs.size()));
}

void OperandBuffers::reserve_on_device(DeviceBuffer& buffer, size_t bytes) {
  if (bytes <= buffer.bytes) return;
  release(buffer);
  if (bytes <= largest_kept_on_device) bytes = std::bit_ceil(std::max(bytes, smallest_device_buffer));
  ksweep_buffer* handle = nullptr;
  calls_->call(calls_->backend().device_memory()->allocate, bytes, &handle);
  buffer = {handle, bytes};
}

void OperandBuffers::release(DeviceBuffer& buffer) {
  if (buffer.bytes == 0) return;
  const LoadedBackend& backend = calls_->backend();
  calls_->during([&] { backend.device_memory()->release(backend.abi().state, buffer.handle); });
  buffer = {};
}

void OperandBuffers::release_device_memory(size_t larger_than) {
  for (auto& buffer : device_buffers_) {
    if (buffer.bytes > larger_than) release(buffer);
  }
  if (larger_than == 0) release(device_filler_);
}

void OperandBuffers::place(bool only_results) {
  std::future<void> next;  // placed while a huge operand is on its way to the device
  for (size_t i = 0; i < in_use_.get().size(); ++i) {
    Operand& operand = operands_[i];
    if (only_results && !holds_results(operand.spec())) continue;
    next.valid() ? next.get() : operand.place();
    if (!is_on_device(operand.spec())) continue;
    if (!only_results && i + 1 < in_use_.get().size() && operand.region().size() > largest_kept_on_device)
      next = std::async(std::launch::async, &Operand::place, &operands_[i + 1]);
    calls_->call(calls_->backend().device_memory()->upload, device_buffers_[i].handle, operand.region().data(),
                 operand.region().size());
  }
}

void OperandBuffers::evict_caches() {
  const auto& memory = calls_->backend().device_memory();
  // Twice the last-level cache; no device that we know has more than 64 MiB of it in front of one kernel.
  const size_t bytes = memory ? size_t{128} << 20U : 2 * std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), 32L << 20U);
  const auto filler = filler_.reserve(bytes).first(bytes);
  if (memory) {
    reserve_on_device(device_filler_, bytes);
    return calls_->call(memory->upload, device_filler_.handle, filler.data(), bytes);
  }
  // Not memset, which goes round the caches for this much.
  constexpr size_t line_bytes = 64;
  for (size_t at = 0; at < bytes; at += line_bytes) filler[at] = ~filler[at];
}

void OperandBuffers::fetch() {
  for (size_t i = 0; i < in_use_.get().size(); ++i) {
    if (!is_on_device(operands_[i].spec())) continue;
    const auto region = operands_[i].region();
    calls_->call(calls_->backend().device_memory()->download, region.data(), device_buffers_[i].handle, region.size());
  }
}

std::optional<OperandBuffers::StrayWrite> OperandBuffers::collect() {
  for (size_t i = 0; i < in_use_.get().size(); ++i) {
    if (auto description = operands_[i].collect()) return StrayWrite{operands_[i].spec().name, std::move(*description)};
  }
  return std::nullopt;
}

std::optional<std::string> OperandBuffers::source_of(Scalar value) const {
  const double nan = std::isnan(value.real()) ? value.real() : value.imag();
  if (!std::isnan(nan)) return std::nullopt;
  if (is_same_nan(nan, imaginary_diagonal_nan)) return "from the imaginary part of a Hermitian diagonal";
  std::vector<std::string> sources;
  for (const Operand& operand : in_use_.get()) {
    if (auto source = operand.source_of(nan)) sources.push_back(std::move(*source));
  }
  return sources.size() == 1 ? std::optional(sources[0]) : std::nullopt;
}

void OperandBuffers::trim() {
  in_use_.withdraw();
  for (auto& operand : operands_) operand.trim();
  release_device_memory(largest_kept_on_device);
}

}  // namespace ksweep
