// Writes the vertices and triangles that count_steps.hpp has numbered.
#pragma once

#include <cmath>
#include <cstdint>

#include "field/extract/count_steps.hpp"

namespace voxhood::detail {

/// MeshOutput for device code. What is left out is null.
struct MeshPointers {
  Float3* vertices;
  Double3* precise_vertices;
  Float3* normals;
  Color* colors;
  std::uint32_t* indices;
};

/// On one thread.
struct ReportCountsStep {
  MeshCounts* totals;
  const BuildStatus* status;
  std::uint64_t max_vertices;
  std::uint64_t max_triangles;
  MeshCounts* counts;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    totals->overflowed =
        status->overflowed || totals->vertices > max_vertices || totals->triangles > max_triangles;
    *counts = *totals;
  }
};

/// The base of two steps for each block.
struct EmitStep : SurfaceJob {
  static constexpr std::size_t kTeamsPerChunk = 128;

  MeshPointers mesh;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return totals->overflowed ? 0 : block_count(); }
};

struct EmitVerticesStep : EmitStep {
  GridSpace space;
  const Color* field_colors;

  template <class Team>
  VOXHOOD_HD void run(std::size_t number) const {
    const BlockSurface& surface = surfaces[number];
    for (std::uint32_t rank = Team::rank(); rank < surface.vertices; rank += Team::kSize) {
      int kind = 0;
      VOXHOOD_UNROLL
      for (int later = 1; later < 6; ++later) kind += surface.vertices_before[later] <= rank ? 1 : 0;
      const Ints cell = cell_offset(bit_of_rank(surface.edges[kind], rank - surface.vertices_before[kind]));
      const Ints step = unit_along(kind % 3);
      emit(neighborhoods[number], kind < 3 ? cell : cell - step * 4, step, first_vertices[number] + rank);
    }
  }

 private:
  /// Keeps the vertices around a voxel centre apart, so that a reader which welds by position changes
  /// nothing.
  static constexpr float kMinShare = 1.0F / 256;

  VOXHOOD_HD void emit(const Neighborhood& around, const Ints& start, const Ints& step,
                       std::uint32_t index) const {
    const Ints end = start + step;
    const std::int32_t at_start = around.steps_at(distances, start);
    const std::int32_t at_end = around.steps_at(distances, end);
    const std::int32_t from = unclamped(around, at_start, at_end, end + step);
    const std::int32_t to = unclamped(around, at_end, at_start, start - step);
    const float share = smaller(
        larger((level - static_cast<float>(from)) / static_cast<float>(to - from), kMinShare), 1 - kMinShare);

    const Triple<double> in_voxels = Triple<double>::of(Ints::of(around.key().voxel(0)) + start) +
                                     Triple<double>::of(Floats::of(step) * share + Floats::all(0.5F));
    const Triple<double> position = Triple<double>::of(space.origin) + in_voxels * space.voxel_size;
    if (mesh.vertices != nullptr) mesh.vertices[index] = position.narrowed();
    if (mesh.precise_vertices != nullptr) mesh.precise_vertices[index] = {position.x, position.y, position.z};

    // An end beyond the band has no gradient and no colour.
    float towards_end = is_in_band(at_start) ? share : 1;
    if (!is_in_band(at_end)) towards_end = 0;
    if (mesh.normals != nullptr) {
      const Floats blended = gradient_at(around, start, at_start) * (1 - towards_end) +
                             gradient_at(around, end, at_end) * towards_end;
      // Across a thin wall, central differences cancel.
      const auto rise = static_cast<float>(to - from);
      const float blended_rise = dot(blended, Floats::of(step));
      mesh.normals[index] =
          (blended_rise / rise < 0.25F ? blended + Floats::of(step) * (rise - blended_rise) : blended)
              .unit()
              .narrowed();
    }
    if (mesh.colors != nullptr) {
      const Ints nearer = towards_end < 0.5F ? start : end;
      const std::uint32_t block = around.block_of(nearer);
      mesh.colors[index] = is_stored(block) ? field_colors[block + cell_index(nearer)] : Color{};
    }
  }

  /// Extrapolates a distance beyond the band from the next two voxels.
  [[nodiscard]] VOXHOOD_HD std::int32_t unclamped(const Neighborhood& around, std::int32_t own,
                                                  std::int32_t next, const Ints& after_next) const {
    if (is_in_band(own)) return own;
    const std::int32_t extrapolated = 2 * next - around.steps_at(distances, after_next);
    return own > 0 ? larger(own, extrapolated) : smaller(own, extrapolated);
  }

  /// Central differences, or one-sided ones at the band's edge.
  [[nodiscard]] VOXHOOD_HD Floats gradient_at(const Neighborhood& around, const Ints& voxel,
                                              std::int32_t own) const {
    return Floats::from([&](int axis) {
      const std::int32_t below = around.steps_at(distances, voxel - unit_along(axis));
      const std::int32_t above = around.steps_at(distances, voxel + unit_along(axis));
      if (is_in_band(below) == is_in_band(above)) return static_cast<float>(above - below) / 2;
      return static_cast<float>(is_in_band(below) ? own - below : above - own);
    });
  }
};

struct EmitTrianglesStep : EmitStep {
  template <class Team>
  VOXHOOD_HD void run(std::size_t number) const {
    const Neighborhood& around = neighborhoods[number];
    std::size_t next_triangle = first_triangles[number];
    for_each_cell(surfaces[number].parts, [&](std::uint32_t part) {
      const PartCubes cubes = cubes_of(around, part);
      const std::uint32_t count = count_bits(cubes.crossed);
      for (std::uint32_t first = 0; first < count; first += Team::kSize) {
        const bool has_cube = first + Team::rank() < count;
        const std::uint32_t cube = has_cube ? bit_of_rank(cubes.crossed, first + Team::rank()) : 0;
        const CubeCase own = cases[has_cube ? cubes.case_number(cube) : 0];
        next_triangle += emit<Team>(around, own, cube, part, mesh.indices + 3 * next_triangle);
      }
    });
  }

 private:
  /// Each thread brings a cube. They share out the triangles afresh, since a cube has one to five. Returns
  /// how many there are.
  template <class Team>
  VOXHOOD_HD std::uint32_t emit(const Neighborhood& around, CubeCase own, std::uint32_t cube,
                                std::uint32_t part, std::uint32_t* indices) const {
    const std::uint32_t through_own = Team::inclusive_sum(own.triangles());
    const std::uint32_t count = Team::value_at(Team::kSize - 1, through_own);
    for (std::uint32_t first = 0; first < count; first += Team::kSize) {
      const std::uint32_t triangle = first + Team::rank();
      std::uint32_t source = 0;
      VOXHOOD_UNROLL
      for (std::uint32_t step = Team::kSize / 2; step > 0; step /= 2) {
        if (Team::value_at(source + step - 1, through_own) <= triangle) source += step;
      }
      const CubeCase its_case = Team::value_at(source, own);
      const std::uint32_t first_corner =
          3 * (triangle - Team::value_at(source, through_own - own.triangles()));
      const Ints lowest = cell_offset(Team::value_at(source, cube)) - corner_offset(part) * 4;
      if (triangle >= count) continue;
      VOXHOOD_UNROLL
      for (std::uint32_t corner = 0; corner < 3; ++corner) {
        const CubeEdge edge = its_case.edge(first_corner + corner);
        indices[3 * triangle + corner] = vertex_on(around, lowest + corner_offset(edge.start()), edge.axis());
      }
    }
    return count;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t vertex_on(const Neighborhood& around, const Ints& start,
                                                   int axis) const {
    std::uint32_t block = around.block_of(start);
    const int kind = is_stored(block) ? axis : 3 + axis;
    if (!is_stored(block)) block = around.block_of(start + unit_along(axis));
    if (!is_stored(block)) return 0;  // Only in a forged file does a full cell touch an empty one.
    const BlockSurface& owner = surfaces[block / kBlockSize];
    return IndexedBrick{owner.edges[kind], first_vertices[block / kBlockSize] + owner.vertices_before[kind]}
        .index_of(cell_index(start));
  }
};

}  // namespace voxhood::detail
