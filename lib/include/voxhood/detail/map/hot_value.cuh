// Two ways in which a block reduces the values of one key. Each warp passes over a stretch of pairs, and
// calls `take` for each row of 32 and `end_rows` after each few. Then all threads call `finish`.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/launch.cuh"
#include "voxhood/detail/exec/team.hpp"

namespace voxhood::detail::gpu {

/// Each lane reduces the values that it meets. For an ExactlyCombinable reduction.
template <class Value, class Reduce>
class LaneFold {
 public:
  static constexpr bool kNeedsOneWarp = false;

  /// Only the block's first thread may have a value to start from.
  __device__ LaneFold(const Reduce& reduce, bool has_start, const Value& start, void* shared)
      : reduce_(reduce), own_{start, has_start ? 1U : 0U}, of_warps_(static_cast<Partial*>(shared)) {}

  __device__ void take(bool is_taken, const Value& value, std::uint32_t index) {
    if (is_taken) own_ = {own_.last == 0 ? value : reduce_(own_.value, value), index + 2};
  }

  __device__ static void end_rows() {}

  /// The block's first thread gets the result.
  __device__ Value finish() {
    for (std::uint32_t distance = 1; distance < kWarpSize; distance *= 2) {
      add(Warp::value_at(lane_index() ^ distance, own_));
    }
    if (lane_index() == 0) of_warps_[threadIdx.x / kWarpSize] = own_;
    __syncthreads();
    for (std::uint32_t warp = 1; threadIdx.x == 0 && warp < blockDim.x / kWarpSize; ++warp) {
      add(of_warps_[warp]);
    }
    return own_.value;
  }

 private:
  struct Partial {
    Value value;
    std::uint32_t last;  ///< Zero if it has no values; else it grows with the last one's place in the input.
  };

  __device__ void add(const Partial& other) {
    if (other.last == 0) return;
    if (own_.last == 0) {
      own_ = other;
    } else if (own_.last < other.last) {
      own_ = {reduce_(own_.value, other.value), other.last};
    } else {
      own_.value = reduce_(other.value, own_.value);
    }
  }

  Reduce reduce_;
  Partial own_;
  Partial* of_warps_;
};

/// The lanes queue their values in shared memory, and the first reduces them in input order.
template <class Value, class Reduce>
class ChainFold {
 public:
  static constexpr bool kNeedsOneWarp = true;

  __device__ ChainFold(const Reduce& reduce, bool has_start, const Value& start, void* shared)
      : reduce_(reduce), has_value_(has_start), value_(start), queue_(static_cast<Value*>(shared)) {}

  __device__ void take(bool is_taken, const Value& value, std::uint32_t /*index*/) {
    const std::uint32_t lanes = lanes_where(is_taken);
    if (is_taken) queue_[queued_ + count_bits(lanes & ((1U << lane_index()) - 1))] = value;
    queued_ += count_bits(lanes);
  }

  __device__ void end_rows() {
    __syncwarp();
    if (queued_ > 0 && lane_index() == 0) {
      if (!has_value_) value_ = queue_[0];
      // The loads of one turn overlap, which leaves the reductions as the only chain.
      _Pragma("unroll 32") for (std::uint32_t next = has_value_ ? 0 : 1; next < queued_; ++next) {
        value_ = reduce_(value_, queue_[next]);
      }
      has_value_ = true;
    }
    queued_ = 0;
    __syncwarp();
  }

  [[nodiscard]] __device__ Value finish() const { return value_; }

 private:
  Reduce reduce_;
  bool has_value_;
  Value value_;
  Value* queue_;
  std::uint32_t queued_ = 0;
};

}  // namespace voxhood::detail::gpu
