#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/memory.hpp"

namespace voxhood::detail {

/// The device ordinal of the CPU back end, and of host memory.
inline constexpr int kHostDevice = -1;

/// What a back end's current device can do with an address.
enum class Access : std::uint8_t {
  local,         ///< Its threads use it in place.
  mapped,        ///< Page-locked host memory, which a GPU's threads can use, but slowly.
  pageable,      ///< Other host memory, which a GPU can only copy.
  other_device,  ///< Another GPU's memory, which a GPU can only copy.
  none,          ///< A GPU's memory, as the CPU sees it.
};

struct Residence {
  Access access;
  int device;  ///< Where the memory lies.
};

/// A back end's calls for devices, memory and streams. It is an interface so that code which nvcc did not
/// compile can still use a GPU. Call it through a Context, which makes the right device current.
class Runtime {
 public:
  Runtime() = default;
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  virtual ~Runtime() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  virtual MemoryResource& default_memory() = 0;

  /// The calling thread's device. Destructors call these two, so a failure gives kHostDevice and false.
  virtual int current_device() noexcept = 0;
  virtual bool set_device(int device) noexcept = 0;

  virtual Residence locate(const void* address) = 0;

  /// The size of the current device's last cache. Zero on the host, where no load can choose to bypass it.
  virtual std::size_t cache_bytes() { return 0; }

  /// These two only enqueue.
  virtual void copy(void* destination, const void* source, std::size_t bytes, Stream stream) = 0;
  virtual void fill(void* destination, unsigned char byte, std::size_t bytes, Stream stream) = 0;

  virtual void synchronize(Stream stream) = 0;

  /// Whether the stream is being captured in a graph, during which nothing may wait for it.
  virtual bool is_capturing(Stream stream) = 0;
};

}  // namespace voxhood::detail
