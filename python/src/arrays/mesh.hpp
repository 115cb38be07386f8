#pragma once

#include <array>
#include <optional>

#include "arrays/batch.hpp"
#include "voxhood/transform.hpp"

namespace voxhood::python {

/// The rows of a Transform, one after the other.
using Matrix = std::array<double, 12>;

Transform transform_of(const Matrix& matrix);

/// Enqueues a copy of matrices of the shape (..., 4, 4) or (..., 3, 4), one for each transform. Outside a
/// graph, it waits to check any fourth rows.
void write_transforms(const Call& call, const Input& matrices, std::span<Transform> transforms);

struct Mesh {
  Input vertices;
  Input faces;
  std::optional<Input> colors;
  Transform transform;

  /// It may point into the call's scratch memory. Throws if an array has a wrong shape or type.
  [[nodiscard]] MeshView view(const Call& call) const;

  [[nodiscard]] Batch vertex_batch(const Call& call) const {
    return rows_in(call, vertices, 3, Numbers::reals);
  }
};

}  // namespace voxhood::python
