// The part of a triangle that lies in one voxel.
#pragma once

#include <cstdint>

#include "raster/brick_mask.hpp"
#include "raster/nearest_weights.hpp"
#include "voxelize/color/polygon.hpp"

namespace voxhood::detail {

/// Its points are the weights of the triangle's second and third corners.
struct VoxelPatch {
  Point2 center;
  Polygon outline;  ///< Relative to the centre, which keeps it precise on a huge triangle.
};

/// Cuts a triangle into the patches of one brick's voxels. It works on the shadow along the triangle's
/// dominant axis, where a patch is a voxel's square within three edges and between two depths.
class PatchCutter {
 public:
  VOXHOOD_HD explicit PatchCutter(const LocalTriangle& local) {
    const Triple<std::int64_t> normal{local.normal.along[0], local.normal.along[1], local.normal.along[2]};
    depth_axis_ = magnitude(normal.y) > magnitude(normal.z) ? 1 : 2;
    if (magnitude(normal.x) > magnitude(normal[depth_axis_])) depth_axis_ = 0;
    if (normal[depth_axis_] == 0) return;
    faces_up_ = normal[depth_axis_] > 0;

    const float per_area = 1 / static_cast<float>(normal[depth_axis_]);
    VOXHOOD_UNROLL
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
      const Ints from = turned(Ints::of(local.triangle.position((corner + 1) % 3)));
      const Ints to = turned(Ints::of(local.triangle.position((corner + 2) % 3)));
      const Point2 slope{static_cast<float>(from.y - to.y), static_cast<float>(to.x - from.x)};
      const std::int64_t area = std::int64_t{from.x} * to.y - std::int64_t{from.y} * to.x;
      weights_[corner] = {slope * (per_area * kUnitsPerVoxel), static_cast<float>(area) * per_area};
    }
    const Floats tilt = turned(Floats::of(normal)) * -per_area;
    depth_ = {{tilt.x, tilt.y}, static_cast<float>(local.height_at(0)) * (-per_area / kUnitsPerVoxel)};
    area_per_shadow_ = tilt.length();
  }

  /// A step of one voxel towards the triangle's back.
  [[nodiscard]] VOXHOOD_HD Ints backwards() const { return unit_along(depth_axis_) * (faces_up_ ? -1 : 1); }

  /// Returns the patch's area in square voxels. If that is zero, the patch is not filled in.
  VOXHOOD_HD float cut(std::uint32_t cell, VoxelPatch& patch) const {
    if (area_per_shadow_ == 0) return 0;
    const Floats place = Floats::of(turned(cell_offset(cell)));
    const Point2 corner{place.x, place.y};
    Polygon& outline = patch.outline;
    outline.set_rectangle({0, 0}, {1, 1});
    // Rounding must not lose a triangle that lies in one of the voxel's faces.
    constexpr float kSlack = 0x1p-16F;
    const float depth = depth_.at(corner) - place.z;
    const LinearForm forms[kLines] = {weights_[0].from(corner),
                                      weights_[1].from(corner),
                                      weights_[2].from(corner),
                                      {depth_.slope, depth + kSlack},
                                      {depth_.slope * -1, 1 + kSlack - depth}};
    // Each lane of a warp takes its own next line, since few of the five cut any one square.
    std::uint32_t cutting = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t line = 0; line < kLines; ++line) {
      cutting |= forms[line].least_in_unit_square() < 0 ? 1U << line : 0;
    }
    for (; cutting != 0; cutting &= cutting - 1) outline.clip(forms[lowest_bit(cutting)]);

    const Polygon::Measures shadow = outline.measures();
    if (shadow.area <= 0) return 0;
    patch.center = {weights_[1].from(corner).at(shadow.centroid),
                    weights_[2].from(corner).at(shadow.centroid)};
    for (std::uint32_t index = 0; index < outline.count; ++index) {
      const Point2 step = outline.corners[index] - shadow.centroid;
      outline.corners[index] = {weights_[1].along(step), weights_[2].along(step)};
    }
    return shadow.area * area_per_shadow_;
  }

 private:
  static constexpr std::uint32_t kLines = 5;

  /// With the depth last.
  template <class T>
  [[nodiscard]] VOXHOOD_HD Triple<T> turned(const Triple<T>& xyz) const {
    return {xyz[(depth_axis_ + 1) % 3], xyz[(depth_axis_ + 2) % 3], xyz[depth_axis_]};
  }

  int depth_axis_ = 0;
  bool faces_up_ = true;
  LinearForm weights_[3] = {};  ///< These two take voxels from the brick's lowest corner.
  LinearForm depth_{};
  float area_per_shadow_ = 0;  ///< Zero for a collapsed triangle.
};

/// For a voxel in which the triangle has no area: the triangle, shrunk to half a voxel towards its point
/// nearest to the voxel's centre. `part` is as for weights_nearest_to.
VOXHOOD_HD inline void cut_nearest(const Triangle& triangle, int part, Int3 voxel, VoxelPatch& patch) {
  float longest = 0;
  VOXHOOD_UNROLL
  for (std::uint32_t from = 0; from < 3; ++from) {
    const Ints edge = Ints::of(triangle.position((from + 1) % 3)) - Ints::of(triangle.position(from));
    longest = larger(longest, Floats::of(edge).length() / kUnitsPerVoxel);
  }
  const float scale = 0.5F / larger(longest, 0.5F);
  const Floats nearest = weights_nearest_to(triangle, part, voxel);
  constexpr float kThird = 1.0F / 3;
  patch.center = Point2{nearest.y, nearest.z} * (1 - scale) + Point2{kThird, kThird} * scale;
  patch.outline.corners[0] = Point2{-kThird, -kThird} * scale;
  patch.outline.corners[1] = Point2{2 * kThird, -kThird} * scale;
  patch.outline.corners[2] = Point2{-kThird, 2 * kThird} * scale;
  patch.outline.count = 3;
}

}  // namespace voxhood::detail
