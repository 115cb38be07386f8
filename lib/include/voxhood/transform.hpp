#pragma once

#include <cstddef>

#include "voxhood/error.hpp"
#include "voxhood/vector.hpp"

namespace voxhood {

/// An affine map from a mesh's space to world space. The default is the identity.
struct Transform {
  /// World coordinate i of p is rows[i][0] * p.x + rows[i][1] * p.y + rows[i][2] * p.z + rows[i][3].
  double rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

  constexpr Transform() = default;

  /// A constructor, because an aggregate would also accept {1, 2, 3}, which looks like a translation but is
  /// not.
  VOXHOOD_HD constexpr Transform(const double (&matrix)[3][4]) {
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 4; ++column) rows[row][column] = matrix[row][column];
    }
  }

  VOXHOOD_HD static constexpr Transform translation(Double3 offset) {
    return {{{1, 0, 0, offset.x}, {0, 1, 0, offset.y}, {0, 0, 1, offset.z}}};
  }

  /// From a 4x4 matrix indexed as matrix[column][row], such as glm::mat4. Throws if it is projective.
  template <class Matrix>
  static constexpr Transform from_columns(const Matrix& matrix) {
    constexpr std::size_t kElement = sizeof(matrix[0][0]);
    static_assert(sizeof(Matrix) != 9 * kElement && sizeof(Matrix) != 12 * kElement,
                  "the matrix must be 4x4");
    Transform transform;
    for (int column = 0; column < 4; ++column) {
      for (int row = 0; row < 3; ++row) transform.rows[row][column] = matrix[column][row];
      // An inverse computed in single precision leaves rounding errors in the last row.
      const double error = static_cast<double>(matrix[column][3]) - (column == 3 ? 1 : 0);
      if (!(detail::magnitude(error) < 1e-5)) {
        throw Error("the matrix is not affine: its last row must be 0 0 0 1 (is it transposed?)");
      }
    }
    return transform;
  }
};

}  // namespace voxhood
