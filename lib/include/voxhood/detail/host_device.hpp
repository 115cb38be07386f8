#pragma once

#include <cstring>
#include <new>
#include <string>

#include "voxhood/detail/device.hpp"

namespace voxhood::detail {

class HostMemory final : public MemoryResource {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::cpu; }

  void* allocate(std::size_t bytes, Stream /*stream*/) override {
    void* block = ::operator new(bytes, std::align_val_t{kAlignment}, std::nothrow);
    if (block == nullptr) {
      throw Error("out of host memory: cannot allocate " + std::to_string(bytes) + " bytes");
    }
    return block;
  }

  void deallocate(void* block, std::size_t /*bytes*/, Stream /*stream*/) noexcept override {
    ::operator delete(block, std::align_val_t{kAlignment});
  }
};

class HostDevice final : public Device {
 public:
  MemoryResource& memory() override { return memory_; }

  void copy(void* destination, const void* source, std::size_t bytes, Stream /*stream*/) override {
    std::memcpy(destination, source, bytes);
  }

  void fill(void* destination, unsigned char byte, std::size_t bytes, Stream /*stream*/) override {
    std::memset(destination, byte, bytes);
  }

  void synchronize(Stream /*stream*/) override {}
  bool is_capturing(Stream /*stream*/) override { return false; }
  bool is_local(const void* /*address*/) override { return true; }
  bool can_reach(const void* /*address*/) override { return true; }

 private:
  HostMemory memory_;
};

inline Device& host_device() {
  // Never destroyed, so that a user's static objects can still free their memory at exit.
  static auto* const device = new HostDevice;
  return *device;
}

/// Calls body(index) for each index below `count`, on OpenMP's threads if the caller is compiled with them.
template <class Body>
void for_each_on_host(std::size_t count, std::size_t chunk, const Body& body) {
  const std::size_t chunks = (count + chunk - 1) / chunk;
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) if (chunks > 1)
#endif
  for (std::size_t next = 0; next < chunks; ++next) {
    const std::size_t end = next + 1 == chunks ? count : (next + 1) * chunk;
    for (std::size_t index = next * chunk; index < end; ++index) body(index);
  }
}

}  // namespace voxhood::detail
