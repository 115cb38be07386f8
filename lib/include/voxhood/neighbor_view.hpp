#pragma once

#include <cstdint>

#include "voxhood/attributes.hpp"
#include "voxhood/detail/neighbors/neighbor_walk.hpp"
#include "voxhood/detail/visit.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood {

/// A point within the radius of a query.
struct Neighbor {
  std::uint32_t number;  ///< Its place in the array that the search was built from.
  std::uint32_t rank;    ///< Its place in the search's sorted order.

  /// From the query to the point, in world units; the shortest way in a periodic space. Between two of the
  /// search's points, each one's offset is exactly minus the other's.
  Float3 offset;

  /// Of the offset. Rounding may put it slightly above the squared radius.
  float squared_distance;
};

/// A trivially copyable handle to a NeighborSearch, used as a GridView is. It is valid until the search grows
/// or is destroyed.
///
/// A neighbour is a point of the query's group whose distance, computed in doubles, is at most the radius.
/// Neighbours come in the same order on every run and on both back ends. `visit` may return false to stop.
class NeighborView {
 public:
  /// How many points the last build had.
  [[nodiscard]] VOXHOOD_HD std::uint32_t size() const {
    return detail::load_constant(&search_.header->count);
  }

  /// The number of the point that has this rank, which must be below size().
  [[nodiscard]] VOXHOOD_HD std::uint32_t number_at(std::uint32_t rank) const {
    return search_.number_at(rank);
  }

  /// Calls visit(Neighbor) for each neighbour of the point that has this rank, itself included. Give
  /// consecutive ranks to consecutive threads, so that they read the same points.
  template <class Visit>
  VOXHOOD_HD void for_each_near_rank(std::uint32_t rank, Visit visit) const {
    const detail::SearchHeader header = detail::load_constant(search_.header);
    visit_all({search_, header, search_.center_of_rank(rank, header)}, visit);
  }

  /// Calls visit(Neighbor) for each neighbour of a position. Without groups, all points are in group 0. A
  /// Point is a Double3, or any vector that converts to one. One of floats is handled without doubles.
  template <class Visit, class Point = Double3>
  VOXHOOD_HD void for_each_near_position(Point position, std::uint32_t group, Visit visit) const {
    visit_all(walk_around(position, group), visit);
  }

  /// Calls visit(std::uint32_t number, double squared_distance) for each neighbour of a position, in group 0.
  template <class Visit>
  VOXHOOD_HD void for_each_neighbor(Double3 position, Visit visit) const {
    const detail::NeighborWalk walk = walk_around(position, 0);
    walk.for_each_rank([&, this](std::uint32_t rank, detail::PeriodicImage image) {
      return detail::goes_on_after(visit, search_.number_at(rank),
                                   detail::squared_length(walk.exact_offset(rank, image)));
    });
  }

  friend const detail::SortedPoints& sorted_points_of(const NeighborView& view) { return view.search_; }

 private:
  friend class NeighborSearch;

  explicit NeighborView(const detail::SortedPoints& search) : search_(search) {}

  template <class Point>
  [[nodiscard]] VOXHOOD_HD detail::NeighborWalk walk_around(const Point& position,
                                                            std::uint32_t group) const {
    const detail::SearchHeader header = detail::load_constant(search_.header);
    return {search_, header, search_.center_at(position, group, header)};
  }

  template <class Visit>
  VOXHOOD_HD void visit_all(const detail::NeighborWalk& walk, Visit& visit) const {
    walk.for_each_rank([&, this](std::uint32_t rank, detail::PeriodicImage image) {
      const Float3 offset = walk.offset(rank, image);
      return detail::goes_on_after(visit,
                                   Neighbor{number_at(rank), rank, offset, detail::squared_length(offset)});
    });
  }

  detail::SortedPoints search_;
};

}  // namespace voxhood
