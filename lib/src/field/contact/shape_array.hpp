// A caller's shapes of any one kind. The kind is known only at run time, so that a query needs two kernels
// and not eight. For portable sources.
#pragma once

#include <algorithm>
#include <concepts>
#include <string>
#include <variant>

#include "field/field_access.hpp"
#include "grid/lookup_batch.hpp"
#include "voxhood/field_collision.hpp"
#include "voxhood/field_collision_batches.hpp"

namespace voxhood::detail::smooth {

struct ShapeArray {
  /// In the order of FieldShapeSpan.
  enum class Kind : std::uint8_t {
    points,
    spheres,
    capsules,
    boxes,
    oriented_boxes,
    cylinders,
    triangles,
    hulls
  };

  StridedArray array;
  Kind kind;

  static ShapeArray of(const FieldShapeSpan& shapes) {
    const auto array_in = []<class Span>(const Span& span) {
      if constexpr (std::same_as<Span, PointSpan>) {
        return array_of(span);
      } else {
        return contiguous_array(span);
      }
    };
    return {std::visit(array_in, shapes), static_cast<Kind>(shapes.index())};
  }

  [[nodiscard]] std::size_t size() const { return array.count; }

  [[nodiscard]] ShapeArray part(std::size_t first, std::size_t count) const {
    ShapeArray own = *this;
    own.array.first += first * array.stride;
    own.array.count = count;
    return own;
  }

  /// Whether `placed` takes Ball, and not Convex.
  [[nodiscard]] bool are_balls() const { return kind == Kind::points || kind == Kind::spheres; }

  template <class Shape>
  [[nodiscard]] VOXHOOD_HD Placement<Shape> placed(const Sampler& sampler, std::size_t index) const {
    if constexpr (std::same_as<Shape, Ball>) {
      return place(sampler, kind == Kind::points ? Sphere{Locations{{}, array, true}.point(index), 0}
                                                 : *array.at<Sphere>(index));
    } else {
      switch (kind) {
        case Kind::capsules:
          return place(sampler, *array.at<Capsule>(index));
        case Kind::boxes:
          return place(sampler, *array.at<Box>(index));
        case Kind::oriented_boxes:
          return place(sampler, *array.at<OrientedBox>(index));
        case Kind::cylinders:
          return place(sampler, *array.at<Cylinder>(index));
        case Kind::triangles:
          return place(sampler, *array.at<voxhood::Triangle>(index));
        default:
          return place(sampler, *array.at<PlacedHull>(index));
      }
    }
  }

  /// Throws unless there is an answer for each shape, and the back end can access both arrays.
  template <class Answer>
  void check(const Context& context, std::span<Answer> answers) const {
    checked_batch(context, Locations{{}, array, true}, answers);
    if (context.backend() == Backend::cpu) check_hulls(context);
  }

  /// The array must be in host memory.
  void check_hulls(const Context& context) const {
    for (std::size_t index = 0; kind == Kind::hulls && index < size(); ++index) {
      const HullView& hull = array.at<PlacedHull>(index)->hull;
      if (hull.corner_count > 0 && hull.is_on_host == (context.backend() == Backend::cpu)) continue;
      throw Error("shape " + std::to_string(index) +
                  " has no hull in the field's memory; make the ConvexHull with field.memory()");
    }
  }
};

/// What a blocking call begins with: the shapes in the back end's memory, and a field that can be queried.
class StagedShapes {
 public:
  StagedShapes(const Context& context, const DistanceField& field, const FieldShapeSpan& shapes)
      : shapes_(ShapeArray::of(shapes)), staged_(context, shapes_.array, "the array of queries") {
    require_not_overflowed(field, context.stream());
    if (staged_.get() != shapes_.array) shapes_.check_hulls(context);
    shapes_.array = staged_.get();
  }

  [[nodiscard]] const ShapeArray& get() const { return shapes_; }

 private:
  ShapeArray shapes_;
  StagedArray staged_;
};

}  // namespace voxhood::detail::smooth
