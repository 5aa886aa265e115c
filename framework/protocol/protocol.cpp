#include "protocol/protocol.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include "family/added_families.hpp"

namespace ksweep {
namespace {

constexpr uint16_t end_of_changes = 0xFFFF;

// Several times quicker than ==. Equal settings whose padding differs are merely sent again.
bool is_copy(const Setting& left, const Setting& right) {
  return std::memcmp(static_cast<const void*>(&left), static_cast<const void*>(&right), sizeof left) == 0;
}

}  // namespace

wire::Writer first_request(std::string_view job) {
  wire::Writer request;
  request(std::string(job), added_families());
  return request;
}

int64_t steady_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The coarse clock is several times quicker to read. It lags by at most 10 ms, which the host allows for.
void CallWatch::allow(double seconds) {
  constexpr double longest = 1e9;  // so that the deadline fits its integer
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  limit.store(seconds, std::memory_order_relaxed);
  deadline.store(
      now.tv_sec * int64_t{1'000'000'000} + now.tv_nsec + static_cast<int64_t>(std::min(longest, seconds) * 1e9),
      std::memory_order_release);
}

void wake(int socket) { send(socket, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL); }

[[gnu::flatten]] void write_case(const Case& subject, const Case* previous, const OfferedFunctions& offering,
                                 wire::Writer& writer) {
  const std::span settings(subject.settings);
  const auto earlier = previous != nullptr ? std::span(previous->settings) : std::span<const Setting>();
  writer(static_cast<uint32_t>(offering.index_of(*subject.space)), static_cast<uint16_t>(subject.settings.size()));
  for (size_t i = 0; i < settings.size(); ++i) {
    if (i < earlier.size() && is_copy(settings[i], earlier[i])) continue;
    writer(static_cast<uint16_t>(i), static_cast<uint16_t>(settings[i].option), settings[i].value);
  }
  writer(end_of_changes);
}

[[gnu::flatten]] void read_case(wire::Reader& reader, const OfferedFunctions& offering, Case& subject) {
  subject.space = &offering.entries().at(reader.next<uint32_t>()).function->space;
  subject.settings.resize(reader.next<uint16_t>());
  for (auto place = reader.next<uint16_t>(); place != end_of_changes; place = reader.next<uint16_t>()) {
    Setting& setting = subject.settings.at(place);
    setting.option = reader.next<uint16_t>();
    reader(setting.value);
  }
}

}  // namespace ksweep
