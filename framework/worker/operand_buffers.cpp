#include "worker/operand_buffers.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <bit>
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

OperandBuffers::OperandBuffers(LibraryCalls& calls)
    : calls_(&calls), staged_(calls.backend().extension<ksweep_staged_copies>(KSWEEP_STAGED_COPIES)) {
  // A kernel's threads compute their own addresses, and an index that has overflowed reaches this far.
  rlimit space{};
  getrlimit(RLIMIT_AS, &space);
  if (guarding() == KSWEEP_GUARDING_SHARED && space.rlim_cur == RLIM_INFINITY) Arena::guard_bytes = size_t{32} << 30U;
}

void OperandBuffers::assign(std::span<const OperandSpec> specs, Guard guard, size_t alignment, CallBuilder& builder) {
  in_use_.withdraw();
  if (operands_.size() < specs.size()) operands_.resize(specs.size());
  device_buffers_.resize(operands_.size());
  inputs_.clear();
  outputs_.clear();
  for (size_t i = 0; i < specs.size(); ++i) {
    Operand& operand = operands_[i];
    if (guarding() != KSWEEP_GUARDING_NONE) release(device_buffers_[i]);
    if (is_on_device(specs[i]) && guarding() != KSWEEP_GUARDING_NONE) {
      assign_guarded(i, specs[i], guard, alignment_of(specs[i], builder.call(), alignment), builder);
    } else if (is_on_device(specs[i])) {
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

OperandSpec OperandBuffers::on_host(OperandSpec spec) const {
  Layout& layout = spec.layout;
  if (guarding() != KSWEEP_GUARDING_MAPPED || spec.buffer_elements() <= INT32_MAX || spec.tensor || spec.rearranged ||
      spec.batch.count > 1 || layout.storage != Storage::full || layout.shape.is_vector)
    return spec;
  constexpr int64_t kept = 4096;  // only multiples of it are left out, so that the alignment stays
  layout.leading -= std::max<int64_t>(0, (layout.leading - layout.least_leading()) / kept - 1) * kept;
  return spec;
}

size_t OperandBuffers::alignment_of(const OperandSpec& spec, const ksweep_call& call, size_t least) {
  constexpr size_t of_an_allocation = 256;
  const bool is_workspace = spec.name == std::string_view(workspace_operand);
  for (const char* name : {spec.name, spec.second_name}) {
    size_t bytes = 1;
    if (name != nullptr)
      calls_->call(calls_->backend().device_guards().alignment, &call,
                   is_workspace ? call.workspace : ksweep_find_operand(&call, name), &bytes);
    if (!std::has_single_bit(bytes) || bytes > device_margin)
      throw PluginError(KSWEEP_FAILED, "the plugin's alignment is not a power of two up to 4096");
    least = std::max({least, bytes, is_workspace ? of_an_allocation : 1});
  }
  return least;
}

void OperandBuffers::assign_guarded(size_t number, const OperandSpec& spec, Guard guard, size_t alignment,
                                    CallBuilder& builder) {
  const ksweep_device_guards& guards = calls_->backend().device_guards();
  const bool is_exact = guarding() == KSWEEP_GUARDING_EXACT;
  Operand& operand = operands_[number];
  operand.assign(on_host(spec), number, is_exact ? Guard::none : guard, is_exact ? 0 : device_margin, alignment);
  const auto memory = guarding() == KSWEEP_GUARDING_SHARED ? operand.buffer() : operand.region();
  const size_t size = spec.type->bytes();
  const size_t bytes = memory.size() + (spec.buffer_elements() - operand.spec().buffer_elements()) * size;
  DeviceBuffer buffer{nullptr, std::max(bytes, size), (spec.layout.leading - operand.spec().layout.leading) * size};
  if (is_exact) {
    calls_->call(calls_->backend().device_memory()->allocate, buffer.bytes, &buffer.handle);
  } else if (guarding() == KSWEEP_GUARDING_SHARED) {
    calls_->call(guards.share, memory.data(), buffer.bytes, &buffer.handle);
  } else {
    calls_->call(guards.allocate, bytes, guard == Guard::end ? KSWEEP_SIDE_END : KSWEEP_SIDE_START, &buffer.handle);
  }
  device_buffers_[number] = buffer;
  builder.put_on_device(number, buffer.handle, operand.buffer().data() - memory.data());
}

void OperandBuffers::copy(size_t number, bool to_device) {
  const OperandSpec& spec = operands_[number].spec();
  const auto region = operands_[number].region();
  const DeviceBuffer& buffer = device_buffers_[number];
  // A sanitizer can tell a read of the workspace before a write only if nothing was copied there.
  const bool stays_unwritten = guarding() == KSWEEP_GUARDING_EXACT && spec.name == std::string_view(workspace_operand);
  if (!is_on_device(spec) || guarding() == KSWEEP_GUARDING_SHARED || region.empty() || stays_unwritten) return;
  const LoadedBackend& backend = calls_->backend();
  if (buffer.left_out == 0) {
    const auto upload = staged_ ? staged_->upload : backend.device_memory()->upload;
    const auto download = staged_ ? staged_->download : backend.device_memory()->download;
    return to_device ? calls_->call(upload, buffer.handle, region.data(), region.size())
                     : calls_->call(download, region.data(), buffer.handle, region.size());
  }
  const size_t first = operands_[number].buffer().data() - region.data() + spec.layout.offset * spec.type->bytes();
  for (size_t line = 0, from = 0, lines = spec.layout.shape.lines(); line < lines; ++line) {
    const size_t to = line + 1 < lines ? first + (line + 1) * spec.layout.leading * spec.type->bytes() : region.size();
    const size_t offset = from + line * buffer.left_out;
    to_device ? calls_->call(backend.device_guards().upload_at, buffer.handle, offset, &region[from], to - from)
              : calls_->call(backend.device_guards().download_at, &region[from], buffer.handle, offset, to - from);
    from = to;
  }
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
    copy(i, true);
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
  for (size_t i = 0; i < in_use_.get().size(); ++i) copy(i, false);
  if (staged_) calls_->call(staged_->finish);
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
  release_device_memory(guarding() == KSWEEP_GUARDING_NONE ? largest_kept_on_device : 0);
  for (auto& operand : operands_) operand.trim();
}

}  // namespace ksweep
