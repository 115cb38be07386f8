// Coloring::mean. A pass over the footprints adds each patch to its voxel's sum, and a step for each voxel
// divides.
#pragma once

#include <cstdint>

#include "voxelize/color/color_sum.hpp"
#include "voxelize/color/triangle_colors.hpp"
#include "voxelize/paint.hpp"

namespace voxhood::detail {

struct ClearSumsStep {
  const TableHeader* table;
  ColorSum* sums;

  /// One step for each word, so that neighbouring threads write neighbouring words.
  static constexpr std::size_t kStepsPerSum = sizeof(ColorSum) / sizeof(std::uint64_t);

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table->indexed_voxels * kStepsPerSum; }
  VOXHOOD_HD void operator()(std::size_t word) const { reinterpret_cast<std::uint64_t*>(sums)[word] = 0; }
};

struct MeanPass {
  /// A GPU's threads need more registers than other passes leave them.
  static constexpr std::uint32_t kResidentBlocks = 2;

  BuildJob job;
  AppearanceSource appearance;
  ColorSum* sums;
  bool is_solid;  ///< Whether the voxels that the surface meets may be empty, with the solid beside them.
  bool cuts_out;

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.counters->finished; }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t footprint, const Triangle& triangle, Int3 brick) const {
    if (const std::uint64_t cells = cells_in(footprint, triangle, brick); cells != 0) {
      visit_cells(footprint, triangle, brick, cells);
    }
    return 0;
  }

  [[nodiscard]] VOXHOOD_HD std::uint64_t cells_in(std::uint32_t footprint, const Triangle& triangle,
                                                  Int3 brick) const {
    return job.is_cap(job.origins[footprint]) ? 0 : brick_mask<Target::cube>(LocalTriangle(triangle, brick));
  }

  VOXHOOD_HD void visit_cells(std::uint32_t footprint, const Triangle& triangle, Int3 brick,
                              std::uint64_t met) const {
    const FootprintOrigin origin = job.origins[footprint];
    const BrickTable table(job.table.table);
    const BrickKey key = BrickKey::of_brick(brick);
    const IndexedBrick own = table.indexed(key);
    const TriangleColors colors(job.triangles, appearance, origin.number);
    const PatchCutter cutter(LocalTriangle(triangle, brick));
    // A sheet is no part of the solid that it passes by.
    const bool colors_beside = is_solid && (origin.winding != 0 || origin.wall != Wall::none);
    for_each_cell(colors_beside ? met : met & own.mask, [&](std::uint32_t cell) {
      const std::uint32_t index =
          has_cell(own.mask, cell)
              ? own.index_of(cell)
              : index_beside(table, key.voxel(cell), cutter.backwards() * (origin.winding < 0 ? -1 : 1));
      if (index == kNoIndex) return;
      VoxelPatch patch;
      const float area = cutter.cut(cell, patch);
      if (area > 0) add(sums[index], colors.mean_over(patch), area, colors.has_material());
    });
  }

 private:
  /// The voxel behind the surface or, if the mesh is inside out, the one before it.
  VOXHOOD_HD static std::uint32_t index_beside(const BrickTable& table, Int3 voxel, const Ints& back) {
    const std::uint32_t behind = table.index_of({voxel.x + back.x, voxel.y + back.y, voxel.z + back.z});
    return behind != kNoIndex ? behind
                              : table.index_of({voxel.x - back.x, voxel.y - back.y, voxel.z - back.z});
  }

  VOXHOOD_HD void add(ColorSum& sum, const Light& light, float area, bool has_material) const {
    // Many files without materials leave their vertices' alpha at zero, and still mean the colours.
    const std::uint32_t opacity = larger(quantized(light.alpha, kFullOpacity), has_material ? 0U : 1U);
    if (opacity == 0 && cuts_out) return;
    const std::uint64_t units = quantized(area / 2, 2 * kUnitsPerVoxel * kUnitsPerVoxel);
    if (opacity < kFullOpacity) atomic_add(sum.transparency, units * (kFullOpacity - opacity));
    const std::uint64_t weight = units * opacity;
    if (weight == 0) return;
    atomic_add(sum.red, weight * quantized(light.color.x, kFullLight));
    atomic_add(sum.green, weight * quantized(light.color.y, kFullLight));
    atomic_add(sum.blue, weight * quantized(light.color.z, kFullLight));
    atomic_add(sum.weight, weight);
  }
};

/// One step for each index.
struct DivideSumsStep {
  BuildJob job;
  AppearanceSource appearance;
  const ColorSum* sums;
  const Bid* bids;
  Color* colors;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return job.table.table->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const ColorSum sum = sums[index];
    if (sum.weight > 0) {
      const float per_weight = 1 / (static_cast<float>(sum.weight) * kFullLight);
      colors[index] =
          stored({Floats::of(Triple<std::uint64_t>{sum.red, sum.green, sum.blue}) * per_weight,
                  static_cast<float>(sum.weight) / static_cast<float>(sum.weight + sum.transparency)});
    } else if (bids[index].packed != 0) {
      Light light = nearest_light(static_cast<std::uint32_t>(index));
      if (sum.transparency > 0) light.alpha = 0;
      colors[index] = stored(light);
    } else {
      colors[index] = {};
    }
  }

 private:
  /// Four zeros mean that a voxel has no colour, so transparent black gets a trace of alpha.
  VOXHOOD_HD static Color stored(const Light& light) {
    Color color = srgb_color_of(light);
    if (with_same_bits<std::uint32_t>(color) == 0) color.alpha = 1;
    return color;
  }

  /// For a voxel that holds no visible area. A cap takes after the edge at which it starts.
  [[nodiscard]] VOXHOOD_HD Light nearest_light(std::uint32_t index) const {
    const FootprintOrigin origin{bids[index].number(), 0};
    const bool is_cap = job.is_cap(origin);
    const std::uint32_t edge = job.edge_of_cap(origin);
    const std::uint32_t number = is_cap ? edge / 3 : origin.number;
    Triangle triangle{};
    job.triangles.visit(
        number, [&](const MeshSnapper& mesh, TrianglePlace place) { mesh.snap(place.triangle, triangle); });
    return TriangleColors(job.triangles, appearance, number)
        .nearest_to(BrickTable(job.table.table).voxel_with(index), triangle,
                    is_cap ? static_cast<int>(edge % 3) : kWholeTriangle);
  }
};

}  // namespace voxhood::detail
