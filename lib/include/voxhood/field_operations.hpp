// The operations of FieldBuilder::build. Fields must have the result's space and back end. Lengths are in
// world units.
#pragma once

#include <functional>
#include <variant>

#include "voxhood/distance_field.hpp"
#include "voxhood/editor.hpp"
#include "voxhood/shapes.hpp"

namespace voxhood {

/// A field's band must be at least as wide as the result's.
using FieldOperand =
    std::variant<std::reference_wrapper<const DistanceField>, Sphere, Capsule, Box, OrientedBox>;

/// In these three, `blend` is the radius of a fillet along the seam. It may be as large as the bands of the
/// operands. A voxel takes its channels from the operand whose distance decides, and for a shape from
/// `paint`.
struct FieldUnion {
  FieldOperand a;
  FieldOperand b;
  double blend = 0;
  Paint paint{};
};

struct FieldIntersection {
  FieldOperand a;
  FieldOperand b;
  double blend = 0;
  Paint paint{};
};

/// What is inside `a` and outside `b`.
struct FieldDifference {
  FieldOperand a;
  FieldOperand b;
  double blend = 0;
  Paint paint{};
};

/// Moves the surface outwards, or inwards for a negative distance, by less than the field's band. The result
/// has a whole band around the new surface.
struct FieldOffset {
  std::reference_wrapper<const DistanceField> field;
  double distance = 0;
};

/// Measures again from the surface, where a distance is too short by over half a voxel. So faces that are no
/// longer part of the surface stop counting: those buried in the solid, and those that a cut has removed.
struct FieldRedistance {
  std::reference_wrapper<const DistanceField> field;
};

using FieldOperation =
    std::variant<FieldUnion, FieldIntersection, FieldDifference, FieldOffset, FieldRedistance>;

}  // namespace voxhood
