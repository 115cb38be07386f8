// A draft holds every brick that might lie in a result's band. Its known distances are seeded, and the others
// follow from them by Jacobi passes of the upwind scheme for |gradient| = 1 (Rouy and Tourin 1992), which is
// exact for planes.
#pragma once

#include <cmath>
#include <cstdint>

#include "edit/sources.hpp"
#include "field/neighborhood.hpp"
#include "field/operations/combined.hpp"
#include "voxhood/detail/collision/cube_walk.hpp"

namespace voxhood::detail {

/// The bricks within some voxels of a grid's surface, or of a field's band; see edit/sources.hpp.
struct NearSource {
  GridSource a;
  std::int32_t reach;
  bool is_field;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    // A wide reach takes coarser bricks, so that two on each side cover it.
    while (reach > 8 << 2 * key.level) key = key.parent();
    if (key.is_root()) return {kAllCells, false};
    const std::int32_t side = 4 << 2 * key.level;
    const Ints corner = Ints::of(key.voxel(0));
    const VoxelRange near{corner - Ints::all(reach), corner + Ints::all(side - 1 + reach), false};

    // The bricks around are cells of up to eight parents.
    const auto parent_at = [&](const Int3& voxel) {
      return Ints::from(
          [&](int axis) { return (Ints::of(voxel)[axis] + kCoordinateLimit) >> (2 * key.level + 4); });
    };
    const Ints first = parent_at(near.low);
    const Ints further = parent_at(near.high) - first;
    const auto crossed = static_cast<std::uint32_t>(further.x | further.y << 1 | further.z << 2);
    bool is_empty = true;
    bool is_full = true;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t which = 0; which < 8 && (is_empty || is_full); ++which) {
      if ((which & ~crossed) != 0) continue;
      const BrickKey parent = brick_moved({0, 0, 0, key.level + 1}, first + corner_offset(which));
      const Node node = a.look(parent);
      const std::uint64_t cells = parent.is_in_range() ? near.cells_of(parent) : kAllCells;
      is_empty = is_empty && (node.cells & cells) == 0;
      is_full = is_full && (node.is_full || ((node.cells & cells) == cells && are_full(parent, cells)));
    }
    return {is_empty ? 0 : kAllCells, is_full};
  }

 private:
  /// The cells must be set.
  [[nodiscard]] VOXHOOD_HD bool are_full(BrickKey parent, std::uint64_t cells) const {
    const BrickTable table(a.header);
    for (; cells != 0; cells &= cells - 1) {
      const std::uint64_t own = table.mask_of(parent.child(lowest_bit(cells)).order());
      if (own != 0 && (is_field || parent.level > 1 || own != kAllCells)) return false;
    }
    return true;
  }
};

struct Draft : BlockStep {
  Steps* distances;
  std::uint64_t* known;  ///< For each block, the voxels that the passes leave alone.
  float steps_per_voxel;
};

/// The base of steps for eight voxels of a draft, and the same voxels of a field.
struct BesideFieldStep : Draft {
  Operand field;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels / 8; }

  [[nodiscard]] VOXHOOD_HD EightDistances& in_draft(std::size_t index) const {
    return reinterpret_cast<EightDistances*>(distances)[index];
  }

  [[nodiscard]] VOXHOOD_HD EightDistances in_field(std::size_t index) const {
    const std::uint32_t block = field.block(neighborhoods[index / 8].key());
    if (is_stored(block)) return reinterpret_cast<const EightDistances*>(field.distances + block)[index % 8];
    return EightDistances::beyond_band(block == kInsideBlock ? ~0U : 0);
  }
};

/// Takes a field's distances, less an offset.
struct SeedFromFieldStep : BesideFieldStep {
  float offset;  ///< In voxels.
  bool trusts_inside;

  VOXHOOD_HD void operator()(std::size_t index) const {
    EightDistances values = in_field(index);
    std::uint32_t trusted = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t cell = 0; cell < 8; ++cell) {
      Steps& steps = values.steps[cell];
      if (!is_in_band(steps)) continue;
      if (trusts_inside || steps >= 0) trusted |= 1U << cell;
      steps = rounded_steps((static_cast<float>(steps) * field.voxels_per_step - offset) * steps_per_voxel);
    }
    in_draft(index) = values;
    reinterpret_cast<std::uint8_t*>(known)[index] = static_cast<std::uint8_t>(trusted);
  }
};

/// One pass, with a step for each row of four voxels.
struct RelaxStep : Draft {
  Steps* relaxed;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels / 4; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Neighborhood& around = neighborhoods[index / 16];
    const auto first_cell = static_cast<std::uint32_t>(index % 16 * 4);
    const std::uint32_t are_known = cells_from(known[index / 16], first_cell) & 15;
    const Row own = reinterpret_cast<const Row*>(distances)[index];
    Row result = own;
    if (are_known != 15) {
      const Ints at = cell_offset(first_cell);
      const std::int32_t line[6] = {around.steps_at(distances, at - step_along(0)),
                                    own.steps[0],
                                    own.steps[1],
                                    own.steps[2],
                                    own.steps[3],
                                    around.steps_at(distances, at + step_along(0) * 4)};
      const Row beside[4] = {row_at(around, at - step_along(1)), row_at(around, at + step_along(1)),
                             row_at(around, at - step_along(2)), row_at(around, at + step_along(2))};
      VOXHOOD_UNROLL
      for (std::uint32_t x = 0; x < 4; ++x) {
        const std::int32_t sign = own.steps[x] < 0 ? -1 : 1;
        const std::int32_t least = sign < 0 ? 1 : 0;
        const Ints nearest{smaller(sign * line[x], sign * line[x + 2]),
                           smaller(sign * beside[0].steps[x], sign * beside[1].steps[x]),
                           smaller(sign * beside[2].steps[x], sign * beside[3].steps[x])};
        if ((are_known >> x & 1) != 0) continue;
        result.steps[x] = static_cast<Steps>(sign * larger(least, upwind_solution(nearest)));
      }
    }
    reinterpret_cast<Row*>(relaxed)[index] = result;
  }

 private:
  struct alignas(8) Row {
    Steps steps[4];
  };

  [[nodiscard]] VOXHOOD_HD Row row_at(const Neighborhood& around, const Ints& voxel) const {
    const std::uint32_t block = around.block_of(voxel);
    if (is_stored(block)) return *reinterpret_cast<const Row*>(distances + block + cell_index(voxel));
    const auto beyond = static_cast<Steps>(steps_beyond(block));
    return {{beyond, beyond, beyond, beyond}};
  }

  /// From the nearer neighbour's distance along each axis.
  [[nodiscard]] VOXHOOD_HD std::int32_t upwind_solution(const Ints& nearest) const {
    const std::int32_t low = smaller(nearest.x, smaller(nearest.y, nearest.z));
    if (low >= kBandSteps) return kBandSteps;
    const std::int32_t high = larger(nearest.x, larger(nearest.y, nearest.z));
    const auto second = static_cast<float>(nearest.x + nearest.y + nearest.z - high - 2 * low);
    const auto third = static_cast<float>(high - low);
    const float squared = steps_per_voxel * steps_per_voxel;
    float rise = steps_per_voxel;
    if (rise > second) rise = (second + std::sqrt(2 * squared - second * second)) / 2;
    if (rise > third) {
      const float spread = second * second + third * third + (third - second) * (third - second);
      rise = (second + third + std::sqrt(larger(3 * squared - spread, 0.0F))) / 3;
    }
    return smaller(low + static_cast<std::int32_t>(std::floor(rise + 0.5F)), kBandSteps);
  }
};

/// The passes are less accurate than a field's own distances, so they count only where they are clearly
/// longer.
struct KeepAccurateStep : BesideFieldStep {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const EightDistances before = in_field(index);
    EightDistances values = in_draft(index);
    VOXHOOD_UNROLL
    for (std::uint32_t cell = 0; cell < 8; ++cell) {
      const std::int32_t given = before.steps[cell];
      const float old = static_cast<float>(magnitude(given)) * field.voxels_per_step * steps_per_voxel;
      const auto relaxed = static_cast<float>(magnitude<std::int32_t>(values.steps[cell]));
      const float eased = is_in_band(given) ? smaller(relaxed, 2 * relaxed - old - steps_per_voxel) : relaxed;
      values.steps[cell] = rounded_steps(given < 0 ? -larger(old, eased) : larger(old, eased));
    }
    in_draft(index) = values;
  }
};

/// Gives each voxel of a result the channels of the source's voxel that lies down its gradient. One step for
/// each index.
struct TraceChannelsStep {
  const TableHeader* header;
  const Steps* distances;
  ChannelArrays channels;
  float steps_per_voxel;
  const TableHeader* source;
  ChannelArrays source_channels;
  float source_distance;  ///< The result's distance at which the source's voxels lie, in voxels.

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto own = static_cast<std::uint32_t>(index);
    VoxelChannels::at(source_channels, is_in_band(distances[own]) ? index_in_source(own) : kNoIndex)
        .put(channels, own);
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t index_in_source(std::uint32_t own) const {
    const BlockTable table(header, distances);
    const Ints voxel = Ints::of(table.bricks().voxel_with(own));
    const std::int32_t here = distances[own];
    // Differences towards the surface are not clamped, and do not cancel on a ridge.
    const Floats gradient = Floats::from([&](int axis) {
      const std::int32_t below = table.steps_at(voxel - step_along(axis));
      const std::int32_t above = table.steps_at(voxel + step_along(axis));
      return static_cast<float>((below < above) == (here >= 0) ? here - below : above - here);
    });
    const Floats way = gradient.unit() * (source_distance - static_cast<float>(here) / steps_per_voxel);
    const Ints landing =
        Ints::from([&](int axis) { return static_cast<std::int32_t>(std::floor(way[axis] + 0.5F)); });

    const BrickTable voxels(source);
    std::uint32_t found = voxels.index_of(voxel + landing);
    if (found != kNoIndex) return found;
    float nearest = HUGE_VALF;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t number = 0; number < Neighborhood::kBricks; ++number) {
      const Ints other = landing + Neighborhood::brick_offset(number);
      const float miss = (Floats::of(other) - way).length();
      const std::uint32_t index = miss < nearest ? voxels.index_of(voxel + other) : kNoIndex;
      if (index == kNoIndex) continue;
      found = index;
      nearest = miss;
    }
    return found;
  }
};

}  // namespace voxhood::detail
