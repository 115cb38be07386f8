#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/layers/list_view.hpp"
#include "voxhood/detail/table/brick_table.hpp"
#include "voxhood/detail/visit.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood {

/// A trivially copyable handle to a NeighborSearch, used as a GridView is. It is valid until the search grows
/// or is destroyed.
class NeighborView {
 public:
  /// Calls visit(std::uint32_t number, double squared_distance) for each point whose distance from `position`
  /// is at most the radius. Points are numbered from 0, and come in the same order on every run. `visit` may
  /// return false to stop.
  template <class Visit>
  VOXHOOD_HD void for_each_neighbor(Double3 position, Visit visit) const {
    const detail::BrickTable table(header_);
    Int3 low;
    Int3 high;
    if (table.slot_count() == 0 || !find_range(position.x, space_.origin.x, low.x, high.x) ||
        !find_range(position.y, space_.origin.y, low.y, high.y) ||
        !find_range(position.z, space_.origin.z, low.z, high.z)) {
      return;
    }
    bool goes_on = true;
    for (std::int32_t z = low.z & ~3; z <= high.z; z += 4) {
      for (std::int32_t y = low.y & ~3; y <= high.y; y += 4) {
        for (std::int32_t x = low.x & ~3; x <= high.x; x += 4) {
          const std::uint64_t nearby = detail::cells_between<0>(low.x - x, high.x - x) &
                                       detail::cells_between<1>(low.y - y, high.y - y) &
                                       detail::cells_between<2>(low.z - z, high.z - z);
          table.indexed(detail::BrickKey::of_voxel({x, y, z}))
              .for_each_index(nearby, [&](std::uint32_t index) {
                goes_on = goes_on && visit_voxel(index, position, visit);
              });
          if (!goes_on) return;
        }
      }
    }
  }

 private:
  friend class NeighborSearch;

  NeighborView(const detail::TableHeader* header, const GridSpace& space, detail::ListView lists,
               const Double3* positions)
      : header_(header), space_(space), lists_(lists), positions_(positions) {}

  /// Finds the range of voxels along one axis that can hold a neighbour; false if it is empty. It rounds as
  /// GridSpace::voxel_at does, with a margin for distances that round down to the radius.
  VOXHOOD_HD bool find_range(double coordinate, double origin, std::int32_t& low, std::int32_t& high) const {
    const auto cell_at = [&](double radii) {
      return std::floor((std::fma(space_.voxel_size, radii, coordinate) - origin) / space_.voxel_size);
    };
    const double first = cell_at(-1 - 0x1p-48);
    const double last = cell_at(1 + 0x1p-48);
    const bool is_in_range = last >= -kCoordinateLimit && first < kCoordinateLimit;
    if (!is_in_range) return false;
    low = static_cast<std::int32_t>(detail::larger<double>(first, -kCoordinateLimit));
    high = static_cast<std::int32_t>(detail::smaller<double>(last, kCoordinateLimit - 1));
    return true;
  }

  template <class Visit>
  VOXHOOD_HD bool visit_voxel(std::uint32_t index, const Double3& position, Visit& visit) const {
    const std::uint32_t end = lists_.end(index);
    for (std::uint32_t next = lists_.begin(index); next < end; ++next) {
      const double x = positions_[next].x - position.x;
      const double y = positions_[next].y - position.y;
      const double z = positions_[next].z - position.z;
      const double squared = std::fma(x, x, std::fma(y, y, z * z));
      if (squared <= space_.voxel_size * space_.voxel_size &&
          !detail::goes_on_after(visit, lists_.ids[next], squared)) {
        return false;
      }
    }
    return true;
  }

  const detail::TableHeader* header_;
  GridSpace space_;           ///< A voxel's side is the radius.
  detail::ListView lists_;    ///< The numbers of each voxel's points.
  const Double3* positions_;  ///< In the order of the lists' ids.
};

}  // namespace voxhood
