// Fills a finished table's channels. A second pass over the footprints finds each indexed voxel's first
// triangle, and a step for each voxel reads its attributes from that.
#pragma once

#include <cstdint>

#include "layers/channels.hpp"
#include "raster/cover.hpp"
#include "table/beside.hpp"

namespace voxhood::detail {

/// A triangle's bid for a voxel. The highest wins, and zero is none.
struct Bid {
  std::uint64_t packed;

  /// A triangle that meets the voxel beats one that is only beside it, and then the first wins.
  VOXHOOD_HD static Bid of(std::uint32_t footprint, FootprintOrigin origin, bool is_beside) {
    return {std::uint64_t{~(origin.number | (is_beside ? 1U << 31 : 0))} << 32 | footprint};
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t footprint() const { return static_cast<std::uint32_t>(packed); }
};

struct ClearBidsStep {
  const TableHeader* table;
  Bid* bids;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table->indexed_voxels; }
  VOXHOOD_HD void operator()(std::size_t index) const { bids[index] = {}; }
};

template <class Cover>
struct PaintPass {
  BuildJob job;
  Bid* bids;
  Cover cover;

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.counters->finished; }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t footprint, const Triangle& triangle, Int3 brick) const {
    const std::uint64_t met = cover(job, footprint, LocalTriangle(triangle, brick));
    if (met == 0) return 0;
    const BrickTable table(job.table.table);
    const FootprintOrigin origin = job.origins[footprint];
    const auto place = [&](const IndexedBrick& found, std::uint64_t cells, bool is_beside) {
      const Bid bid = Bid::of(footprint, origin, is_beside);
      found.for_each_index(cells, [&](std::uint32_t index) { atomic_max(bids[index].packed, bid.packed); });
    };
    const BrickKey key = BrickKey::of_brick(brick);
    const IndexedBrick own = table.indexed(key);
    place(own, met, /*is_beside=*/false);
    // A solid's surface may pass through the empty voxel next to its outermost one.
    if (const std::uint64_t unset = met & ~own.mask; unset != 0) {
      for_each_beside(key, unset, [&](BrickKey other, std::uint64_t cells) {
        place(table.indexed(other), cells, /*is_beside=*/true);
      });
    }
    return 0;
  }
};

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

struct ShadeStep {
  BuildJob job;
  const Bid* bids;  ///< Null if no channel needs a triangle.
  ChannelArrays channels;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return job.table.table->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    Int3 voxel;
    if (channels.voxels != nullptr || channels.colors != nullptr) {
      voxel = BrickTable(job.table.table).voxel_with(static_cast<std::uint32_t>(index));
    }
    const Shade shade =
        bids != nullptr && bids[index].packed != 0 ? shade_of(bids[index].footprint(), voxel) : Shade{};
    if (channels.voxels != nullptr) channels.voxels[index] = voxel;
    if (channels.instance_ids != nullptr) channels.instance_ids[index] = shade.instance_id;
    if (channels.triangle_ids != nullptr) channels.triangle_ids[index] = shade.triangle_id;
    if (channels.normals != nullptr) channels.normals[index] = shade.normal;
    if (channels.colors != nullptr) channels.colors[index] = shade.color;
  }

 private:
  struct Shade {
    std::uint32_t instance_id = kNoId;
    std::uint32_t triangle_id = kNoId;
    Float3 normal;
    Color color;
  };

  /// A cap has its own normal, and the rest from the triangle whose edge it starts at.
  [[nodiscard]] VOXHOOD_HD Shade shade_of(std::uint32_t footprint, Int3 voxel) const {
    const FootprintOrigin origin = job.origins[footprint];
    const bool is_cap = job.is_cap(origin);
    const std::uint32_t edge = job.edge_of_cap(origin);
    Shade shade;
    job.triangles.visit(is_cap ? edge / 3 : origin.number, [&](const MeshSnapper& mesh, TrianglePlace place) {
      shade.instance_id = place.id;
      shade.triangle_id = place.triangle;
      if (channels.normals != nullptr) {
        shade.normal =
            is_cap ? unit_normal(job.footprints[footprint].triangle()) : mesh.normal(place.triangle);
      }
      if (channels.colors != nullptr) {
        Color colors[3];
        mesh.read_colors(place.triangle, colors);
        shade.color =
            is_cap ? colors[edge % 3] : interpolated(job.footprints[footprint].triangle(), colors, voxel);
      }
    });
    return shade;
  }

  VOXHOOD_HD static Float3 unit_normal(const Triangle& triangle) {
    const Normal normal = triangle.normal();
    return unit_vector({static_cast<double>(normal.along[0]), static_cast<double>(normal.along[1]),
                        static_cast<double>(normal.along[2])});
  }
};

}  // namespace voxhood::detail
