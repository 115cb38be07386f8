#pragma once

#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// The active lanes of a warp that hold one value, so that the first can act for all. A CPU's thread is
/// alone.
class EqualLanes {
 public:
  VOXHOOD_HD explicit EqualLanes([[maybe_unused]] std::uint64_t value) {
#ifdef __CUDA_ARCH__
    active_ = __activemask();
    lanes_ = __match_any_sync(active_, value);
    own_ = threadIdx.x % 32;
#endif
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t count() const { return count_bits(lanes_); }
  [[nodiscard]] VOXHOOD_HD std::uint32_t rank() const { return count_bits(lanes_ & ((1U << own_) - 1)); }
  [[nodiscard]] VOXHOOD_HD bool is_first() const { return rank() == 0; }

  /// All lanes that were active must call it.
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): only on a CPU.
  [[nodiscard]] VOXHOOD_HD std::uint64_t from_first(std::uint64_t value) const {
#ifdef __CUDA_ARCH__
    return __shfl_sync(active_, value, static_cast<int>(lowest_bit(lanes_)));
#else
    return value;
#endif
  }

 private:
  [[maybe_unused]] std::uint32_t active_ = 1;
  std::uint32_t lanes_ = 1;
  std::uint32_t own_ = 0;
};

}  // namespace voxhood::detail
