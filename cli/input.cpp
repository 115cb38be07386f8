#include "input.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cloud.hpp"
#include "estimate.hpp"
#include "progress_line.hpp"
#include "utf8_path.hpp"
#include "voxhood/io.hpp"
#include "voxhood/voxhood.hpp"
#include "warnings.hpp"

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

voxhood::Box bounds_of(const Grid& grid) {
  const voxhood::Statistics table = voxhood::statistics(grid);
  if (table.voxels == 0) return {};
  const GridSpace& space = grid.space();
  const auto corner = [&](voxhood::Int3 voxel, int step) {
    return moved(space.origin, {space.voxel_size * (voxel.x + step), space.voxel_size * (voxel.y + step),
                                space.voxel_size * (voxel.z + step)});
  };
  return {corner(table.min_voxel, 0), corner(table.max_voxel, 1)};
}

GridSpace space_at_resolution(const Input& input, std::int32_t resolution) {
  const auto [low, high] = input.bounds();
  const double longest = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  if (input.grid && resolution > 0 &&
      (longest == 0 || std::round(longest / input.grid->space().voxel_size) == resolution)) {
    return input.grid->space();
  }
  return GridSpace::fit({low, high}, resolution);
}

}  // namespace

Input::Input(std::string file, voxhood::io::ReadSettings settings) : path(std::move(file)) {
  ProgressLine progress("reading " + path);
  settings.on_progress = progress.callback();
  settings.on_warning = warn;
  auto contents = voxhood::io::read_any(utf8_path(path), settings);
  if (auto* const model = std::get_if<voxhood::io::Model>(&contents)) {
    instances = model->instances().size();
    duration = model->duration();
    mesh = std::move(*model).merged();
  } else if (auto* const voxels = std::get_if<Grid>(&contents)) {
    own_space = grid.emplace(std::move(*voxels)).space();
  } else {
    own_space = field.emplace(std::get<voxhood::DistanceField>(std::move(contents))).space();
  }
}

voxhood::Box Input::bounds() const {
  if (field) return bounds_of(field->bricks());
  return grid ? bounds_of(*grid) : mesh.bounds();
}

std::vector<voxhood::LayerInfo> Input::layers() const {
  if (!field) return grid ? grid->layers() : std::vector<voxhood::LayerInfo>();
  std::vector channels = field->bricks().layers();
  std::erase_if(channels, [](const voxhood::LayerInfo& layer) { return layer.name == "distances"; });
  return channels;
}

GridSpace Input::space_for(const TableOptions& options, const std::string& needed) const {
  if (options.resolution) return space_at_resolution(*this, *options.resolution);
  if (own_space && !options.origin &&
      (!options.voxel_size || is_same_size(*options.voxel_size, own_space->voxel_size))) {
    return *own_space;
  }
  if (!options.voxel_size) throw voxhood::Error(needed + " is required for a mesh");
  return {*options.voxel_size, options.origin ? vector_of(*options.origin) : Double3{}};
}

void Input::replace_field_by_surface() {
  if (!field) return;
  const ProgressLine progress("extracting the surface of " + path);
  voxhood::ExtractedMesh surface = voxhood::extract_mesh(*field);
  if (surface.indices.empty()) throw voxhood::Error(path + ": its distance field has no surface");
  mesh = {std::move(surface.vertices), std::move(surface.indices), std::move(surface.colors)};
  field.reset();
}

Grid Input::into_grid(const GridSpace& space, const GridOptions& options, bool keeps_colors,
                      Double3 offset) && {
  voxhood::GridSettings settings{.space = space,
                                 .mode = options.mode,
                                 .backend = options.backend,
                                 .coloring = options.coloring,
                                 .cuts_out = options.cuts_out};
  settings.load_factor = options.load_factor.value_or(settings.load_factor);
  if (grid && options.mode != voxhood::GridSettings{}.mode && options.mode != grid->mode()) {
    warn(path + " holds voxels, to which --mode does not apply");
  }
  if (grid && grid->space() == space && offset == Double3{}) {
    if (options.load_factor) warn(path + " holds a table, to which --load-factor does not apply");
    return std::move(*grid);
  }
  if (!grid && mesh.indices.empty()) {
    warn(path + " has no faces, so its " + std::to_string(mesh.vertices.size()) + " points are voxelised");
  }

  // Checking the settings first keeps the file's name out of their error messages.
  Grid result(settings);
  try {
    const ProgressLine progress("voxelising " + path);
    if (grid) {
      mesh = voxhood::io::visible_faces(*grid);
      settings.mode = is_aligned(grid->space(), offset, space) ? voxhood::Mode::solid : voxhood::Mode::filled;
    }
    settings.channels.colors =
        keeps_colors &&
        (settings.coloring == voxhood::Coloring::mean ? has_mesh_colors() : !mesh.colors.empty());
    require_memory_for(mesh, settings);
    if (mesh.indices.empty()) {
      for (Double3& point : mesh.vertices) point = moved(point, offset);
      result = grid_of_points(mesh, settings);
    } else {
      result = voxhood::voxelize(mesh.view(), settings, voxhood::Transform::translation(offset));
    }
  } catch (const voxhood::Error& error) {
    throw voxhood::Error(path + ": " + error.what());
  }
  warn_of_repairs(path, result.status(), "fill only the space that they seal off");
  const bool is_solid = result.mode() == voxhood::Mode::solid;
  const bool may_be_empty = !mesh.indices.empty() && (is_solid || settings.cuts_out);
  if (!may_be_empty || voxhood::statistics(result).voxels > 0) return result;
  if (is_solid) {
    warn(path +
         " encloses no voxel's centre, so its solid is empty; --mode filled also sets the voxels of its "
         "surface");
  } else {
    warn(path + " is transparent everywhere, so --cut-out leaves no voxel");
  }
  return result;
}

}  // namespace cli
