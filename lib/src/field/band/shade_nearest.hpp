// Turns the number of each voxel's nearest triangle into its channels.
#pragma once

#include <cstdint>

#include "layers/channels.hpp"
#include "raster/build_job.hpp"
#include "voxhood/detail/field/triple.hpp"

namespace voxhood::detail {

/// The corners' colours, weighted at the foot of a voxel's centre, or at the triangle's edge near it.
VOXHOOD_HD inline Color color_at_foot(const Triangle& triangle, const Color (&colors)[3], Int3 voxel) {
  const Ints center = Ints::of(voxel) * kUnitsPerVoxel + Ints::all(kUnitsPerVoxel / 2);
  const auto between = [](const Ints& from, const Ints& to) {
    return Floats::of(to - from) * (1.0F / kUnitsPerVoxel);
  };
  const auto corner = [&](int number) {
    return Ints::of(triangle.position(static_cast<std::uint32_t>(number % 3)));
  };
  const Floats normal = cross(between(corner(0), corner(1)), between(corner(0), corner(2))).unit();
  Floats weights = Floats::from([&](int own) {
    return larger(
        dot(cross(between(corner(own + 1), corner(own + 2)), between(corner(own + 1), center)), normal),
        0.0F);
  });
  const float total = weights.manhattan_length();
  weights = total > 0 ? weights * (1 / total) : Floats::all(1.0F / 3);
  const auto blend = [&](std::uint8_t Color::* part) {
    const Floats parts = Floats::from([&](int own) { return static_cast<float>(colors[own].*part); });
    return static_cast<std::uint8_t>(std::floor(dot(weights, parts) + 0.5F));
  };
  return {blend(&Color::red), blend(&Color::green), blend(&Color::blue), blend(&Color::alpha)};
}

/// One step for each index.
struct ShadeNearestStep {
  const TableHeader* table;
  TriangleSource triangles;
  const std::uint32_t* nearest;  ///< It lies in one of the channels.
  ChannelArrays channels;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const std::uint32_t number = ~nearest[index];
    std::uint32_t instance_id = kNoId;
    std::uint32_t triangle_id = kNoId;
    Color color;
    if (number != kNoId) {
      // A cap takes after the triangle at whose edge it starts.
      const bool is_cap = number >= triangles.count();
      const std::uint32_t edge = (number - triangles.count()) / kCapsPerEdge;
      triangles.visit(is_cap ? edge / 3 : number, [&](const MeshSnapper& mesh, TrianglePlace place) {
        instance_id = place.id;
        triangle_id = place.triangle;
        if (channels.colors == nullptr) return;
        Color colors[3];
        mesh.read_colors(place.triangle, colors);
        Triangle triangle{};
        mesh.snap(place.triangle, triangle);
        color = is_cap ? colors[edge % 3]
                       : color_at_foot(triangle, colors,
                                       BrickTable(table).voxel_with(static_cast<std::uint32_t>(index)));
      });
    }
    if (channels.instance_ids != nullptr) channels.instance_ids[index] = instance_id;
    if (channels.triangle_ids != nullptr) channels.triangle_ids[index] = triangle_id;
    if (channels.colors != nullptr) channels.colors[index] = color;
  }
};

}  // namespace voxhood::detail
