#pragma once

#include "voxhood/field_view.hpp"
#include "voxhood/transform.hpp"

namespace voxhood {

/// A field as a rigid body, which moves without being built again.
struct PlacedField {
  FieldView field;

  /// From the field's own world space to the common one. It must be rigid, mirrored or not, to within 1e-4;
  /// otherwise nothing touches.
  Transform transform{};
};

}  // namespace voxhood
