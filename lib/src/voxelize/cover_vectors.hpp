// Finds, with vector instructions, what the triangles of some columns do in which bricks.
#pragma once

#include <cstdint>

#include "raster/build_job.hpp"

namespace voxhood::detail {

/// Bricks in which a triangle meets a voxel or has a crossing, with an array for each word of them.
struct CoveredBricks {
  static constexpr std::uint32_t kCapacity = 448;

  /// In each byte of `lines`, the members of one axis's LineCrossing.
  static constexpr std::uint32_t kExists = 1;
  static constexpr std::uint32_t kEnters = 2;
  static constexpr std::uint32_t kIsEarly = 4;
  static constexpr std::uint32_t kAnyExists = kExists * 0x01'01'01;

  struct Pairs {
    std::uint32_t low[kCapacity];
    std::uint32_t high[kCapacity];

    [[nodiscard]] std::uint64_t operator[](std::uint32_t index) const {
      return std::uint64_t{high[index]} << 32 | low[index];
    }

    void put(std::uint32_t index, std::uint64_t value) {
      low[index] = static_cast<std::uint32_t>(value);
      high[index] = static_cast<std::uint32_t>(value >> 32);
    }
  };

  Pairs orders;
  Pairs met;
  std::uint32_t footprints[kCapacity];

  // As in Crossings, if they are wanted.
  Pairs entering;
  Pairs leaving;
  std::uint32_t lines[kCapacity];

  std::uint32_t count;
};

struct CoverJob {
  const BuildJob* build;
  std::uint32_t footprints;
  Target target;  ///< The cube or the octahedron.
  bool wants_voxels;
  bool wants_crossings;

  /// Is given `pass` and a batch, and returns how many bricks it added to the scratch table.
  std::uint32_t (*apply)(const void* pass, const CoveredBricks& bricks);
  const void* pass;
};

/// Returns how many bricks the columns added. A small triangle goes whole with its first column.
using CoverColumns = std::uint32_t (*)(const CoverJob& job, IndexRange columns);

/// Null without vector instructions.
CoverColumns vector_cover_columns();

}  // namespace voxhood::detail
