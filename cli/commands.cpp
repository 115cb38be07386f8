#include "commands.hpp"

#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>
#include <iostream>

#include "input.hpp"
#include "measures.hpp"
#include "progress_line.hpp"
#include "report.hpp"
#include "voxhood/io.hpp"
#include "voxhood/voxhood.hpp"

namespace cli {
namespace {

voxhood::Double3 vector_of(const std::array<double, 3>& xyz) { return {xyz[0], xyz[1], xyz[2]}; }

/// A voxel file supplies whatever the options leave unspecified.
voxhood::GridSpace space_for(const GridOptions& options, const Input& input, const std::string& needed) {
  if (input.grid && !options.origin &&
      (!options.voxel_size || is_same_size(*options.voxel_size, input.grid->space().voxel_size))) {
    return input.grid->space();
  }
  if (!options.voxel_size) throw voxhood::Error(needed + " is required for a mesh");
  return {*options.voxel_size, options.origin ? vector_of(*options.origin) : voxhood::Double3{}};
}

/// Starts a write and cancels it, so that a path that cannot be written is refused before the build. A pipe
/// or a link to nothing would show the attempt.
void require_writable(const std::filesystem::path& path) {
  std::error_code ignored;
  if (is_other(path, ignored) || (is_symlink(path, ignored) && !exists(path, ignored))) return;
  bool has_opened = false;
  try {
    voxhood::io::replace_file(path, [&](std::ostream& /*file*/) {
      has_opened = true;
      throw voxhood::Error("cancelled");
    });
  } catch (const voxhood::Error& /*error*/) {
    if (!has_opened) throw;
  }
}

volatile std::sig_atomic_t caught_signal = 0;

/// Ctrl-C cancels the write cleanly, so that no partial file is left beside the output.
void write(const voxhood::Grid& grid, const std::string& path) {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int caught) {
      caught_signal = caught;
      std::signal(caught, SIG_DFL);
    });
  }
  ProgressLine progress("writing " + path);
  const auto on_progress = [show = progress.callback()](double share) {
    if (caught_signal != 0) throw voxhood::Error("interrupted");
    show(share);
  };
  voxhood::io::write_voxels(grid, path, {on_progress});
}

/// Only a .vxh file holds layers other than colours, and resampling keeps no others either.
void warn_of_lost_layers(const std::vector<voxhood::LayerInfo>& read, const voxhood::Grid& written,
                         const std::string& path) {
  const bool holds_layers = CLI::detail::to_lower(path).ends_with(".vxh");
  for (const voxhood::LayerInfo& layer : read) {
    if (layer.name == "colors" || (holds_layers && written.has_layer(layer.name))) continue;
    std::cerr << "voxhood: warning: " << path << " lacks the layer \"" << layer.name
              << "\": " << (holds_layers ? "resampling keeps only colours" : "its format cannot hold it")
              << '\n';
  }
}

}  // namespace

void voxelize(const VoxelizeOptions& options) {
  const bool keeps_colors = options.output && voxhood::io::stores_colors(*options.output);
  if (options.output) require_writable(*options.output);
  Input input(options.mesh, options.backend);
  const std::size_t triangles = input.mesh.indices.size() / 3;
  const voxhood::GridSpace space = options.resolution
                                       ? input.space_for(*options.resolution)
                                       : space_for(options, input, "--resolution or --voxel-size");
  const std::vector layers = input.grid ? input.grid->layers() : std::vector<voxhood::LayerInfo>();
  const voxhood::Grid grid = std::move(input).into_grid(space, options, keeps_colors);
  if (options.output) {
    write(grid, *options.output);
    warn_of_lost_layers(layers, grid, *options.output);
  }
  Report report = table_facts(grid, options);
  report["triangles"] = triangles;
  report.update(grid_facts(grid, options));
  print(report, options);
}

void collide(const CollideOptions& options) {
  Input first(options.mesh_a, options.backend);
  Input second(options.mesh_b, options.backend);
  const voxhood::GridSpace space = space_for(options, first.grid ? first : second, "--voxel-size");
  const voxhood::Grid a = std::move(first).into_grid(space, options);
  const voxhood::Grid b =
      std::move(second).into_grid(space, options, /*keeps_colors=*/false, vector_of(options.offset));
  Report report{
      {"voxels", voxhood::count_shared_voxels(a, b)},
      {"voxels_a", voxhood::statistics(a).voxels},
      {"voxels_b", voxhood::statistics(b).voxels},
  };
  report.update(grid_facts(a, options));
  report["mode"] = voxhood::name_of(options.mode);
  print(report, options);
}

void info(const InfoOptions& options) {
  const Input input(options.file, options.backend);
  Report report;
  if (input.grid) {
    report = table_facts(*input.grid, options);
    report.update(grid_facts(*input.grid, options));
  } else {
    const ProgressLine progress("measuring " + options.file);
    report = {
        {"triangles", input.mesh.indices.size() / 3},
        {"vertices", input.mesh.vertices.size()},
        {"area", area_of(input.mesh)},
        {"open_edges", open_edges_of(input.mesh)},
        {"colors", !input.mesh.colors.empty()},
        {"instances", input.instances},
        {"animation_seconds", input.duration},
    };
  }
  const voxhood::Box bounds = input.bounds();
  report["min"] = list_of(bounds.min);
  report["max"] = list_of(bounds.max);
  print(report, options);
}

}  // namespace cli
