// A field's table. Each level-0 brick has all its cells set, so its first index is where its block of 64
// distances starts. The voxels of an absent brick lie beyond the band: inside if the brick is in a full cell.
#pragma once

#include <cstdint>

#include "voxhood/detail/table/brick_table.hpp"
#include "voxhood/detail/triple.hpp"

namespace voxhood::detail {

/// A stored distance, in 32767ths of the band. It is negative exactly inside.
using Steps = std::int16_t;
inline constexpr std::int32_t kBandSteps = 32767;

inline constexpr std::uint32_t kBlockSize = 64;

VOXHOOD_HD constexpr bool is_in_band(std::int32_t steps) { return magnitude(steps) < kBandSteps; }

/// Clamps and rounds a distance, and keeps its sign.
VOXHOOD_HD inline Steps rounded_steps(float steps) {
  const auto size = static_cast<std::int32_t>(smaller<float>(std::fabs(steps) + 0.5F, kBandSteps));
  return static_cast<Steps>(steps < 0 ? -larger(size, 1) : size);
}

/// As many as a GPU moves at once.
struct alignas(16) EightDistances {
  Steps steps[8];

  /// `inside` has a bit for each.
  VOXHOOD_HD static EightDistances beyond_band(std::uint32_t inside) {
    EightDistances values{};
    VOXHOOD_UNROLL
    for (std::uint32_t cell = 0; cell < 8; ++cell) {
      values.steps[cell] = (inside >> cell & 1) != 0 ? -kBandSteps : kBandSteps;
    }
    return values;
  }
};

struct StoredField {
  const TableHeader* table;
  const Steps* distances;
  GridSpace space;
  double voxels_per_length;
  float voxel_size;
  float voxels_per_step;
};

class BlockTable {
 public:
  VOXHOOD_HD BlockTable(const TableHeader* header, const Steps* distances)
      : bricks_(header), distances_(distances) {}
  VOXHOOD_HD explicit BlockTable(const StoredField& field) : BlockTable(field.table, field.distances) {}

  [[nodiscard]] VOXHOOD_HD const BrickTable& bricks() const { return bricks_; }
  [[nodiscard]] VOXHOOD_HD const Steps* distances() const { return distances_; }

  /// The first index of any voxel's brick, or kNoIndex.
  [[nodiscard]] VOXHOOD_HD std::uint32_t block_of(Int3 voxel) const {
    if (!bricks_.is_in_bounds(voxel)) return kNoIndex;
    const IndexedBrick found = bricks_.indexed(BrickKey::of_voxel(voxel));
    return found.mask != 0 ? found.first_index : kNoIndex;
  }

  [[nodiscard]] VOXHOOD_HD std::int32_t stored(std::uint32_t index) const {
#ifdef __CUDA_ARCH__
    // The table should keep its place in the cache: it is a fifth of the size, and read more often.
    return __ldcs(distances_ + index);
#else
    return distances_[index];
#endif
  }

  /// The voxel's brick must be absent.
  [[nodiscard]] VOXHOOD_HD bool is_deep_inside(Int3 voxel) const {
    return bricks_.is_in_bounds(voxel) && bricks_.lies_in_full_cell(BrickKey::of_voxel(voxel));
  }

  [[nodiscard]] VOXHOOD_HD std::int32_t steps_at(Int3 voxel) const {
    const std::uint32_t block = block_of(voxel);
    if (block != kNoIndex) return stored(block + cell_index(voxel));
    return is_deep_inside(voxel) ? -kBandSteps : kBandSteps;
  }

 private:
  BrickTable bricks_;
  const Steps* distances_;
};

}  // namespace voxhood::detail
