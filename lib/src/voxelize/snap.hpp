// Reads a mesh's triangle and snaps it to the grid's lattice: the only step in which rounding matters.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "voxelize/triangle.hpp"
#include "voxhood/build_status.hpp"
#include "voxhood/detail/strided_array.hpp"
#include "voxhood/grid_space.hpp"
#include "voxhood/transform.hpp"

namespace voxhood::detail {

class MeshSnapper {
 public:
  MeshSnapper(const StridedArray& vertices, const StridedArray& indices, const Transform& transform,
              const GridSpace& space)
      : vertices_(vertices),
        indices_(indices),
        from_origin_(transform),
        scale_(kUnitsPerVoxel / space.voxel_size) {
    from_origin_.rows[0][3] -= space.origin.x;
    from_origin_.rows[1][3] -= space.origin.y;
    from_origin_.rows[2][3] -= space.origin.z;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t triangle_count() const {
    return static_cast<std::uint32_t>(indices_.count / 3);
  }

  /// Fills in the triangle unless it is faulty.
  VOXHOOD_HD TriangleFault snap(std::uint32_t index, Triangle& triangle) const {
    // Each stage reads all three corners before it judges them, so that the loads overlap.
    std::uint32_t vertex[3];
    VOXHOOD_UNROLL
    for (std::size_t corner = 0; corner < 3; ++corner) {
      vertex[corner] = read_index(std::size_t{index} * 3 + corner);
    }
    if (larger(vertex[0], larger(vertex[1], vertex[2])) >= vertices_.count) return TriangleFault::bad_index;

    Double3 position[3];
    if (vertices_.scalar_bytes == sizeof(float)) {
      read_positions<float>(vertex, position);
    } else {
      read_positions<double>(vertex, position);
    }

    bool in_range = true;
    VOXHOOD_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      in_range &= snap_position(position[corner], triangle.corner[corner]);
    }
    if (in_range) return TriangleFault::none;
    const bool finite = is_finite(position[0]) && is_finite(position[1]) && is_finite(position[2]);
    return finite ? TriangleFault::out_of_range : TriangleFault::not_finite;
  }

 private:
  VOXHOOD_HD static bool is_finite(const Double3& position) {
    return magnitude(position.x) <= DBL_MAX && magnitude(position.y) <= DBL_MAX &&
           magnitude(position.z) <= DBL_MAX;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t read_index(std::size_t at) const {
    return indices_.scalar_bytes == 2 ? *indices_.at<std::uint16_t>(at) : *indices_.at<std::uint32_t>(at);
  }

  template <class Scalar>
  VOXHOOD_HD void read_positions(const std::uint32_t (&vertex)[3], Double3 (&position)[3]) const {
    VOXHOOD_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      const auto* xyz = vertices_.at<Scalar>(vertex[corner]);
      position[corner] = {xyz[0], xyz[1], xyz[2]};
    }
  }

  /// False if the position is out of range or not finite.
  VOXHOOD_HD bool snap_position(const Double3& position, std::int32_t (&snapped)[3]) const {
    constexpr double kLimit = double{kCoordinateLimit} * kUnitsPerVoxel;
    bool in_range = true;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      // Explicit fused steps leave compilers no choice, so every back end rounds alike.
      const double* row = from_origin_.rows[axis];
      const double offset =
          std::fma(row[0], position.x, std::fma(row[1], position.y, std::fma(row[2], position.z, row[3])));
      const double units = std::floor(std::fma(offset, scale_, 0.5));
      const bool fits = units >= -kLimit && units < kLimit;
      snapped[axis] = static_cast<std::int32_t>(fits ? units : 0);
      in_range &= fits;
    }
    return in_range;
  }

  StridedArray vertices_;
  StridedArray indices_;
  Transform from_origin_;
  double scale_;
};

}  // namespace voxhood::detail
