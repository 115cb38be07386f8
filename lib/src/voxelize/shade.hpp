// Fills a finished table's channels from each voxel's first triangle; see paint.hpp.
#pragma once

#include <cstdint>

#include "layers/channels.hpp"
#include "voxelize/paint.hpp"

namespace voxhood::detail {

/// The corners' colours, weighted at the point of the triangle that lies behind a voxel's centre.
VOXHOOD_HD inline Color interpolated(const Triangle& triangle, const Color (&colors)[3], Int3 voxel) {
  const Normal normal = triangle.normal();
  int facing = magnitude(normal.along[1]) > magnitude(normal.along[2]) ? 1 : 2;
  if (magnitude(normal.along[0]) > magnitude(normal.along[facing])) facing = 0;
  const std::int32_t coordinates[3] = {voxel.x, voxel.y, voxel.z};
  std::int64_t weights[3];
  for (int corner = 0; corner < 3; ++corner) {
    Triangle part = triangle;
    for (int axis = 0; axis < 3; ++axis) {
      part.corner[corner][axis] = coordinates[axis] * kUnitsPerVoxel + kUnitsPerVoxel / 2;
    }
    const std::int64_t area = part.shadow_area((facing + 1) % 3, (facing + 2) % 3);
    weights[corner] =
        normal.along[facing] == 0 ? 1 : larger<std::int64_t>(normal.along[facing] < 0 ? -area : area, 0);
  }
  const std::int64_t total = weights[0] + weights[1] + weights[2];
  const auto blend = [&](std::uint8_t Color::* part) {
    return static_cast<std::uint8_t>((weights[0] * colors[0].*part + weights[1] * colors[1].*part +
                                      weights[2] * colors[2].*part + total / 2) /
                                     total);
  };
  return {blend(&Color::red), blend(&Color::green), blend(&Color::blue), blend(&Color::alpha)};
}

/// What the voxels of one triangle or cap have in common.
struct TriangleShades {
  std::uint32_t* footprints;  ///< By the number in their FootprintOrigin.
  Float3* normals;            ///< By footprint; null unless the grid keeps normals.
};

struct ShadeTriangleStep {
  BuildJob job;
  TriangleShades shades;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return job.counters->finished.footprints(); }

  VOXHOOD_HD void operator()(std::size_t footprint) const {
    const FootprintOrigin origin = job.origins[footprint];
    shades.footprints[origin.number] = static_cast<std::uint32_t>(footprint);
    if (shades.normals == nullptr) return;
    if (job.is_cap(origin)) {
      const Normal normal = job.footprints[footprint].triangle().normal();
      shades.normals[footprint] =
          unit_vector({static_cast<double>(normal.along[0]), static_cast<double>(normal.along[1]),
                       static_cast<double>(normal.along[2])});
      return;
    }
    job.triangles.visit(origin.number, [&](const MeshSnapper& mesh, TrianglePlace place) {
      shades.normals[footprint] = mesh.normal(place.triangle);
    });
  }
};

/// Without kNeedsVoxel, it fills neither `voxels` nor `colors`, and so takes far fewer registers.
template <bool kNeedsVoxel>
struct ShadeStep {
  BuildJob job;
  const Bid* bids;  ///< Null if no channel needs a triangle.
  TriangleShades shades;
  ChannelArrays channels;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return job.table.table->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Int3 voxel =
        kNeedsVoxel ? BrickTable(job.table.table).voxel_with(static_cast<std::uint32_t>(index)) : Int3{};
    const Shade shade =
        bids != nullptr && bids[index].packed != 0 ? shade_of(bids[index].number(), voxel) : Shade{};
    if (channels.instance_ids != nullptr) channels.instance_ids[index] = shade.instance_id;
    if (channels.triangle_ids != nullptr) channels.triangle_ids[index] = shade.triangle_id;
    if (channels.normals != nullptr) channels.normals[index] = shade.normal;
    if (kNeedsVoxel && channels.voxels != nullptr) channels.voxels[index] = voxel;
    if (kNeedsVoxel && channels.colors != nullptr) channels.colors[index] = shade.color;
  }

 private:
  struct Shade {
    std::uint32_t instance_id = kNoId;
    std::uint32_t triangle_id = kNoId;
    Float3 normal;
    Color color;
  };

  /// A cap has its own normal, and the rest from the triangle whose edge it starts at.
  [[nodiscard]] VOXHOOD_HD Shade shade_of(std::uint32_t number, Int3 voxel) const {
    const FootprintOrigin origin{number, 0};
    const bool is_cap = job.is_cap(origin);
    const std::uint32_t edge = job.edge_of_cap(origin);
    const std::uint32_t footprint = load_constant(shades.footprints + number);
    Shade shade;
    if (shades.normals != nullptr) shade.normal = load_constant(shades.normals + footprint);
    job.triangles.visit(is_cap ? edge / 3 : number, [&](const MeshSnapper& mesh, TrianglePlace place) {
      shade.instance_id = place.id;
      shade.triangle_id = place.triangle;
      if (kNeedsVoxel && channels.colors != nullptr) {
        Color colors[3];
        mesh.read_colors(place.triangle, colors);
        shade.color =
            is_cap ? colors[edge % 3] : interpolated(job.footprints[footprint].triangle(), colors, voxel);
      }
    });
    return shade;
  }
};

}  // namespace voxhood::detail
