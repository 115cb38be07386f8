#include <cstring>
#include <new>
#include <string>

#include "cpu/jobs.hpp"
#include "table/packer.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {
namespace {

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

class CpuExecutor final : public Executor {
 public:
  MemoryResource& memory() override { return memory_; }

  void copy(void* destination, const void* source, std::size_t bytes, Stream /*stream*/) override {
    std::memcpy(destination, source, bytes);
  }

  void synchronize(Stream /*stream*/) override {}
  bool is_capturing(Stream /*stream*/) override { return false; }
  bool is_local(const void* /*address*/) override { return true; }
  bool can_reach(const void* /*address*/) override { return true; }
  std::size_t tile_state_bytes(std::uint32_t tiles) override { return tiles * sizeof(Run); }

  void run(const BuildJob& job, Stream /*stream*/) override { cpu::build(job); }
  void run(const ContainsJob& job, Stream /*stream*/) override { cpu::contains(job); }
  void run(const GatherJob& job, Stream /*stream*/) override { cpu::gather(job); }

 private:
  HostMemory memory_;
};

}  // namespace

Executor& cpu_executor() {
  // Never destroyed, so that a user's static grid can still free its memory at exit.
  static auto* const executor = new CpuExecutor;
  return *executor;
}

}  // namespace voxhood::detail
