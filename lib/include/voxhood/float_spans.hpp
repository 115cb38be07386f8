// Borrowed arrays of single-precision queries and of their results, in host or device memory.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <type_traits>
#include <variant>

#include "voxhood/detail/exec/query_columns.hpp"
#include "voxhood/float_shapes.hpp"
#include "voxhood/spans.hpp"

namespace voxhood {
namespace detail {

template <class T>
using ScalarIn = std::conditional_t<std::is_arithmetic_v<T>, T,
                                    std::conditional_t<std::same_as<T, Int3>, std::int32_t, float>>;

/// A T, or for Float3 and Int3 any vector of the same scalars.
template <class Element, class T>
concept StandsFor = std::same_as<Element, T> || (HasXyz<T> && XyzOf<Element, ScalarIn<T>>);

/// Whether a pointer to Element may give access to a T.
template <class Element, class T>
concept MayAccess = std::is_const_v<T> || !std::is_const_v<Element>;

template <class Range>
using PointeeOf = std::remove_reference_t<std::ranges::range_reference_t<Range>>;

}  // namespace detail

/// Elements at a fixed distance in bytes, such as one member of each struct in an array. T is const for
/// input.
template <class T>
class StridedSpan : public detail::SpanBase {
  using Value = std::remove_const_t<T>;

 public:
  StridedSpan() = default;

  /// `first` points to the first element, or to its first scalar. For input, a stride of zero repeats it.
  template <detail::MayAccess<T> Element>
    requires std::same_as<const Element, const Value> ||
             std::same_as<const Element, const detail::ScalarIn<Value>>
  StridedSpan(Element* first, std::size_t count, std::size_t stride = sizeof(T))
      : SpanBase(checked(first, count, stride)) {}

  /// From a contiguous container, such as std::vector<glm::vec4> or Buffer<Float3> for Float3.
  template <std::ranges::contiguous_range Range, class Element = detail::PointeeOf<Range>>
    requires detail::MayAccess<Element, T> && detail::StandsFor<std::remove_const_t<Element>, Value>
  StridedSpan(Range&& elements)  // NOLINT(cppcoreguidelines-missing-std-forward): it only borrows them.
      : SpanBase(checked(first_of(std::span(elements)), std::ranges::size(elements), sizeof(Element))) {}

 private:
  template <class Range>
  static const void* first_of(const Range& elements) {
    if constexpr (detail::HasXyz<Value>) {
      return detail::first_x(elements);
    } else {
      return std::ranges::data(elements);
    }
  }

  static detail::StridedArray checked(const void* first, std::size_t count, std::size_t stride) {
    const bool repeats = std::is_const_v<T> && stride == 0;
    detail::StridedArray array = detail::checked_array(
        first, count, repeats ? sizeof(T) : stride, sizeof(detail::ScalarIn<Value>), sizeof(T) / alignof(T));
    array.stride = stride;
    return array;
  }
};

/// Rays: an array of FloatRay, or an array for each member. Throws if those differ in length.
class RaySpan {
 public:
  template <std::convertible_to<StridedSpan<const FloatRay>> Rays>
  RaySpan(const Rays& rays) : RaySpan(array_of(StridedSpan<const FloatRay>(rays))) {}

  RaySpan(StridedSpan<const Float3> origins, StridedSpan<const Float3> directions,
          float max_distance = HUGE_VALF)
      : columns_{array_of(origins), array_of(directions), {}, max_distance, {}} {
    detail::check_column_length(columns_.directions, size(), "directions");
  }

  RaySpan(StridedSpan<const Float3> origins, StridedSpan<const Float3> directions,
          StridedSpan<const float> max_distances)
      : RaySpan(origins, directions) {
    columns_.lengths = array_of(max_distances);
    detail::check_column_length(columns_.lengths, size(), "limits on distance");
  }

  [[nodiscard]] std::size_t size() const { return columns_.positions.count; }

  friend const detail::QueryColumns& columns_of(const RaySpan& rays) { return rays.columns_; }

 private:
  explicit RaySpan(const detail::StridedArray& rays)
      : columns_{detail::column_of<Float3>(rays, offsetof(FloatRay, origin)),
                 detail::column_of<Float3>(rays, offsetof(FloatRay, direction)),
                 detail::column_of<float>(rays, offsetof(FloatRay, max_distance)), 0, rays} {}

  detail::QueryColumns columns_;
};

/// Spheres: an array of FloatSphere, or of centres with one radius or many. Throws if the lengths differ.
class SphereSpan {
 public:
  template <std::convertible_to<StridedSpan<const FloatSphere>> Spheres>
  SphereSpan(const Spheres& spheres) : SphereSpan(array_of(StridedSpan<const FloatSphere>(spheres))) {}

  SphereSpan(StridedSpan<const Float3> centers, float radius)
      : columns_{array_of(centers), {}, {}, radius, {}} {}

  SphereSpan(StridedSpan<const Float3> centers, StridedSpan<const float> radii)
      : columns_{array_of(centers), {}, array_of(radii), 0, {}} {
    detail::check_column_length(columns_.lengths, size(), "radii");
  }

  [[nodiscard]] std::size_t size() const { return columns_.positions.count; }

  friend const detail::QueryColumns& columns_of(const SphereSpan& spheres) { return spheres.columns_; }

 private:
  explicit SphereSpan(const detail::StridedArray& spheres)
      : columns_{detail::column_of<Float3>(spheres, offsetof(FloatSphere, center)),
                 {},
                 detail::column_of<float>(spheres, offsetof(FloatSphere, radius)),
                 0,
                 spheres} {}

  detail::QueryColumns columns_;
};

/// Shapes of one kind: a contiguous container or a StridedSpan of them, or whatever makes a SphereSpan.
class FloatShapeSpan {
  using Typed = std::variant<SphereSpan, StridedSpan<const FloatCapsule>, StridedSpan<const FloatBox>,
                             StridedSpan<const FloatOrientedBox>>;

 public:
  template <std::convertible_to<Typed> Shapes>
  FloatShapeSpan(const Shapes& shapes) : typed_(shapes) {}

  FloatShapeSpan(StridedSpan<const Float3> centers, float radius) : typed_(SphereSpan(centers, radius)) {}
  FloatShapeSpan(StridedSpan<const Float3> centers, StridedSpan<const float> radii)
      : typed_(SphereSpan(centers, radii)) {}

  friend const Typed& typed_span_of(const FloatShapeSpan& shapes) { return shapes.typed_; }

 private:
  Typed typed_;
};

/// Where a batch writes the members of each FloatHit. Those left empty are not written, which saves time; one
/// must be given.
struct HitSpans {
  StridedSpan<float> distances{};
  StridedSpan<Float3> points{};
  StridedSpan<Float3> normals{};
  StridedSpan<Int3> voxels{};
  StridedSpan<std::uint32_t> indices{};
};

}  // namespace voxhood
