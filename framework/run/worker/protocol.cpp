#include "run/worker/protocol.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <chrono>

#include "space/text.hpp"

namespace ksweep {
namespace {

bool send_all(int socket, const char* data, size_t count, int flags) {
  while (count > 0) {
    const ssize_t sent = send(socket, data, count, flags | MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent <= 0) return false;
    data += sent;
    count -= sent;
  }
  return true;
}

bool receive_all(int socket, char* data, size_t count) {
  while (count > 0) {
    const ssize_t received = recv(socket, data, count, 0);
    if (received < 0 && errno == EINTR) continue;
    if (received <= 0) return false;
    data += received;
    count -= received;
  }
  return true;
}

constexpr uint16_t end_of_changes = 0xFFFF;

// Several times quicker than ==. Equal settings whose padding differs are merely sent again.
bool is_copy(const Setting& left, const Setting& right) {
  return std::memcmp(static_cast<const void*>(&left), static_cast<const void*>(&right), sizeof left) == 0;
}

}  // namespace

int64_t steady_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool send_message(int socket, std::string_view bytes) {
  wire::Writer message;
  message(std::string(bytes));
  return send_all(socket, message.bytes().data(), message.bytes().size(), 0);
}

bool receive_message(int socket, std::string& bytes) {
  std::array<char, sizeof(uint32_t)> length{};
  if (!receive_all(socket, length.data(), length.size())) return false;
  bytes.resize(std::bit_cast<uint32_t>(length));
  return receive_all(socket, bytes.data(), bytes.size());
}

std::string recent_output(int file, off_t most_kept) {
  const off_t end = std::max<off_t>(0, lseek(file, 0, SEEK_CUR));
  std::string text(std::min(end, most_kept), '\0');
  text.resize(std::max<ssize_t>(0, pread(file, text.data(), text.size(), end - static_cast<off_t>(text.size()))));
  return std::string(trim(text));
}

[[gnu::flatten]] void write_case(const Case& subject, const Case* previous, const Offering& offering,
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

[[gnu::flatten]] void read_case(wire::Reader& reader, const Offering& offering, Case& subject) {
  subject.space = &offering.entries().at(reader.next<uint32_t>()).function->space;
  subject.settings.resize(reader.next<uint16_t>());
  for (auto place = reader.next<uint16_t>(); place != end_of_changes; place = reader.next<uint16_t>()) {
    Setting& setting = subject.settings.at(place);
    setting.option = reader.next<uint16_t>();
    reader(setting.value);
  }
}

}  // namespace ksweep
