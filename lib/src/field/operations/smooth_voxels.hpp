// Seeds a draft from a grid. The voxels are blurred with a binomial kernel of 9x9x9, which is close to a
// Gaussian with a variance of 2. Near a flat surface, the blurred share of set voxels then gives the
// distance.
//
// Blurring would erase a thin wall. Its blurred slope is far gentler than a half-space's, and where that
// shows, the surface stays on the voxels' faces.
#pragma once

#include <cmath>
#include <cstdint>

#include "field/operations/draft.hpp"
#include "voxhood/detail/field/sampler.hpp"

namespace voxhood::detail {

/// One step for each block.
struct SeedFromGridStep : Draft {
  static constexpr std::uint32_t kResidentBlocks = 0;

  GridSource grid;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return block_count(); }

  VOXHOOD_HD void operator()(std::size_t number) const {
    const BrickKey key = neighborhoods[number].key();
    const std::uint64_t set = grid.look(key).cells;
    std::uint64_t at_surface = 0;
    VOXHOOD_NO_UNROLL
    for (int face = 0; face < kFaces; ++face) {
      at_surface |= set ^ cells_next_to(set, grid.look(brick_beyond(key, face)).cells, face);
    }
    Steps* const block = distances + number * kBlockSize;
    write_signs(set, block);
    known[number] = at_surface;
    if (at_surface == 0) return;

    Rows rows{};
    read_rows(key, rows);
    VOXHOOD_NO_UNROLL
    for (std::int32_t x = 0; x < 4; ++x) {
      const std::uint64_t in_slice = at_surface & cells_between<0>(x, x);
      if (in_slice == 0) continue;
      Blur planes[12][4];
      blur_planes(rows, x, planes);
      for_each_cell(in_slice, [&](std::uint32_t cell) {
        block[cell] = rounded_steps(
            distance_from(blurred_at(planes, cell_offset(cell)), has_cell(set, cell)) * steps_per_voxel);
      });
    }
  }

 private:
  /// The 12x12x12 voxels around a brick: [z][y], with a bit for each x.
  using Rows = std::uint16_t[12][12];

  VOXHOOD_HD static void write_signs(std::uint64_t set, Steps* block) {
    for (std::uint32_t first = 0; first < kBlockSize; first += 8) {
      *reinterpret_cast<EightDistances*>(block + first) = EightDistances::beyond_band(cells_from(set, first));
    }
  }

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

  /// A weighted sum of voxels, and its moments about the kernel's middle.
  struct Blur {
    std::int32_t sum;
    std::int32_t along_x;
    std::int32_t along_y;
  };

  /// Blurs along x and y, for one x of the brick: [z][the brick's y].
  VOXHOOD_HD static void blur_planes(const Rows& rows, std::int32_t x, Blur (&planes)[12][4]) {
    VOXHOOD_NO_UNROLL
    for (std::int32_t z = 0; z < 12; ++z) {
      Blur lines[12] = {};
      VOXHOOD_UNROLL
      for (std::int32_t y = 0; y < 12; ++y) {
        const std::int32_t row = rows[z][y] >> x;
        VOXHOOD_UNROLL
        for (std::int32_t tap = 0; tap < 9; ++tap) {
          lines[y].sum += (row >> tap & 1) * weight(tap);
          lines[y].along_x += (row >> tap & 1) * weight(tap) * (tap - 4);
        }
      }
      VOXHOOD_UNROLL
      for (std::int32_t y = 0; y < 4; ++y) {
        Blur plane{};
        VOXHOOD_UNROLL
        for (std::int32_t tap = 0; tap < 9; ++tap) {
          const Blur& line = lines[y + tap];
          plane = {plane.sum + line.sum * weight(tap), plane.along_x + line.along_x * weight(tap),
                   plane.along_y + line.sum * weight(tap) * (tap - 4)};
        }
        planes[z][y] = plane;
      }
    }
  }

  /// The share of set voxels, and its gradient.
  VOXHOOD_HD static Slope blurred_at(const Blur (&planes)[12][4], const Ints& voxel) {
    std::int32_t total = 0;
    Ints moments{};
    VOXHOOD_UNROLL
    for (std::int32_t tap = 0; tap < 9; ++tap) {
      const Blur& plane = planes[voxel.z + tap][voxel.y];
      total += plane.sum * weight(tap);
      moments = moments + Ints{plane.along_x, plane.along_y, plane.sum * (tap - 4)} * weight(tap);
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
