#pragma once

#include <cstdint>

#include "voxelize/color/triangle_colors.hpp"

namespace voxhood::detail {

/// A cover (see raster/cover.hpp) that lacks the voxels in which the triangle is transparent.
struct CutOutCover {
  static constexpr bool kCutsOut = true;

  AppearanceSource appearance;
  bool is_thin;

  VOXHOOD_HD std::uint64_t operator()(const BuildJob& job, std::uint32_t footprint,
                                      const LocalTriangle& local) const {
    const std::uint64_t cells =
        is_thin ? brick_mask<Target::octahedron>(local) : brick_mask<Target::cube>(local);
    const FootprintOrigin origin = job.origins[footprint];
    if (cells == 0 || job.is_cap(origin)) return cells;
    const TriangleColors colors(job.triangles, appearance, origin.number);
    return colors.may_be_cut_out() ? visible_among(cells, colors, local) : cells;
  }

 private:
  /// Out of line, since four passes use it.
  VOXHOOD_HD VOXHOOD_NO_INLINE static std::uint64_t visible_among(std::uint64_t cells,
                                                                  const TriangleColors& colors,
                                                                  const LocalTriangle& local) {
    const PatchCutter cutter(local);
    for_each_cell(cells, [&](std::uint32_t cell) {
      VoxelPatch patch;
      if (cutter.cut(cell, patch) == 0) {
        const Ints voxel = cell_offset(cell);
        cut_nearest(local.triangle, kWholeTriangle, {voxel.x, voxel.y, voxel.z}, patch);
      }
      if (quantized(colors.mean_over(patch).alpha, kFullOpacity) == 0) cells &= ~(std::uint64_t{1} << cell);
    });
    return cells;
  }
};

}  // namespace voxhood::detail
