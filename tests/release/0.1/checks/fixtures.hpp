// The grids from which the release wrote data/vxh.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>
#include <voxhood/voxhood.hpp>

#include "backend.hpp"
#include "brick_key.hpp"

namespace fixtures {

using voxhood::Grid;
using voxhood::Int3;
using voxhood::Mode;

inline constexpr voxhood::Channels kAllChannels{
    .index = true, .voxels = true, .instance_ids = true, .triangle_ids = true, .normals = true, .colors = true};

inline voxhood::GridSettings settings(Mode mode, voxhood::Channels channels, double voxel_size,
                                      double load_factor = 0.9) {
  return {.space = {.voxel_size = voxel_size, .origin = {0.1, -0.2, 0.3}},
          .mode = mode,
          .channels = channels,
          .load_factor = load_factor,
          .backend = backend()};
}

/// Two instances of a coloured, lopsided octahedron, which overlap.
inline void build_gems(Grid& grid) {
  const std::vector<voxhood::Double3> corners{{1.25, 0.125, 0},  {-1, 0.25, 0.125}, {0.125, 1, -0.25},
                                              {0, -1.125, 0.25}, {0.25, 0, 0.875},  {-0.125, -0.25, -1}};
  const std::vector<int> indices{0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
  const std::vector<voxhood::Color> colors{{255, 0, 0, 255},   {0, 255, 0, 255},   {0, 0, 255, 255},
                                           {255, 255, 0, 128}, {0, 255, 255, 255}, {40, 20, 10, 255}};
  const std::vector<voxhood::MeshView> meshes{{corners, indices, colors}};
  const std::vector<voxhood::Instance> instances{
      {.id = 7}, {.transform = voxhood::Transform::translation({0.75, 0.5, -0.25}), .id = 1000}};
  voxhood::Voxelizer().build(grid, voxhood::Scene(meshes, instances, grid.memory()));
}

inline Grid gems(const voxhood::GridSettings& settings) {
  Grid grid(settings);
  build_gems(grid);
  return grid;
}

inline Grid of_voxels(const std::vector<Int3>& voxels, double load_factor = 0.9) {
  Grid grid(settings(Mode::conservative, {.index = true}, 1, load_factor));
  voxhood::Voxelizer().build_voxels(grid, voxels);
  return grid;
}

/// Leaves vacant slots, and gaps among the indices.
inline void edit(Grid& grid) {
  voxhood::Editor editor;
  editor.add(grid, voxhood::Sphere{{-1, 0.5, 0.5}, 0.7}, {.instance_id = 3, .color = {1, 2, 3, 4}});
  editor.carve(grid, voxhood::Box{{0.35, -2, -2}, {3, 2, 0.55}});
}

inline Grid edited(const voxhood::GridSettings& settings) {
  Grid grid = gems(settings);
  edit(grid);
  return grid;
}

/// Full cells of 64, 16 and 4 voxels a side.
inline Grid full_cells() {
  Grid grid({.mode = Mode::solid, .backend = backend()});
  voxhood::Editor editor;
  editor.add(grid, voxhood::Box{{-64, 0, 0}, {0, 64, 64}});
  editor.add(grid, voxhood::Box{{0, 0, 0}, {21, 16, 16}});
  return grid;
}

inline Grid range_ends() {
  constexpr int kLow = -(1 << 21);
  constexpr int kHigh = (1 << 21) - 1;
  std::vector<Int3> voxels{{0, 0, 0}, {-1, -1, -1}};
  for (int corner = 0; corner < 8; ++corner) {
    voxels.emplace_back(corner & 1 ? kHigh : kLow, corner & 2 ? kHigh : kLow, corner & 4 ? kHigh : kLow);
  }
  return of_voxels(voxels);
}

/// A voxel in each of the bricks of a small cube that have the lowest hashes, or the highest.
inline Grid crowded(std::size_t bricks, bool at_start) {
  std::vector<Int3> voxels;
  for (int brick = 0; brick < 4096; ++brick) {
    voxels.emplace_back(brick % 16 * 4 + brick % 3, brick / 16 % 16 * 4 + brick % 4, brick / 256 * 4 + brick % 2);
  }
  const auto rank = [&](Int3 voxel) { return BrickKey::of(voxel).hash() ^ (at_start ? 0 : ~0U); };
  std::stable_sort(voxels.begin(), voxels.end(), [&](Int3 a, Int3 b) { return rank(a) < rank(b); });
  voxels.resize(bricks);
  return of_voxels(voxels, 0.99);
}

/// Bricks with one hash, which only the key's high word puts in order.
inline Grid same_hash() {
  std::vector<Int3> voxels;
  for (const std::uint32_t high : {0x8000080U, 0x123456U, 0xfffffffU, 0x7ffff7fU}) {
    BrickKey key{0, high};
    key.low = 0x5eed5eedU ^ key.scrambled_high();
    voxels.push_back(key.first_voxel());
  }
  return of_voxels(voxels);
}

/// Rows of points, of which the first two have aged out.
inline Grid aged() {
  voxhood::AgingGrid map(settings(Mode::conservative, {.voxels = true}, 0.5), /*lifetime=*/3);
  for (int frame = 0; frame < 5; ++frame) {
    std::vector<voxhood::Double3> points{{9, 9, 9}};
    for (int step = 0; step < 20; ++step) points.emplace_back(step * 0.5 - 4, frame, step % 3);
    map.add_frame(points);
  }
  return map.grid().copy_to(map.grid().memory());
}

inline void for_each(const std::function<void(const std::string& name, const Grid&)>& visit) {
  for (const Mode mode : {Mode::conservative, Mode::thin, Mode::solid, Mode::filled}) {
    const std::string name(voxhood::name_of(mode));
    visit(name, gems(settings(mode, {}, 0.1)));
    visit(name + "-index", gems(settings(mode, {.index = true}, 0.1)));
    visit(name + "-channels", gems(settings(mode, kAllChannels, 0.4)));
  }
  visit("some-channels", gems(settings(Mode::thin, {.triangle_ids = true, .colors = true}, 0.3)));
  visit("load-0.25", gems(settings(Mode::conservative, {.index = true}, 0.15, 0.25)));
  visit("load-0.99", gems(settings(Mode::conservative, {.index = true}, 0.1, 0.99)));
  visit("empty", Grid(settings(Mode::conservative, {}, 1)));
  visit("empty-channels", Grid(settings(Mode::solid, kAllChannels, 1)));
  visit("edited-surface", edited(settings(Mode::conservative, kAllChannels, 0.4)));
  visit("edited-solid", edited(settings(Mode::solid, {.index = true}, 0.1)));
  visit("aged", aged());
  visit("full-cells", full_cells());
  visit("range-ends", range_ends());
  visit("same-hash", same_hash());
  visit("saturated-push", crowded(310, true));
  visit("pushed-past-the-end", crowded(40, false));
}

}  // namespace fixtures
