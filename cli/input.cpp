#include "input.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

#include "estimate.hpp"
#include "progress_line.hpp"
#include "voxhood/io.hpp"
#include "voxhood/voxhood.hpp"

namespace cli {
namespace {

using voxhood::Double3;
using voxhood::Grid;
using voxhood::GridSpace;

Double3 moved(Double3 point, Double3 offset) {
  return {point.x + offset.x, point.y + offset.y, point.z + offset.z};
}

/// Whether the voxels of one space, once moved, are voxels of another.
bool is_aligned(const GridSpace& from, Double3 offset, const GridSpace& to) {
  const auto is_integral = [&](double distance) {
    return std::abs(std::remainder(distance / to.voxel_size, 1)) < 1e-3;
  };
  const Double3 start = moved(from.origin, offset);
  return is_same_size(from.voxel_size, to.voxel_size) && is_integral(start.x - to.origin.x) &&
         is_integral(start.y - to.origin.y) && is_integral(start.z - to.origin.z);
}

Grid grid_of_points(voxhood::io::Mesh cloud, Double3 offset, voxhood::GridSettings settings) {
  for (Double3& point : cloud.vertices) point = moved(point, offset);
  settings.mode = voxhood::Mode::conservative;
  Grid grid(settings);
  voxhood::Voxelizer voxelizer;
  voxelizer.build_points(grid, cloud.vertices);
  if (settings.channels.colors) voxelizer.scatter_layer(grid, "colors", cloud.vertices, cloud.colors);
  return grid;
}

/// Follows a file's name; empty if its mesh needed no repair.
std::string repairs_in(const voxhood::BuildStatus& status) {
  std::string words;
  if (status.open_edges > 0) {
    words =
        " is not watertight (" + std::to_string(status.open_edges) + " open edges); its holes were capped";
  }
  const auto add = [&](std::uint32_t count, const std::string& what) {
    if (count > 0) words += (words.empty() ? " was repaired: " : "; ") + what + ": " + std::to_string(count);
  };
  add(status.doubled_triangles, "doubled triangles");
  add(status.turned_triangles, "triangles turned over");
  add(status.sealing_triangles, "triangles of open sheets, which fill only the space that they seal off");
  return words;
}

}  // namespace

Input::Input(std::string file, voxhood::Backend backend) : path(std::move(file)) {
  ProgressLine progress("reading " + path);
  auto contents = voxhood::io::read(path, {.backend = backend, .on_progress = progress.callback()});
  if (auto* const model = std::get_if<voxhood::io::Model>(&contents)) {
    instances = model->instances().size();
    duration = model->duration();
    mesh = std::move(*model).merged();
  } else {
    grid = std::get<Grid>(std::move(contents));
  }
}

voxhood::Box Input::bounds() const {
  if (!grid) return mesh.bounds();
  const voxhood::Statistics table = voxhood::statistics(*grid);
  if (table.voxels == 0) return {};
  const GridSpace& space = grid->space();
  const auto corner = [&](voxhood::Int3 voxel, int step) {
    return moved(space.origin, {space.voxel_size * (voxel.x + step), space.voxel_size * (voxel.y + step),
                                space.voxel_size * (voxel.z + step)});
  };
  return {corner(table.min_voxel, 0), corner(table.max_voxel, 1)};
}

GridSpace Input::space_for(std::int32_t resolution) const {
  const auto [low, high] = bounds();
  const double longest = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  if (grid && resolution > 0 &&
      (longest == 0 || std::round(longest / grid->space().voxel_size) == resolution)) {
    return grid->space();
  }
  return GridSpace::fit({low, high}, resolution);
}

Grid Input::into_grid(const GridSpace& space, const GridOptions& options, bool keeps_colors,
                      Double3 offset) && {
  const auto warn = [&](const std::string& words) {
    std::cerr << "voxhood: warning: " << path << words << '\n';
  };
  voxhood::GridSettings settings{.space = space, .mode = options.mode, .backend = options.backend};
  settings.load_factor = options.load_factor.value_or(settings.load_factor);
  if (grid && options.mode != voxhood::GridSettings{}.mode && options.mode != grid->mode()) {
    warn(" holds voxels, to which --mode does not apply");
  }
  if (grid && grid->space() == space && offset == Double3{}) {
    if (options.load_factor) warn(" holds a table, to which --load-factor does not apply");
    return std::move(*grid);
  }
  if (!grid && mesh.indices.empty()) {
    warn(" has no faces, so its " + std::to_string(mesh.vertices.size()) + " points are voxelised");
  }

  // Checking the settings first keeps the file's name out of their error messages.
  Grid result(settings);
  try {
    const ProgressLine progress("voxelising " + path);
    if (grid) {
      mesh = voxhood::io::visible_faces(*grid);
      settings.mode = is_aligned(grid->space(), offset, space) ? voxhood::Mode::solid : voxhood::Mode::filled;
    }
    settings.channels.colors = keeps_colors && !mesh.colors.empty();
    require_memory_for(mesh, settings);
    result = mesh.indices.empty()
                 ? grid_of_points(std::move(mesh), offset, settings)
                 : voxhood::voxelize(mesh.view(), settings, voxhood::Transform::translation(offset));
  } catch (const voxhood::Error& error) {
    throw voxhood::Error(path + ": " + error.what());
  }
  if (const std::string repairs = repairs_in(result.status()); !repairs.empty()) warn(repairs);
  if (result.mode() == voxhood::Mode::solid && !mesh.indices.empty() &&
      voxhood::statistics(result).voxels == 0) {
    warn(
        " encloses no voxel's centre, so its solid is empty; --mode filled also sets the voxels of its "
        "surface");
  }
  return result;
}

}  // namespace cli
