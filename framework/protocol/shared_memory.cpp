#include "protocol/shared_memory.hpp"

#include <sys/mman.h>
#include <sys/shm.h>

#include "base/file_descriptor.hpp"

namespace ksweep {

void SharedMemory::Detach::operator()(void* address) const { shmdt(address); }

SharedMemory::SharedMemory(int id, void* address) : id_(id), address_(address) {
  // Linux lets others attach to a segment that is marked for removal.
  shmid_ds state{};
  const int error = errno;
  shmctl(id, IPC_STAT, &state);
  shmctl(id, IPC_RMID, nullptr);
  if (address == MAP_FAILED) throw std::system_error(error, std::generic_category(), "cannot attach shared memory");
  madvise(address, state.shm_segsz, MADV_DONTFORK);
}

SharedMemory SharedMemory::create(size_t bytes) {
  return attach(checked(shmget(IPC_PRIVATE, bytes, SHM_R | SHM_W | SHM_NORESERVE), "cannot make shared memory"));
}

SharedMemory SharedMemory::attach(int id) { return {id, shmat(id, nullptr, 0)}; }

}  // namespace ksweep
