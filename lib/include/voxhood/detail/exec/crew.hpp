// A team of several warps, for elements that are few and heavy. Each warp acts as a team of its own, except
// that they may split a loop and then agree on its result.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/team.hpp"

namespace voxhood::detail {

template <class Team>
inline constexpr bool kIsCrew = false;

/// The team for work that is not split.
template <class Team>
struct Unsplit {
  using Type = Team;
};

#ifdef __CUDACC__
/// All warps of a block. Their number is a power of two.
struct Crew : Warp {
  static constexpr std::uint32_t kMaxWarps = 8;

  __device__ static std::uint32_t warps() { return blockDim.x / kSize; }
  __device__ static std::uint32_t warp() { return threadIdx.x / kSize; }

  /// `own` is the same in all threads of a warp.
  template <class Value>
  __device__ static void add_other_warps(Value& own) {
    __shared__ std::uint32_t values[kMaxWarps][sizeof(Value) / 4];
    if (warps() == 1) return;
    if (rank() == 0) memcpy(values[warp()], &own, sizeof own);
    __syncthreads();
    VOXHOOD_NO_UNROLL
    for (std::uint32_t apart = 1; apart < warps(); ++apart) {
      Value other;
      memcpy(static_cast<void*>(&other), values[warp() ^ apart], sizeof other);
      own.add(other);
    }
    __syncthreads();
  }
};

template <>
inline constexpr bool kIsCrew<Crew> = true;

template <>
struct Unsplit<Crew> {
  using Type = Warp;
};
#endif

/// True in one thread of the team.
template <class Team>
VOXHOOD_HD bool is_leader() {
  if constexpr (kIsCrew<Team>) {
    if (Team::warp() != 0) return false;
  }
  return Team::rank() == 0;
}

/// For any number, true in one warp of the team.
template <class Team>
VOXHOOD_HD bool takes_share([[maybe_unused]] std::uint32_t number) {
  if constexpr (kIsCrew<Team>) {
    return (number & (Team::warps() - 1)) == Team::warp();
  } else {
    return true;
  }
}

/// Gives all threads of the team the result of own.add(other) over all of them. Its order must not matter.
template <class Team, class Value>
VOXHOOD_HD void agree(Value& own) {
  for (std::uint32_t apart = 1; apart < Team::kSize; apart *= 2) {
    own.add(Team::value_at(Team::rank() ^ apart, own));
  }
  if constexpr (kIsCrew<Team>) Team::add_other_warps(own);
}

}  // namespace voxhood::detail
