// Finds and counts a surface's vertices and triangles, a block at a time and from bit masks.
//
// A vertex lies on an edge between two voxel centres, and triangles in a cube between eight. An edge or a
// cube belongs to the first stored brick among its corners. That is nearly always the brick of its lowest
// corner, but near the band's edge that brick may be absent. So a block has up to eight parts: its own cubes,
// and those that reach into it from each absent brick below.
#pragma once

#include <cstdint>

#include "field/extract/cases.hpp"
#include "field/neighborhood.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/table/faces.hpp"
#include "voxhood/mesh_extractor.hpp"

namespace voxhood::detail {

struct BlockSurface {
  /// The crossed edges by their lower ends: along each axis in the block, and then from the brick below it.
  std::uint64_t edges[6];

  std::uint8_t vertices_before[6];
  std::uint8_t vertices;
  std::uint8_t parts;  ///< A bit for each that has triangles.
};

/// The cubes of one part.
struct PartCubes {
  std::uint64_t inside[8];  ///< For each corner, the cubes in which it is inside.
  std::uint64_t crossed;

  [[nodiscard]] VOXHOOD_HD std::uint32_t case_number(std::uint32_t cube) const {
    std::uint32_t number = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      number |= (cells_from(inside[corner], cube) & 1) << corner;
    }
    return number;
  }
};

struct SurfaceJob : BlockStep {
  const Steps* distances;
  const CubeCase* cases;
  float level;            ///< The offset, in steps.
  std::uint64_t* inside;  ///< For each block, as are the next three.
  BlockSurface* surfaces;
  std::uint32_t* first_vertices;
  std::uint32_t* first_triangles;
  MeshCounts* totals;

  /// Part k starts in the brick that lies corner_offset(k) below the block.
  [[nodiscard]] VOXHOOD_HD PartCubes cubes_of(const Neighborhood& around, std::uint32_t part) const {
    PartCubes cubes{};
    std::uint64_t owned = cubes_touching(part);
    VOXHOOD_UNROLL
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      const std::uint32_t block = around.block_of_brick(corner_offset(corner) - corner_offset(part));
      cubes.inside[corner] = cells_inside(inside, block);
      if (corner < part && is_stored(block)) owned &= ~cubes_touching(corner);
    }
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      VOXHOOD_UNROLL
      for (int corner = 0; corner < 8; ++corner) {
        if ((corner >> axis & 1) == 0) continue;
        cubes.inside[corner] =
            cells_next_to(cubes.inside[corner ^ 1 << axis], cubes.inside[corner], 2 * axis + 1);
      }
    }
    VOXHOOD_UNROLL
    for (const std::uint64_t corner : cubes.inside) cubes.crossed |= (corner ^ cubes.inside[0]) & owned;
    return cubes;
  }

 private:
  /// The cubes of a brick that have a corner in the brick at corner_offset(corner).
  VOXHOOD_HD static std::uint64_t cubes_touching(std::uint32_t corner) {
    const auto along = [&](int axis) {
      return (corner >> axis & 1) != 0 ? cells_on(2 * axis + 1) : kAllCells;
    };
    return along(0) & along(1) & along(2);
  }
};

struct SurfaceTally {
  std::uint64_t vertices;
  std::uint64_t triangles;

  VOXHOOD_HD friend SurfaceTally operator+(const SurfaceTally& a, const SurfaceTally& b) {
    return {a.vertices + b.vertices, a.triangles + b.triangles};
  }
};

/// One step for each block of capacity, because the scans that follow do not know the true count.
struct CountSurfaceStep {
  SurfaceJob job;

  VOXHOOD_HD SurfaceTally operator()(std::size_t number) const {
    const SurfaceTally tally =
        number < job.block_count() ? survey(job.neighborhoods[number], job.surfaces[number]) : SurfaceTally{};
    job.first_vertices[number] = static_cast<std::uint32_t>(tally.vertices);
    job.first_triangles[number] = static_cast<std::uint32_t>(tally.triangles);
    return tally;
  }

  VOXHOOD_HD void commit(const SurfaceTally& tally) const {
    atomic_add(job.totals->vertices, tally.vertices);
    atomic_add(job.totals->triangles, tally.triangles);
  }

 private:
  VOXHOOD_HD SurfaceTally survey(const Neighborhood& around, BlockSurface& stored) const {
    BlockSurface surface{};
    std::uint32_t triangles = 0;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t part = 0; part < 8; ++part) {
      if (part != 0 && is_stored(around.block_of_brick(corner_offset(part) * -1))) continue;
      const PartCubes cubes = job.cubes_of(around, part);
      VOXHOOD_UNROLL
      for (std::uint32_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t crossed = cubes.inside[0] ^ cubes.inside[1U << axis];
        if (part == 0) surface.edges[axis] = crossed;
        if (part == 1U << axis) surface.edges[3 + axis] = crossed;
      }
      if (cubes.crossed != 0) surface.parts |= static_cast<std::uint8_t>(1U << part);
      for_each_cell(cubes.crossed,
                    [&](std::uint32_t cube) { triangles += job.cases[cubes.case_number(cube)].triangles(); });
    }
    VOXHOOD_UNROLL
    for (std::uint32_t kind = 0; kind < 6; ++kind) {
      surface.vertices_before[kind] = surface.vertices;
      surface.vertices = static_cast<std::uint8_t>(surface.vertices + count_bits(surface.edges[kind]));
    }
    stored = surface;
    return {surface.vertices, triangles};
  }
};

}  // namespace voxhood::detail
