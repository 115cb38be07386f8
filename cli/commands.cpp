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

bool is_mesh_file(const std::string& path) {
  return has_extension(path, ".ply") || has_extension(path, ".obj") || has_extension(path, ".glb");
}

}  // namespace

void voxelize(const VoxelizeOptions& options) {
  const bool keeps_colors = options.output && voxhood::io::stores_colors(utf8_path(*options.output));
  if (options.merges_faces && !is_mesh_file(options.output.value_or(""))) {
    throw voxhood::Error("--merge-faces needs -o with a .ply, .obj or .glb file");
  }
  if (options.output) require_writable(*options.output);
  Input input(options.mesh,
              {.backend = options.backend, .reads_materials = keeps_colors || options.cuts_out});
  const std::vector layers = input.layers();
  input.replace_field_by_surface();
  const std::size_t triangles = input.mesh.indices.size() / 3;
  const voxhood::GridSpace space = input.space_for(options, "--resolution or --voxel-size");
  const voxhood::Grid grid = std::move(input).into_grid(space, options, keeps_colors);
  if (options.output) {
    const std::string& path = *options.output;
    write_with_progress(path, [&](voxhood::io::WriteSettings settings) {
      settings.merges_faces = options.merges_faces;
      voxhood::io::write_voxels(grid, utf8_path(path), settings);
    });
    warn_of_lost_layers(layers, grid, path, "resampling keeps only colours");
  }
  Report report = table_facts(grid, options);
  report["triangles"] = triangles;
  report.update(grid_facts(grid, options));
  print(report, options);
}

void collide(const CollideOptions& options) {
  const voxhood::io::ReadSettings reading{.backend = options.backend, .reads_materials = options.cuts_out};
  Input first(options.mesh_a, reading);
  Input second(options.mesh_b, reading);
  first.replace_field_by_surface();
  second.replace_field_by_surface();
  const voxhood::GridSpace space = (first.own_space ? first : second).space_for(options, "--voxel-size");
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
  const Input input(options.file, {.backend = options.backend});
  Report report;
  if (input.field) {
    report = field_facts(*input.field, options);
  } else if (input.grid) {
    report = table_facts(*input.grid, options);
    report.update(grid_facts(*input.grid, options));
    report.update(body_facts(*input.grid));
  } else {
    const ProgressLine progress("measuring " + options.file);
    report = {
        {"triangles", input.mesh.indices.size() / 3},
        {"vertices", input.mesh.vertices.size()},
        {"area", area_of(input.mesh)},
        {"open_edges", open_edges_of(input.mesh)},
        {"colors", input.has_mesh_colors()},
        {"materials", input.mesh.appearance.materials.size()},
        {"images", input.mesh.appearance.texels.size()},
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
