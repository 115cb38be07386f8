#pragma once

#include <cstdint>

#include "voxhood/attributes.hpp"
#include "voxhood/detail/float_space.hpp"
#include "voxhood/detail/table/brick_table.hpp"
#include "voxhood/detail/table/sharers.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood {
namespace detail {
class FloatTree;
class VoxelTree;
}  // namespace detail

/// A trivially copyable handle for single queries: in a kernel for a CUDA grid, and on the host for a CPU
/// grid. It sees every later rebuild, but must not be used during one. It is valid until its grid grows, is
/// assigned to or is destroyed.
class GridView {
 public:
  /// Any coordinates are allowed.
  [[nodiscard]] VOXHOOD_HD bool contains_voxel(Int3 voxel) const {
    return detail::BrickTable(header_).contains(voxel);
  }

  /// Whether the voxel that holds a world point is set. False if the point is not finite. A Point is a
  /// Double3, or any vector that converts to one. For floats, a GPU takes doubles only beside a boundary.
  template <class Point = Double3>
  [[nodiscard]] VOXHOOD_HD bool contains_point(Point point) const {
    return contains_voxel(space_.voxel_at(point));
  }

  /// A voxel's position in the attribute arrays, below index_count(). Returns kNoIndex if the voxel is not
  /// set, if it lies deep in a solid, or if the grid keeps no index.
  [[nodiscard]] VOXHOOD_HD std::uint32_t index_of_voxel(Int3 voxel) const {
    return detail::BrickTable(header_).index_of(voxel);
  }

  template <class Point = Double3>
  [[nodiscard]] VOXHOOD_HD std::uint32_t index_of_point(Point point) const {
    return index_of_voxel(space_.voxel_at(point));
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t index_count() const { return header_->indexed_voxels; }
  [[nodiscard]] VOXHOOD_HD const AttributeArrays& attributes() const { return attributes_; }

  [[nodiscard]] VOXHOOD_HD std::uint64_t voxel_count() const { return header_->voxels; }
  [[nodiscard]] VOXHOOD_HD const GridSpace& space() const { return space_.exact(); }

 private:
  friend class Grid;
  friend class detail::FloatTree;
  friend class detail::VoxelTree;

  GridView(const detail::TableHeader* header, const GridSpace& space, const AttributeArrays& attributes,
           const detail::Sharers* sharers)
      : header_(header), space_(space), attributes_(attributes), sharers_(sharers) {}

  const detail::TableHeader* header_;
  detail::FloatSpace space_;
  AttributeArrays attributes_;
  const detail::Sharers* sharers_;
};

}  // namespace voxhood
