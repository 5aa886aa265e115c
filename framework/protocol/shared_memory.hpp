#pragma once

#include <cstddef>
#include <memory>

namespace ksweep {

// Zeroed memory that other processes attach to by its id, and that ends with the last of them. It is System V
// memory, because a file would count against `ulimit -f`. A forked process does not inherit it.
class SharedMemory {
 public:
  // Both throw std::system_error.
  static SharedMemory create(size_t bytes);
  static SharedMemory attach(int id);

  int id() const { return id_; }
  template <class Contents>
  Contents& as() const {
    return *static_cast<Contents*>(address_.get());
  }

 private:
  struct Detach {
    void operator()(void* address) const;
  };
  SharedMemory(int id, void* address);

  int id_;
  std::unique_ptr<void, Detach> address_;
};

}  // namespace ksweep
