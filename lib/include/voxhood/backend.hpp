#pragma once

#include <cstdint>
#include <string_view>

struct CUstream_st;

namespace voxhood {

/// A cudaStream_t, usable without CUDA's headers. Null is the default stream. The CPU back end ignores
/// streams: its work is done when the call returns.
using Stream = CUstream_st*;

enum class Backend : std::uint8_t {
  automatic,  ///< CUDA where it is usable, otherwise the CPU.
  cpu,
  cuda,  ///< An object stays on the device that was current when it was made.
};

/// "auto", "cpu" or "cuda".
constexpr std::string_view name_of(Backend backend) {
  if (backend == Backend::automatic) return "auto";
  return backend == Backend::cpu ? "cpu" : "cuda";
}

/// Why the CUDA back end cannot be used here; empty if it can.
std::string_view why_no_cuda();

/// Waits for all work enqueued on the stream.
void synchronize(Backend backend, Stream stream = nullptr);

}  // namespace voxhood
