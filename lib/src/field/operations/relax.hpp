// A draft's unknown distances follow from their neighbours, by Jacobi passes of the upwind scheme for
// |gradient| = 1 (Rouy and Tourin 1992). It is exact for planes.
#pragma once

#include <cmath>
#include <cstdint>

#include "field/operations/draft.hpp"

namespace voxhood::detail {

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
      const std::int32_t line[6] = {around.steps_at(distances, at - unit_along(0)),
                                    own.steps[0],
                                    own.steps[1],
                                    own.steps[2],
                                    own.steps[3],
                                    around.steps_at(distances, at + unit_along(0) * 4)};
      const Row beside[4] = {row_at(around, at - unit_along(1)), row_at(around, at + unit_along(1)),
                             row_at(around, at - unit_along(2)), row_at(around, at + unit_along(2))};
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

}  // namespace voxhood::detail
