#pragma once

#include <array>
#include <cstdint>

#include "voxhood/vector.hpp"

namespace voxhood::view {

/// What inspect.glsl writes, byte for byte. A slot is given as its entry's probe distance.
struct Report {
  static constexpr std::size_t kHistogramBins = 4096;
  static constexpr std::size_t kOverviewColumns = 128;
  static constexpr std::size_t kListedColumns = 40;
  static constexpr std::size_t kListedSlots = kListedColumns * 9;
  static constexpr std::size_t kPathSlots = 256;

  static constexpr std::int32_t kEmpty = -1;
  static constexpr std::int32_t kPastTheEnd = -2;

  struct Probe {
    std::uint64_t mask;
    std::uint32_t hash;  ///< In a perfect hash, the number of the offset.
    std::uint32_t home;
    std::uint32_t guide;  ///< In a perfect hash, the offset.
    std::uint32_t first;
    std::uint32_t last;
    std::uint32_t reads;
  };

  std::uint64_t voxels;
  std::uint32_t slots;
  std::uint32_t first_listed;

  // Of the voxel that is picked or selected.
  Int3 voxel;
  std::uint32_t is_hit;
  std::uint32_t instance;
  float distance;  ///< In voxels.
  Probe probe;

  std::uint32_t indices;  ///< For a field, how many distances it stores.
  std::uint32_t reads;    ///< To find every entry once.
  std::array<std::uint32_t, kHistogramBins> histogram;
  std::array<std::int32_t, kOverviewColumns>
      overview;  ///< 1 + the longest distance in each part of the table.
  std::array<std::int32_t, kListedSlots> listed;
  std::array<std::int32_t, kPathSlots> path;  ///< From the selected voxel's home on.
};

struct ProbeSummary {
  std::uint32_t bricks = 0;
  double mean = 0;
  std::uint32_t p99 = 0;
  std::uint32_t longest = 0;
  double reads_a_hit = 0;
};

ProbeSummary summary_of(const Report& report);

}  // namespace voxhood::view
