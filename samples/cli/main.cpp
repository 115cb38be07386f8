#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <new>

#include "../options.hpp"
#include "commands.hpp"

namespace {

CLI::Option* add_voxel_size(CLI::App& command, cli::CommonOptions& options) {
  return add_numbers(command, "--voxel-size", options.voxel_size, "A voxel's side, in the mesh's units");
}

void add_common_options(CLI::App& command, cli::CommonOptions& options, CLI::Option* voxel_size) {
  add_numbers(command, "--origin", options.origin, "The lowest corner of voxel 0,0,0 (default 0 0 0)")
      ->type_name("X Y Z")
      ->needs(voxel_size);
  add_numbers(command, "--load-factor", options.load_factor, "Bricks per slot, from 0.25 to 0.99")
      ->capture_default_str();
  add_mode_option(command, options.mode);
  add_backend_option(command, options.backend);
  command.add_flag("--json", options.json, "Print one JSON object");
}

void add_voxelize(CLI::App& app, cli::VoxelizeOptions& options) {
  CLI::App& command = *app.add_subcommand("voxelize", "Find the voxels of a mesh's surface or solid");
  command.add_option("mesh", options.mesh, "An OBJ file")->required();
  CLI::Option* voxel_size = add_voxel_size(command, options);
  add_numbers(command, "--resolution", options.resolution,
              "Voxels along the mesh's longest side; the grid starts at its lowest corner")
      ->excludes(voxel_size);
  add_common_options(command, options, voxel_size);
  command.add_option("-o,--output", options.output, "Write the voxels to this .csv file");
  command.callback([&options, voxel_size] {
    if (!options.resolution && voxel_size->count() == 0) {
      throw CLI::RequiredError("--resolution or --voxel-size");
    }
    cli::voxelize(options);
  });
}

void add_collide(CLI::App& app, cli::CollideOptions& options) {
  CLI::App& command = *app.add_subcommand("collide", "Count the voxels that two meshes share");
  command.add_option("a", options.mesh_a, "An OBJ file")->required();
  command.add_option("b", options.mesh_b, "Another, which --offset moves")->required();
  add_numbers(command, "--offset", options.offset, "How far to move b")->type_name("X Y Z");
  add_common_options(command, options, add_voxel_size(command, options)->required());
  command.callback([&options] { cli::collide(options); });
}

int run(int argc, char** argv) {
  CLI::App app("Voxelises meshes into sparse Robin Hood tables, and collides them.", "voxhood");
  app.set_version_flag("--version", VOXHOOD_VERSION);
  app.require_subcommand(1);
  cli::VoxelizeOptions voxelize_options;
  cli::CollideOptions collide_options;
  add_voxelize(app, voxelize_options);
  add_collide(app, collide_options);
  CLI11_PARSE(app, argc, argv);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "voxhood: out of host memory\n";
  } catch (const std::exception& error) {
    std::cerr << "voxhood: " << error.what() << '\n';
  }
  return 1;
}
