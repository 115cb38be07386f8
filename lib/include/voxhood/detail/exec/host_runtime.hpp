#pragma once

#include <cstring>
#include <new>
#include <string>

#include "voxhood/detail/exec/loaded_driver.hpp"
#include "voxhood/error.hpp"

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

class HostRuntime final : public Runtime {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::cpu; }
  MemoryResource& default_memory() override { return memory_; }
  int current_device() noexcept override { return kHostDevice; }
  bool set_device(int /*device*/) noexcept override { return true; }

  Residence locate(const void* address) override {
    const int device = device_holding(address);
    return {device == kHostDevice ? Access::local : Access::none, device};
  }

  void copy(void* destination, const void* source, std::size_t bytes, Stream /*stream*/) override {
    std::memcpy(destination, source, bytes);
  }

  void fill(void* destination, unsigned char byte, std::size_t bytes, Stream /*stream*/) override {
    std::memset(destination, byte, bytes);
  }

  void synchronize(Stream /*stream*/) override {}
  bool is_capturing(Stream /*stream*/) override { return false; }

 private:
  HostMemory memory_;
};

inline Runtime& host_runtime() {
  // Never destroyed, so that a user's static objects can still free their memory at exit.
  static auto* const runtime = new HostRuntime;
  return *runtime;
}

}  // namespace voxhood::detail
