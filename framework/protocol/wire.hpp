// Messages between the host and its workers. Both are the same program, so plain data goes as its bytes. Any other
// struct lists its members once, in an overload of `members`, which serves both directions.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "space/value.hpp"

namespace ksweep::wire {

template <class Item>
concept Plain = std::is_trivially_copyable_v<Item>;

class Writer {
 public:
  template <class... Items>
  void operator()(const Items&... items) {
    (put(items), ...);
  }
  std::string_view bytes() const { return {bytes_.data(), used_}; }
  void clear() { used_ = 0; }

 private:
  [[gnu::noinline]] void grow(size_t size) { bytes_.resize(size); }
  [[gnu::always_inline]] void append(const void* data, size_t count) {
    if (used_ + count > bytes_.size()) grow(2 * (used_ + count));
    if (count > 0) std::memcpy(&bytes_[used_], data, count);
    used_ += count;
  }

  template <Plain Item>
  void put(const Item& item) {
    append(&item, sizeof item);
  }
  template <class Item>
  void put(const Item& item) {
    members(*this, const_cast<Item&>(item));  // NOLINT(cppcoreguidelines-pro-type-const-cast): a Writer only reads
  }
  template <class Item>
  void put(const std::optional<Item>& item) {
    put(item.has_value());
    if (item) put(*item);
  }
  void put(const std::string& text) {
    put(static_cast<uint32_t>(text.size()));
    append(text.data(), text.size());
  }
  template <class Item>
  void put(const std::vector<Item>& items) {
    put(static_cast<uint32_t>(items.size()));
    if constexpr (Plain<Item>) {
      append(items.data(), items.size() * sizeof(Item));
    } else {
      for (const auto& item : items) put(item);
    }
  }
  void put(const std::map<std::string, std::string>& entries) {
    put(static_cast<uint32_t>(entries.size()));
    for (const auto& [key, value] : entries) (*this)(key, value);
  }
  void put(const Value& value) {
    put(static_cast<uint8_t>(value.index()));
    if (const auto* integer = std::get_if<int64_t>(&value)) put(*integer);
    if (const auto* scalar = std::get_if<Scalar>(&value)) put(*scalar);
    if (const auto* word = std::get_if<Word>(&value)) put(word->text());
    if (const auto* list = std::get_if<IntegerList>(&value)) put(list->items());
  }

  std::vector<char> bytes_;
  size_t used_ = 0;
};

// A library can overwrite a worker's memory, so nothing that is read is trusted.
class Garbled : public std::runtime_error {
 public:
  Garbled() : std::runtime_error("a worker sent a garbled message") {}
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  template <class... Items>
  void operator()(Items&... items) {
    (get(items), ...);
  }
  template <class Item>
  Item next() {
    Item item{};
    get(item);
    return item;
  }
  size_t remaining() const { return bytes_.size(); }

 private:
  std::string_view take(size_t count) {
    if (count > bytes_.size()) throw Garbled();
    const auto taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }
  size_t length() {
    const auto count = next<uint32_t>();
    if (count > bytes_.size()) throw Garbled();
    return count;
  }

  template <Plain Item>
  void get(Item& item) {
    std::memcpy(static_cast<void*>(&item), take(sizeof item).data(), sizeof item);
  }
  template <class Item>
  void get(Item& item) {
    members(*this, item);
  }
  template <class Item>
  void get(std::optional<Item>& item) {
    item.reset();
    if (next<uint8_t>() != 0) item = next<Item>();
  }
  void get(std::string& text) {
    text.clear();
    if (const size_t count = length(); count > 0) text = take(count);
  }
  template <class Item>
  void get(std::vector<Item>& items) {
    items.resize(length());
    if constexpr (Plain<Item>) {
      const auto bytes = take(items.size() * sizeof(Item));
      bytes.copy(reinterpret_cast<char*>(items.data()), bytes.size());
    } else {
      for (auto& item : items) get(item);
    }
  }
  void get(std::map<std::string, std::string>& entries) {
    for (size_t count = length(); count > 0; --count) get(entries[next<std::string>()]);
  }
  void get(Value& value) {
    switch (next<uint8_t>()) {
      case 1: value = next<int64_t>(); break;
      case 2: value = next<Scalar>(); break;
      case 3: value = Word(take(length())); break;
      case 4: value = IntegerList(next<std::vector<int64_t>>()); break;
      default: value = {};
    }
  }

  std::string_view bytes_;
};

}  // namespace ksweep::wire
