#include "commands.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "voxhood/io/mesh.hpp"
#include "voxhood/io/voxel_file.hpp"
#include "voxhood/voxhood.hpp"

namespace cli {
namespace {

using Report = nlohmann::ordered_json;

voxhood::Double3 vector_of(const std::array<double, 3>& xyz) { return {xyz[0], xyz[1], xyz[2]}; }

voxhood::GridSettings settings_for(const CommonOptions& options) {
  return {.space = {options.voxel_size, vector_of(options.origin)},
          .mode = options.mode,
          .load_factor = options.load_factor,
          .backend = options.backend};
}

/// A fault in the mesh gets the file's name; one in the settings does not.
voxhood::Grid build_grid(const std::string& path, const voxhood::io::Mesh& mesh,
                         const voxhood::GridSettings& settings, const voxhood::Transform& transform = {}) {
  voxhood::Grid grid(settings);
  try {
    voxhood::Voxelizer().build(grid, mesh.view(), transform);
  } catch (const voxhood::Error& error) {
    throw voxhood::Error(path + ": " + error.what());
  }
  if (const std::uint32_t open_edges = grid.status().open_edges; open_edges > 0) {
    std::cerr << "voxhood: warning: " << path << " is not watertight (" << open_edges
              << " open edges); its holes were capped\n";
  }
  return grid;
}

void add_grid_facts(Report& report, const voxhood::Grid& grid, const CommonOptions& options) {
  const voxhood::GridSpace& space = grid.space();
  report["mode"] = voxhood::name_of(grid.mode());
  report["voxel_size"] = space.voxel_size;
  report["origin"] = {space.origin.x, space.origin.y, space.origin.z};
  report["backend"] = voxhood::name_of(grid.backend());
  if (options.backend == voxhood::Backend::automatic && grid.backend() == voxhood::Backend::cpu) {
    report["why_no_cuda"] = voxhood::why_no_cuda();
  }
}

std::string hexadecimal(std::uint64_t number) {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << number;
  return text.str();
}

void print(const Report& report, bool as_json) {
  if (as_json) {
    std::cout << report.dump() << '\n';
  } else {
    for (const auto& field : report.items()) {
      const Report& value = field.value();
      std::cout << std::left << std::setw(21) << field.key()
                << (value.is_string() ? value.get<std::string>() : value.dump()) << '\n';
    }
  }
  if (!std::cout.flush()) throw voxhood::Error("cannot write to standard output");
}

}  // namespace

void voxelize(const VoxelizeOptions& options) {
  const voxhood::io::Mesh mesh = voxhood::io::read_mesh(options.mesh);
  voxhood::GridSettings settings = settings_for(options);
  if (options.resolution) settings.space = voxhood::GridSpace::fit(mesh.bounds(), *options.resolution);
  const voxhood::Grid grid = build_grid(options.mesh, mesh, settings);
  if (options.output) voxhood::io::write_voxels(grid, *options.output);

  const voxhood::Statistics table = voxhood::statistics(grid);
  Report report{
      {"voxels", table.voxels},
      {"triangles", mesh.indices.size() / 3},
      {"min_voxel", {table.min_voxel.x, table.min_voxel.y, table.min_voxel.z}},
      {"max_voxel", {table.max_voxel.x, table.max_voxel.y, table.max_voxel.z}},
      {"bricks", table.bricks},
      {"bytes", table.bytes},
      {"load_factor", table.load_factor},
      {"mean_probe_distance", table.mean_probe_distance},
      {"max_probe_distance", std::max<std::size_t>(table.probe_histogram.size(), 1) - 1},
      {"digest", hexadecimal(table.digest)},
  };
  add_grid_facts(report, grid, options);
  if (options.json) report["probe_histogram"] = table.probe_histogram;
  print(report, options.json);
}

void collide(const CollideOptions& options) {
  const voxhood::GridSettings settings = settings_for(options);
  const voxhood::Grid a = build_grid(options.mesh_a, voxhood::io::read_mesh(options.mesh_a), settings);
  const voxhood::Grid b = build_grid(options.mesh_b, voxhood::io::read_mesh(options.mesh_b), settings,
                                     voxhood::Transform::translation(vector_of(options.offset)));
  Report report{
      {"voxels", voxhood::count_shared_voxels(a, b)},
      {"voxels_a", voxhood::statistics(a).voxels},
      {"voxels_b", voxhood::statistics(b).voxels},
  };
  add_grid_facts(report, a, options);
  print(report, options.json);
}

}  // namespace cli
