// The steps of a draft that starts from a field.
#pragma once

#include <cstdint>

#include "field/operations/combined.hpp"
#include "field/operations/draft.hpp"

namespace voxhood::detail {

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

  VOXHOOD_HD void operator()(std::size_t index) const {
    EightDistances values = in_field(index);
    std::uint32_t in_band = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t cell = 0; cell < 8; ++cell) {
      Steps& steps = values.steps[cell];
      if (!is_in_band(steps)) continue;
      in_band |= 1U << cell;
      steps = rounded_steps((static_cast<float>(steps) * field.voxels_per_step - offset) * steps_per_voxel);
    }
    in_draft(index) = values;
    reinterpret_cast<std::uint8_t*>(known)[index] = static_cast<std::uint8_t>(in_band);
  }
};

/// Leaves only the outside voxels that touch an inside one as known. Those inside may be nearer to a buried
/// face. One step for each block.
struct KnowSurfaceStep : Draft {
  const std::uint64_t* inside;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return block_count(); }

  VOXHOOD_HD void operator()(std::size_t number) const {
    const Neighborhood& around = neighborhoods[number];
    const auto widened = [](int axis, auto cells_at) {
      const std::uint64_t own = cells_at(0);
      return own | cells_next_to(own, cells_at(-1), 2 * axis) | cells_next_to(own, cells_at(1), 2 * axis + 1);
    };
    const std::uint64_t near_inside = widened(2, [&](int z) {
      return widened(1, [&](int y) {
        return widened(0, [&](int x) { return cells_inside(inside, around.block_of_brick({x, y, z})); });
      });
    });
    known[number] = near_inside & ~inside[number];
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

}  // namespace voxhood::detail
