// Reads a mesh's triangle and snaps it to the grid's lattice: the only step in which rounding matters.
#pragma once

#include <cmath>
#include <cstdint>

#include "raster/is_finite.hpp"
#include "raster/triangle.hpp"
#include "voxhood/build_status.hpp"
#include "voxhood/detail/exec/strided_array.hpp"
#include "voxhood/grid_space.hpp"
#include "voxhood/transform.hpp"

namespace voxhood::detail {

// Explicit FMAs leave compilers no choice, so every back end rounds alike.

/// a * b - c * d.
VOXHOOD_HD inline double cross_term(double a, double b, double c, double d) {
  return std::fma(a, b, -(c * d));
}

/// Zero stays zero.
VOXHOOD_HD inline Float3 unit_vector(const Double3& vector) {
  const double length =
      std::sqrt(std::fma(vector.x, vector.x, std::fma(vector.y, vector.y, vector.z * vector.z)));
  if (length == 0) return {};
  return {static_cast<float>(vector.x / length), static_cast<float>(vector.y / length),
          static_cast<float>(vector.z / length)};
}

VOXHOOD_HD inline std::uint32_t index_at(const StridedArray& indices, std::size_t position) {
  return indices.scalar_bytes == 2 ? *indices.at<std::uint16_t>(position)
                                   : *indices.at<std::uint32_t>(position);
}

/// A MeshView in the back end's memory.
struct MeshArrays {
  StridedArray vertices;
  StridedArray indices;
  StridedArray colors;

  [[nodiscard]] VOXHOOD_HD std::uint32_t vertex_at(std::uint32_t triangle, std::size_t corner) const {
    return index_at(indices, std::size_t{triangle} * 3 + corner);
  }
};

VOXHOOD_HD inline double world_coordinate(const Transform& transform, const Double3& position, int axis) {
  const double* row = transform.rows[axis];
  return std::fma(row[0], position.x, std::fma(row[1], position.y, std::fma(row[2], position.z, row[3])));
}

struct Lattice {
  Double3 origin;
  double units_per_length;
  double limit = double{kCoordinateLimit} * kUnitsPerVoxel;  ///< In units.

  static Lattice of(const GridSpace& space) { return {space.origin, kUnitsPerVoxel / space.voxel_size}; }
};

class MeshSnapper {
 public:
  MeshSnapper() = default;

  VOXHOOD_HD MeshSnapper(const MeshArrays& mesh, const Transform& transform, const Lattice& lattice)
      : mesh_(mesh),
        from_origin_(transform),
        scale_(lattice.units_per_length),
        limit_(lattice.limit),
        is_mirrored_(mirrors(transform)) {
    from_origin_.rows[0][3] -= lattice.origin.x;
    from_origin_.rows[1][3] -= lattice.origin.y;
    from_origin_.rows[2][3] -= lattice.origin.z;
  }

  void set_limit(double units) { limit_ = units; }

  // What prepare_lanes.hpp needs to snap several triangles at once.
  [[nodiscard]] std::uint32_t triangle_count() const {
    return static_cast<std::uint32_t>(mesh_.indices.count / 3);
  }
  [[nodiscard]] const Transform& from_origin() const { return from_origin_; }
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] double limit() const { return limit_; }

  /// False if the triangle has a bad index.
  bool read_positions(std::uint32_t index, Double3 (&positions)[3]) const {
    std::uint32_t vertex[3];
    read_indices(index, vertex);
    if (larger(vertex[0], larger(vertex[1], vertex[2])) >= mesh_.vertices.count) return false;
    read_vectors(mesh_.vertices, vertex, positions);
    return true;
  }

  /// Fills in the triangle unless it is faulty.
  VOXHOOD_HD InputFault snap(std::uint32_t index, Triangle& triangle) const {
    // Each stage reads all three corners before it judges them, so that the loads overlap.
    std::uint32_t vertex[3];
    read_indices(index, vertex);
    if (larger(vertex[0], larger(vertex[1], vertex[2])) >= mesh_.vertices.count) return InputFault::bad_index;
    Double3 position[3];
    read_vectors(mesh_.vertices, vertex, position);

    bool in_range = true;
    VOXHOOD_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      in_range &= snap_position(position[corner], triangle.corner[corner]);
    }
    if (in_range) return InputFault::none;
    bool finite = is_finite(position[0]) && is_finite(position[1]) && is_finite(position[2]);
    VOXHOOD_UNROLL
    for (const auto& row : from_origin_.rows) {
      finite = finite && is_finite({row[0], row[1], row[2]}) && is_finite({row[3], 0, 0});
    }
    return finite ? InputFault::out_of_range : InputFault::not_finite;
  }

  /// The normal of a valid triangle before snapping, which would tilt a small one.
  [[nodiscard]] VOXHOOD_HD Float3 normal(std::uint32_t index) const {
    std::uint32_t vertex[3];
    read_indices(index, vertex);
    Double3 position[3];
    read_vectors(mesh_.vertices, vertex, position);
    const auto edge_to = [&, this](int corner) {
      const auto along = [&, this](int axis) {
        return (offset(position[corner], axis) - offset(position[0], axis)) * scale_;
      };
      return Double3{along(0), along(1), along(2)};
    };
    const Double3 a = edge_to(1);
    const Double3 b = edge_to(2);
    if (a == b) return {};  // The FMAs would leave a rounding error here.
    return unit_vector(
        {cross_term(a.y, b.z, a.z, b.y), cross_term(a.z, b.x, a.x, b.z), cross_term(a.x, b.y, a.y, b.x)});
  }

  /// The colours of a valid triangle's corners.
  VOXHOOD_HD void read_colors(std::uint32_t index, Color (&colors)[3]) const {
    std::uint32_t vertex[3];
    read_indices(index, vertex);
    VOXHOOD_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      colors[corner] =
          mesh_.colors.count == 0 ? Color{255, 255, 255, 255} : *mesh_.colors.at<Color>(vertex[corner]);
    }
  }

  /// The corners' entries in an array that runs parallel to the indices or, if it is empty, in those.
  VOXHOOD_HD void read_corner_indices(const StridedArray& parallel, std::uint32_t triangle,
                                      std::uint32_t (&entries)[3]) const {
    const StridedArray indices = parallel.count > 0 ? parallel : mesh_.indices;
    const std::size_t first = std::size_t{triangle} * 3;
    entries[0] = index_at(indices, first);
    entries[1] = index_at(indices, first + (is_mirrored_ ? 2 : 1));
    entries[2] = index_at(indices, first + (is_mirrored_ ? 1 : 2));
  }

  /// The velocities of a valid triangle's corners, in world space. One that floats could not blend is zero.
  VOXHOOD_HD void read_velocities(const StridedArray& velocities, std::uint32_t index,
                                  Float3 (&corners)[3]) const {
    constexpr double kLimit = 1e30;
    std::uint32_t vertex[3];
    read_indices(index, vertex);
    Double3 own[3];
    read_vectors(velocities, vertex, own);
    VOXHOOD_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      const auto along = [&](const double (&row)[4]) {
        return std::fma(row[0], own[corner].x, std::fma(row[1], own[corner].y, row[2] * own[corner].z));
      };
      const Double3 world{along(from_origin_.rows[0]), along(from_origin_.rows[1]),
                          along(from_origin_.rows[2])};
      const bool fits =
          magnitude(world.x) <= kLimit && magnitude(world.y) <= kLimit && magnitude(world.z) <= kLimit;
      corners[corner] =
          fits ? Float3{static_cast<float>(world.x), static_cast<float>(world.y), static_cast<float>(world.z)}
               : Float3{};
    }
  }

 private:
  VOXHOOD_HD static bool mirrors(const Transform& transform) {
    const double* a = transform.rows[0];
    const double* b = transform.rows[1];
    const double* c = transform.rows[2];
    return std::fma(a[0], cross_term(b[1], c[2], b[2], c[1]),
                    std::fma(a[1], cross_term(b[2], c[0], b[0], c[2]),
                             a[2] * cross_term(b[0], c[1], b[1], c[0]))) < 0;
  }

  /// A mirrored triangle is turned over, so that its outside stays outside.
  VOXHOOD_HD void read_indices(std::uint32_t triangle, std::uint32_t (&vertex)[3]) const {
    vertex[0] = mesh_.vertex_at(triangle, 0);
    vertex[1] = mesh_.vertex_at(triangle, is_mirrored_ ? 2 : 1);
    vertex[2] = mesh_.vertex_at(triangle, is_mirrored_ ? 1 : 2);
  }

  VOXHOOD_HD static void read_vectors(const StridedArray& array, const std::uint32_t (&vertex)[3],
                                      Double3 (&vectors)[3]) {
    if (array.scalar_bytes == sizeof(float)) {
      read_vectors_as<float>(array, vertex, vectors);
    } else {
      read_vectors_as<double>(array, vertex, vectors);
    }
  }

  template <class Scalar>
  VOXHOOD_HD static void read_vectors_as(const StridedArray& array, const std::uint32_t (&vertex)[3],
                                         Double3 (&vectors)[3]) {
    VOXHOOD_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      const auto* xyz = array.at<Scalar>(vertex[corner]);
      vectors[corner] = {xyz[0], xyz[1], xyz[2]};
    }
  }

  /// From the grid's origin, in world space.
  [[nodiscard]] VOXHOOD_HD double offset(const Double3& position, int axis) const {
    return world_coordinate(from_origin_, position, axis);
  }

  /// False if the position is out of range or not finite.
  VOXHOOD_HD bool snap_position(const Double3& position, std::int32_t (&snapped)[3]) const {
    bool in_range = true;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double units = std::floor(std::fma(offset(position, axis), scale_, 0.5));
      const bool fits = units >= -limit_ && units < limit_;
      snapped[axis] = static_cast<std::int32_t>(fits ? units : 0);
      in_range &= fits;
    }
    return in_range;
  }

  MeshArrays mesh_;
  Transform from_origin_;
  double scale_ = 0;
  double limit_ = 0;
  bool is_mirrored_ = false;
};

}  // namespace voxhood::detail
