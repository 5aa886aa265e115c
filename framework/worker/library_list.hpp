#pragma once

#include "protocol/protocol.hpp"

namespace ksweep {

// While one exists, the shared state lists every library that this process has loaded, even those closed since.
class LibraryList {
 public:
  explicit LibraryList(SharedState& shared);
  LibraryList(const LibraryList&) = delete;
  LibraryList& operator=(const LibraryList&) = delete;
  ~LibraryList();

  // Adds those that are new. It is quick if there are none, and allocates nothing, so a signal handler may call it.
  static void update();
};

}  // namespace ksweep
