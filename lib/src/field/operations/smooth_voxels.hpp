// Seeds a draft from a grid. The voxels are blurred with a binomial kernel of 9x9x9, which is close to a
// Gaussian with a variance of 2. Near a flat surface, the blurred share of set voxels then gives the
// distance.
//
// Blurring would erase a thin wall. Its blurred slope is far gentler than a half-space's, and where that
// shows, the surface stays on the voxels' faces.
#pragma once

#include <cmath>
#include <cstdint>

#include "field/operations/draft_steps.hpp"

namespace voxhood::detail {

/// One step for each block.
struct SeedFromGridStep : Draft {
  static constexpr std::uint32_t kResidentBlocks = 0;

  GridSource grid;

  VOXHOOD_HD void operator()(std::size_t number) const {
    const BrickKey key = neighborhoods[number].key();
    const std::uint64_t set = grid.look(key).cells;
    std::uint64_t at_surface = 0;
    VOXHOOD_NO_UNROLL
    for (int face = 0; face < kFaces; ++face) {
      at_surface |= set ^ cells_next_to(set, grid.look(brick_beyond(key, face)).cells, face);
    }
    Steps* const block = distances + number * kBlockSize;
    for (std::uint32_t cell = 0; cell < kBlockSize; ++cell)
      block[cell] = has_cell(set, cell) ? -kBandSteps : kBandSteps;
    known[number] = at_surface;
    if (at_surface == 0) return;

    Rows rows{};
    read_rows(key, rows);
    for_each_cell(at_surface, [&](std::uint32_t cell) {
      block[cell] = rounded_steps(distance_from(blurred_at(rows, cell_offset(cell)), has_cell(set, cell)) *
                                  steps_per_voxel);
    });
  }

 private:
  /// The 12x12x12 voxels around a brick: [z][y], with a bit for each x.
  using Rows = std::uint16_t[12][12];

  VOXHOOD_HD void read_rows(BrickKey key, Rows& rows) const {
    VOXHOOD_NO_UNROLL
    for (std::uint32_t number = 0; number < Neighborhood::kBricks; ++number) {
      const Ints brick = Neighborhood::brick_offset(number);
      const std::uint64_t cells = grid.look(brick_moved(key, brick)).cells;
      for (std::uint32_t cell = 0; cell < kBlockSize && cells != 0; cell += 4) {
        const Ints at = (brick + Ints::all(1)) * 4 + cell_offset(cell);
        rows[at.z][at.y] |= static_cast<std::uint16_t>((cells_from(cells, cell) & 15) << at.x);
      }
    }
  }

  VOXHOOD_HD static constexpr std::int32_t weight(std::int32_t tap) {
    return static_cast<std::int32_t>(0x46381c0801ULL >> 8 * (4 - magnitude(tap - 4)) & 0xff);  // 1 8 28 56 70
  }

  /// The share of set voxels, and its gradient.
  VOXHOOD_HD static Slope blurred_at(const Rows& rows, const Ints& voxel) {
    std::int32_t total = 0;
    Ints moments{};
    for (std::int32_t z = 0; z < 9; ++z) {
      for (std::int32_t y = 0; y < 9; ++y) {
        const std::int32_t row = rows[voxel.z + z][voxel.y + y] >> voxel.x & 0x1ff;
        std::int32_t sum = row == 0x1ff ? 256 : 0;
        std::int32_t moment = 0;
        if (row != 0 && row != 0x1ff) {
          VOXHOOD_UNROLL
          for (std::int32_t x = 0; x < 9; ++x) {
            sum += (row >> x & 1) * weight(x);
            moment += (row >> x & 1) * weight(x) * (x - 4);
          }
        }
        total += sum * weight(y) * weight(z);
        moments = moments + Ints{moment, sum * (y - 4), sum * (z - 4)} * (weight(y) * weight(z));
      }
    }
    constexpr float kPerWeight = 1.0F / (1 << 24);
    constexpr float kVariance = 2;
    return {static_cast<float>(total) * kPerWeight, Floats::of(moments) * (kPerWeight / kVariance)};
  }

  /// In voxels, for one at the surface.
  VOXHOOD_HD static float distance_from(const Slope& blurred, bool is_set) {
    // These are the first terms of the inverse of the normal distribution, and of its density.
    const float surplus = is_set ? blurred.value - 0.5F : 0.5F - blurred.value;
    const float smooth = smaller(larger(3.6F * surplus * (1 + 1.05F * surplus * surplus), 0.01F), 1.0F);
    const float flatness = blurred.gradient.length() / (0.276F * (1 - 0.22F * smooth * smooth));
    const float trust = smaller(larger((flatness - 0.55F) / 0.25F, 0.0F), 1.0F);
    const float size = trust * smooth + (1 - trust) * 0.5F;
    return is_set ? -size : size;
  }
};

}  // namespace voxhood::detail
