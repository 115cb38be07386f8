#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// Fills one thread's list, and drops what does not fit. On a GPU each store to such a list is a memory
/// transaction of its own, so four elements wait to share one.
class ListAppender {
 public:
  VOXHOOD_HD ListAppender(std::uint32_t* list, std::size_t capacity)
      : list_(list), capacity_(static_cast<std::uint32_t>(smaller<std::size_t>(capacity, ~0U))) {}

  VOXHOOD_HD void add(std::uint32_t element) {
    if (count_ < capacity_) store(element);
    ++count_;
  }

  /// Returns how many elements were added, whether they fit or not.
  [[nodiscard]] VOXHOOD_HD std::uint32_t finish() const {
#ifdef __CUDA_ARCH__
    const std::uint32_t end = smaller(count_, capacity_);
    const std::uint32_t waiting = smaller(place_in_uint4(end), end);
    if (waiting > 2) list_[end - 3] = latest_.y;
    if (waiting > 1) list_[end - 2] = latest_.z;
    if (waiting > 0) list_[end - 1] = latest_.w;
#endif
    return count_;
  }

 private:
#ifdef __CUDA_ARCH__
  __device__ void store(std::uint32_t element) {
    latest_ = {latest_.y, latest_.z, latest_.w, element};
    const std::uint32_t place = place_in_uint4(count_);
    const bool is_shared_with_earlier_list = place > count_;
    if (is_shared_with_earlier_list) {
      list_[count_] = element;
    } else if (place == 3) {
      *reinterpret_cast<uint4*>(list_ + count_ - 3) = latest_;
    }
  }

  [[nodiscard]] __device__ std::uint32_t place_in_uint4(std::uint32_t index) const {
    return (static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(list_) / 4) + index) % 4;
  }

  uint4 latest_{};
#else
  VOXHOOD_HD void store(std::uint32_t element) const { list_[count_] = element; }
#endif

  std::uint32_t* list_;
  std::uint32_t capacity_;
  std::uint32_t count_ = 0;
};

}  // namespace voxhood::detail
