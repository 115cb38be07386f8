// A draft holds every brick that might lie in a result's band. Its known distances are seeded, and the others
// follow from them by Jacobi passes of the upwind scheme for |gradient| = 1 (Rouy and Tourin 1992), which is
// exact for planes.
#pragma once

#include <cmath>
#include <cstdint>

#include "edit/sources.hpp"
#include "field/neighborhood.hpp"
#include "field/operations/combined.hpp"

namespace voxhood::detail {

/// The bricks within some voxels of a grid's surface, or of a field's band; see edit/sources.hpp.
struct NearSource {
  GridSource a;
  std::int32_t reach;
  bool is_field;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    // A wide reach takes coarser bricks, so that two on each side cover it.
    while (reach > 8 << 2 * key.level) key = key.parent();
    const std::int32_t radius = divide_up(reach, 4 << 2 * key.level);
    const Contents own = contents_of(key);
    bool is_uniform = own != Contents::mixed;
    for (std::int32_t z = -radius; z <= radius && is_uniform; ++z) {
      for (std::int32_t y = -radius; y <= radius && is_uniform; ++y) {
        for (std::int32_t x = -radius; x <= radius && is_uniform; ++x) {
          is_uniform = contents_of(brick_moved(key, {x, y, z})) == own;
        }
      }
    }
    return {is_uniform && own == Contents::empty ? 0 : kAllCells, is_uniform && own == Contents::full};
  }

 private:
  enum class Contents : std::uint8_t { empty, mixed, full };

  [[nodiscard]] VOXHOOD_HD Contents contents_of(BrickKey key) const {
    const Node node = a.look(key);
    if (node.is_full || (!is_field && key.level == 0 && node.cells == kAllCells)) return Contents::full;
    return node.cells == 0 ? Contents::empty : Contents::mixed;
  }
};

struct Draft : BlockStep {
  Steps* distances;
  std::uint64_t* known;  ///< For each block, the voxels that the passes leave alone.
  float steps_per_voxel;
};

/// Takes a field's distances, less an offset. One step for each block.
struct SeedFromFieldStep : Draft {
  Operand field;
  float offset;  ///< In voxels.
  bool trusts_inside;

  VOXHOOD_HD void operator()(std::size_t number) const {
    const std::uint32_t block = field.block(neighborhoods[number].key());
    std::uint64_t trusted = 0;
    for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
      const std::int32_t steps = is_stored(block) ? field.distances[block + cell] : steps_beyond(block);
      if (is_in_band(steps) && (trusts_inside || steps >= 0)) trusted |= std::uint64_t{1} << cell;
      distances[number * kBlockSize + cell] = rounded_steps(
          is_in_band(steps) ? (static_cast<float>(steps) * field.voxels_per_step - offset) * steps_per_voxel
                            : static_cast<float>(steps));
    }
    known[number] = trusted;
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

/// The passes are less accurate than a field's own distances, so they count only where they differ clearly.
/// One step for each block.
struct KeepAccurateStep : Draft {
  Operand field;

  VOXHOOD_HD void operator()(std::size_t number) const {
    const std::uint32_t block = field.block(neighborhoods[number].key());
    if (!is_stored(block)) return;
    for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
      Steps& own = distances[number * kBlockSize + cell];
      const std::int32_t before = field.distances[block + cell];
      const float old = static_cast<float>(magnitude(before)) * field.voxels_per_step * steps_per_voxel;
      const auto relaxed = static_cast<float>(magnitude<std::int32_t>(own));
      const float eased =
          is_in_band(before) ? smaller(relaxed, 2 * relaxed - old - steps_per_voxel) : relaxed;
      own = rounded_steps(before < 0 ? -larger(old, eased) : larger(old, eased));
    }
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
