// The command `field`.
#include <cmath>
#include <sstream>
#include <utility>

#include "commands.hpp"
#include "input.hpp"
#include "measures.hpp"
#include "output.hpp"
#include "progress_line.hpp"
#include "report.hpp"
#include "utf8_path.hpp"
#include "voxhood/io.hpp"
#include "voxhood/voxhood.hpp"
#include "warnings.hpp"

namespace cli {
namespace {

using voxhood::DistanceField;
using voxhood::FieldSettings;

/// Throws if a setting is out of range, before any file is read.
FieldSettings checked_settings(const FieldOptions& options) {
  FieldSettings settings{.encloses = !options.is_sheet, .backend = voxhood::Backend::cpu};
  settings.band = options.band.value_or(settings.band);
  settings.sheet_thickness = options.thickness.value_or(settings.sheet_thickness);
  settings.load_factor = options.load_factor.value_or(settings.load_factor);
  const DistanceField trial(settings);
  settings.backend = options.backend;
  return settings;
}

void require_inside_band(double offset, const FieldSettings& settings) {
  const double size = settings.space.voxel_size;
  if (std::abs(offset) < settings.band * size) return;
  const double enough = std::ceil(std::abs(offset) / size) + 1;
  std::ostringstream message;
  message << "the offset is " << offset << "; it must lie inside the band, which reaches " << settings.band
          << " voxels or " << settings.band * size << " of the mesh's units from the surface; use ";
  if (enough <= voxhood::kMaxBand) message << "--band " << enough << " or ";
  message << "larger voxels";
  throw voxhood::Error(message.str());
}

/// Whether a saved field already has the space and the band that the options ask for.
bool can_be_kept(const DistanceField& saved, const FieldOptions& options) {
  const voxhood::GridSpace& space = saved.space();
  return !options.resolution && options.band.value_or(saved.band()) == saved.band() &&
         is_same_size(options.voxel_size.value_or(space.voxel_size), space.voxel_size) &&
         (!options.origin || vector_of(*options.origin) == space.origin);
}

/// Completes the settings, and replaces a saved field that does not suit them by its surface.
FieldSettings settings_for(Input& input, const FieldOptions& options, FieldSettings settings) {
  const bool has_triangles = !input.mesh.indices.empty();
  if (!has_triangles && (options.is_sheet || options.thickness)) {
    warn(input.path + " has no triangles, so --sheet and --thickness do not apply");
    settings.encloses = true;
    settings.sheet_thickness = FieldSettings{}.sheet_thickness;
  }
  if (input.field) {
    if (can_be_kept(*input.field, options)) return input.field->settings();
    settings.band = options.band.value_or(input.field->band());
    input.replace_field_by_surface();
  }
  settings.space = input.space_for(options, "--resolution or --voxel-size");
  settings.channels.colors =
      options.output && (input.grid ? input.grid->channels().colors : input.has_mesh_colors());
  return settings;
}

/// Puts the file's name before any error.
template <class Source>
void build_from(const Source& source, const std::string& path, DistanceField& field) {
  try {
    const ProgressLine progress("measuring distances to " + path);
    voxhood::FieldBuilder().build(field, source);
  } catch (const voxhood::Error& error) {
    throw voxhood::Error(path + ": " + error.what());
  }
}

DistanceField field_of(Input input, const FieldOptions& options, const FieldSettings& settings) {
  const std::string path = input.path;
  if (input.field) {
    if (options.load_factor) warn(path + " holds a table, to which --load-factor does not apply");
    require_inside_band(options.offset, settings);
    return std::move(*input.field);
  }
  DistanceField field(settings);
  require_inside_band(options.offset, settings);
  if (input.mesh.indices.empty()) {
    GridOptions for_grid;
    for_grid.backend = options.backend;
    build_from(std::move(input).into_grid(settings.space, for_grid, settings.channels.colors), path, field);
  } else {
    build_from(input.mesh.view(), path, field);
    warn_of_repairs(path, field.status(), "get a --thickness where they seal no solid");
  }
  return field;
}

/// Extracting at the offset would do for a surface, but that comes out rough near the band's edge.
DistanceField moved_by(double offset, DistanceField field, const std::string& path) {
  if (offset == 0) return field;
  DistanceField other(field.settings());
  // A face that is buried in the solid would otherwise get a shell of its own.
  if (offset < 0) {
    build_from(voxhood::FieldRedistance{field}, path, other);
    std::swap(field, other);
  }
  build_from(voxhood::FieldOffset{field, offset}, path, other);
  return other;
}

Report write_surface(const DistanceField& field, const std::string& path) {
  const voxhood::ExtractedMesh surface = [&] {
    const ProgressLine progress("extracting the surface");
    return voxhood::extract_mesh(field);
  }();
  write_with_progress(
      path, [&](const auto& settings) { voxhood::io::write_mesh(surface, utf8_path(path), settings); });
  return {{"vertices", surface.vertices.size()},
          {"triangles", surface.indices.size() / 3},
          {"volume", volume_of(surface)}};
}

}  // namespace

void field(const FieldOptions& options) {
  const bool is_for_surface = options.output && !voxhood::io::stores_distances(utf8_path(*options.output));
  const FieldSettings asked = checked_settings(options);
  if (options.output) require_writable(*options.output);
  Input input(options.mesh, {.backend = options.backend, .reads_materials = options.output.has_value()});
  const std::vector layers = input.layers();
  Report report{{"input_triangles", input.mesh.indices.size() / 3}, {"offset", options.offset}};
  const FieldSettings settings = settings_for(input, options, asked);
  const DistanceField field =
      moved_by(options.offset, field_of(std::move(input), options, settings), options.mesh);
  report.update(field_facts(field, options));

  if (options.output) {
    const std::string& path = *options.output;
    if (is_for_surface) {
      report.update(write_surface(field, path));
    } else {
      write_with_progress(path,
                          [&](const auto& how) { voxhood::io::write_field(field, utf8_path(path), how); });
    }
    warn_of_lost_layers(layers, field.bricks(), path, "a new field keeps only colours");
  }
  if (!has_surface(field)) {
    warn("the surface of " + options.mesh + " is empty: no voxel's centre lies inside it" +
         (options.offset < 0 ? " at this offset" : ""));
  }
  print(report, options);
}

}  // namespace cli
