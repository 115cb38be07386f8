#pragma once

#include <cstdint>
#include <type_traits>

#include "voxhood/detail/float_space.hpp"
#include "voxhood/detail/table/brick_table.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood {

/// A trivially copyable handle to one layer of a grid, used as a GridView is: in a kernel for a CUDA grid,
/// and on the host for a CPU grid. With a const T it only reads. It sees every later rebuild and edit, and is
/// valid until its grid grows, is assigned to or is destroyed, or the layer is removed.
template <class T>
class LayerView {
 public:
  using Value = std::remove_const_t<T>;

  /// A view that writes converts to one that reads.
  template <class Writable>
    requires(std::is_same_v<const Writable, T> && !std::is_const_v<Writable>)
  VOXHOOD_HD LayerView(const LayerView<Writable>& other)
      : header_(other.header_), space_(other.space_), elements_(other.elements_), fill_(other.fill_) {}

  /// A voxel's element; null if the voxel is not set or lies deep in a solid.
  [[nodiscard]] VOXHOOD_HD T* find_voxel(Int3 voxel) const {
    const std::uint32_t index = detail::BrickTable(header_).index_of(voxel);
    return index == kNoIndex ? nullptr : elements_ + index;
  }

  /// The same for the voxel that holds a world point, as GridView::contains_point takes it.
  template <class Point = Double3>
  [[nodiscard]] VOXHOOD_HD T* find_point(Point point) const {
    return find_voxel(space_.voxel_at(point));
  }

  /// A voxel's value, or the fill value if it has no element.
  [[nodiscard]] VOXHOOD_HD Value at_voxel(Int3 voxel) const {
    const T* const element = find_voxel(voxel);
    return element != nullptr ? *element : fill_;
  }

  template <class Point = Double3>
  [[nodiscard]] VOXHOOD_HD Value at_point(Point point) const {
    return at_voxel(space_.voxel_at(point));
  }

  /// The element at an index below size(), such as Hit::index.
  [[nodiscard]] VOXHOOD_HD T& operator[](std::uint32_t index) const { return elements_[index]; }

  /// As GridView::index_count. It reads the grid's memory, so for a CUDA grid, call it in a kernel.
  [[nodiscard]] VOXHOOD_HD std::uint32_t size() const { return header_->indexed_voxels; }

  [[nodiscard]] VOXHOOD_HD T* data() const { return elements_; }
  [[nodiscard]] VOXHOOD_HD const Value& fill_value() const { return fill_; }

 private:
  friend class Grid;
  friend class LayerView<const Value>;

  LayerView(const detail::TableHeader* header, const GridSpace& space, T* elements, const Value& fill)
      : header_(header), space_(space), elements_(elements), fill_(fill) {}

  const detail::TableHeader* header_;
  detail::FloatSpace space_;
  T* elements_;
  Value fill_;
};

}  // namespace voxhood
