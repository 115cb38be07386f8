// Borrowed input arrays, in host or device memory. Each converts from a contiguous container, such as
// std::vector<glm::vec3> or Buffer<Int3>, or takes a pointer, a count and a stride in bytes.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>

#include "voxhood/attributes.hpp"
#include "voxhood/detail/exec/strided_array.hpp"
#include "voxhood/layer_info.hpp"
#include "voxhood/material.hpp"
#include "voxhood/vector.hpp"

namespace voxhood {
namespace detail {

template <class Range>
using ElementOf = std::ranges::range_value_t<Range>;

template <class T>
concept Index =
    std::same_as<T, std::uint16_t> || std::same_as<T, std::uint32_t> || std::same_as<T, std::int32_t>;

class SpanBase {
 public:
  [[nodiscard]] std::size_t size() const { return array_.count; }

  friend const StridedArray& array_of(const SpanBase& span) { return span.array_; }

 protected:
  SpanBase() = default;
  explicit SpanBase(const StridedArray& array) : array_(array) {}

 private:
  StridedArray array_;
};

}  // namespace detail

/// Positions: three consecutive floats or doubles each.
class PointSpan : public detail::SpanBase {
 public:
  PointSpan() = default;

  PointSpan(const float* first_x, std::size_t count, std::size_t stride = 3 * sizeof(float))
      : SpanBase(detail::checked_array(first_x, count, stride, sizeof(float), 3)) {}

  PointSpan(const double* first_x, std::size_t count, std::size_t stride = 3 * sizeof(double))
      : SpanBase(detail::checked_array(first_x, count, stride, sizeof(double), 3)) {}

  template <detail::Array Range, class Point = detail::ElementOf<Range>>
    requires detail::XyzOf<Point, float> || detail::XyzOf<Point, double>
  PointSpan(const Range& points)
      : PointSpan(detail::first_x(points), std::ranges::size(points), sizeof(Point)) {}
};

/// Voxel coordinates: three consecutive 32-bit integers each.
class VoxelSpan : public detail::SpanBase {
 public:
  VoxelSpan() = default;

  VoxelSpan(const std::int32_t* first_x, std::size_t count, std::size_t stride = 3 * sizeof(std::int32_t))
      : SpanBase(detail::checked_array(first_x, count, stride, sizeof(std::int32_t), 3)) {}

  template <detail::Array Range, class Voxel = detail::ElementOf<Range>>
    requires detail::XyzOf<Voxel, std::int32_t>
  VoxelSpan(const Range& voxels)
      : VoxelSpan(detail::first_x(voxels), std::ranges::size(voxels), sizeof(Voxel)) {}
};

/// Indices of 16 or 32 bits.
class IndexSpan : public detail::SpanBase {
 public:
  IndexSpan() = default;

  template <detail::Index Index>
  IndexSpan(const Index* first, std::size_t count)
      : SpanBase(detail::checked_array(first, count, sizeof(Index), sizeof(Index), 1)) {}

  template <detail::Array Range>
    requires detail::Index<detail::ElementOf<Range>>
  IndexSpan(const Range& indices) : IndexSpan(std::ranges::data(indices), std::ranges::size(indices)) {}
};

/// Colours: four consecutive bytes each, for red, green, blue and alpha.
class ColorSpan : public detail::SpanBase {
 public:
  ColorSpan() = default;

  ColorSpan(const std::uint8_t* first_red, std::size_t count, std::size_t stride = sizeof(Color))
      : SpanBase(detail::checked_array(first_red, count, stride, 1, 4)) {}

  template <detail::Array Range>
    requires std::same_as<detail::ElementOf<Range>, Color>
  ColorSpan(const Range& colors)
      : ColorSpan(reinterpret_cast<const std::uint8_t*>(std::ranges::data(colors)),
                  std::ranges::size(colors)) {}
};

/// Texture coordinates: two consecutive floats each.
class TexCoordSpan : public detail::SpanBase {
 public:
  TexCoordSpan() = default;

  TexCoordSpan(const float* first_u, std::size_t count, std::size_t stride = sizeof(TexCoord))
      : SpanBase(detail::checked_array(first_u, count, stride, sizeof(float), 2)) {}

  template <detail::Array Range>
    requires std::same_as<detail::ElementOf<Range>, TexCoord>
  TexCoordSpan(const Range& tex_coords)
      : TexCoordSpan(reinterpret_cast<const float*>(std::ranges::data(tex_coords)),
                     std::ranges::size(tex_coords)) {}
};

/// Values for a layer, of any type that it can hold.
class ValueSpan : public detail::SpanBase {
 public:
  /// For a type that is known only at run time.
  ValueSpan(ElementType type, const void* first, std::size_t count, std::size_t stride)
      : SpanBase(detail::checked_array(first, count, stride, scalar_size(type.scalar), type.count)),
        type_(type) {}

  template <class T>
  ValueSpan(const T* first, std::size_t count, std::size_t stride = sizeof(T))
      : ValueSpan(kElementType<T>, first, count, stride) {}

  template <detail::Array Range>
  ValueSpan(const Range& values) : ValueSpan(std::ranges::data(values), std::ranges::size(values)) {}

  [[nodiscard]] ElementType type() const { return type_; }

 private:
  ElementType type_;
};

/// A mesh's materials, and where they lie on it.
struct AppearanceView {
  /// Without any, the mesh has only its vertex colours. A build reads this list on the host, so one in device
  /// memory makes it wait for the stream. The images and the other arrays never do.
  std::span<const Material> materials{};

  /// For each triangle, a position in `materials`. If there are none, all triangles have the first.
  IndexSpan triangle_materials{};

  /// One for each vertex, unless there are `tex_coord_indices`. Only materials with an image need them.
  TexCoordSpan tex_coords{};

  /// For each of the mesh's indices, a position in `tex_coords`; or none.
  IndexSpan tex_coord_indices{};
};

/// An indexed triangle mesh that the caller owns. As with a std::span, the arrays must outlive the view.
struct MeshView {
  PointSpan vertices;
  IndexSpan indices;   ///< Three for each triangle.
  ColorSpan colors{};  ///< One for each vertex, or none.

  /// One for each vertex, or none, in the mesh's own space. Only a field that keeps velocities reads them.
  PointSpan velocities{};

  AppearanceView appearance{};
};

}  // namespace voxhood
