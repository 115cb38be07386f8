// Another grid as a shape. Each cube of the queried grid becomes an oriented box in the other grid.
#pragma once

#include "voxhood/detail/collision/overlap.hpp"
#include "voxhood/detail/collision/tree_views.hpp"
#include "voxhood/placed_grid.hpp"

namespace voxhood::detail {

VOXHOOD_HD inline bool is_rigid(const Transform& transform) {
  const auto row = [&](int index) {
    return Vec::from([&](int column) { return transform.rows[index][column]; });
  };
  for (int a = 0; a < 3; ++a) {
    const Vec errors = Vec::from([&](int b) { return dot(row(a), row(b)) - (a == b ? 1 : 0); });
    if (!is_within(errors, 1e-4) || !is_within(Vec::all(transform.rows[a][3]), DBL_MAX)) return false;
  }
  return true;
}

/// Has only those members of a shape that overlap queries need.
class OtherGrid {
 public:
  VOXHOOD_HD OtherGrid(const GridSpace& space, const PlacedGrid& placed)
      : tree_(placed.grid, {}),
        scale_(space.voxel_size / placed.grid.space().voxel_size),
        is_rigid_(is_rigid(placed.transform)) {
    Vec origin{};
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double* const row = placed.transform.rows[axis];
      axes_[axis] = {{row[0], row[1], row[2]}};
      origin = origin + axes_[axis] * (Vec::of(space.origin)[axis] - row[3]);
    }
    origin_ = to_voxels(tree_.space(), {origin[0], origin[1], origin[2]});
  }

  [[nodiscard]] VOXHOOD_HD bool is_valid() const {
    return is_rigid_ && !tree_.is_empty() && is_within(origin_, kFarthest);
  }

  /// Wide enough for a transform that is not quite rigid.
  [[nodiscard]] VOXHOOD_HD Aabb bounds() const {
    const Vec away = tree_.bounds().center() - origin_;
    const double slack = 1e-3 * (largest(absolute(away)) + largest(tree_.bounds().half_size()));
    const Vec center = Vec::from([&, this](int axis) { return dot(axes_[axis], away) / scale_; });
    const Vec extent = Vec::from([&, this](int axis) {
      return (dot(absolute(axes_[axis]), tree_.bounds().half_size()) + slack) / scale_;
    });
    return {center - extent, center + extent};
  }

  [[nodiscard]] VOXHOOD_HD bool meets(const Aabb& box) const {
    return has_overlap(tree_, overlap_of(turned(box)));
  }

  [[nodiscard]] VOXHOOD_HD bool encloses(const Aabb& box) const {
    const TurnedBox shape = turned(box);
    const Aabb around = shape.bounds();
    return smallest(around.low - tree_.bounds().low) >= 0 &&
           smallest(tree_.bounds().high - around.high) >= 0 &&
           !has_overlap(EmptyVoxels{&tree_, surroundings_of(tree_)}, overlap_of(shape));
  }

 private:
  [[nodiscard]] VOXHOOD_HD TurnedBox turned(const Aabb& box) const {
    constexpr double kInset = 1e-6;
    const Vec center = box.center() * scale_;
    return {origin_ + axes_[0] * center[0] + axes_[1] * center[1] + axes_[2] * center[2],
            (box.half_size() - Vec::all(kInset)) * scale_,
            {axes_[0], axes_[1], axes_[2]}};
  }

  VoxelTree tree_;
  Vec axes_[3]{};  ///< The queried grid's axes and origin, in this one's voxel space.
  Vec origin_{};
  double scale_;
  bool is_rigid_;
};

VOXHOOD_HD inline OtherGrid in_voxels(const GridSpace& space, const PlacedGrid& placed) {
  return {space, placed};
}
VOXHOOD_HD inline bool meets(const OtherGrid& grid, const Aabb& box) { return grid.meets(box); }
VOXHOOD_HD inline bool encloses(const OtherGrid& grid, const Aabb& box) { return grid.encloses(box); }

template <class T>
concept ShapeOrGrid = Shape<T> || std::same_as<T, PlacedGrid>;

template <ShapeOrGrid Shape>
VOXHOOD_HD auto overlap_test(const VoxelTree& tree, const Shape& shape) {
  return overlap_of(in_voxels(tree.space(), shape));
}

template <class T>
concept Overlappable = ShapeOrGrid<T> || FloatShape<T>;

}  // namespace voxhood::detail
