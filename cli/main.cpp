#include <CLI/CLI.hpp>
#include <csignal>
#include <exception>
#include <iostream>
#include <new>

#include "commands.hpp"
#include "common/options.hpp"

namespace {

constexpr const char* kAnyFile = "An OBJ, STL, PLY, OFF, glTF, GLB, XYZ, PCD, binvox, .vox or .vxh file";

CLI::Option* add_voxel_size(CLI::App& command, cli::TableOptions& options) {
  return add_numbers(command, "--voxel-size", options.voxel_size, "A voxel's side, in the mesh's units");
}

void add_resolution(CLI::App& command, cli::TableOptions& options, CLI::Option* voxel_size) {
  add_numbers(command, "--resolution", options.resolution,
              "Voxels along the mesh's longest side; the grid starts at its lowest corner")
      ->excludes(voxel_size);
}

void add_common_options(CLI::App& command, cli::CommonOptions& options) {
  add_backend_option(command, options.backend);
  command.add_flag("--json", options.json, "Print one JSON object");
}

void add_table_options(CLI::App& command, cli::TableOptions& options, CLI::Option* voxel_size) {
  add_numbers(command, "--origin", options.origin, "The lowest corner of voxel 0,0,0 (default 0 0 0)")
      ->type_name("X Y Z")
      ->needs(voxel_size);
  add_numbers(command, "--load-factor", options.load_factor,
              "Bricks per slot, from 0.25 to 0.99 (default 0.9)");
}

void add_grid_options(CLI::App& command, cli::GridOptions& options, CLI::Option* voxel_size) {
  add_table_options(command, options, voxel_size);
  add_mode_option(command, options.mode);
  command.add_flag("--cut-out", options.cuts_out,
                   "Set no voxels where the material is transparent, as around a leaf");
  add_common_options(command, options);
}

void add_voxelize(CLI::App& app, cli::VoxelizeOptions& options) {
  CLI::App& command = *app.add_subcommand("voxelize", "Find the voxels of a mesh's surface or solid");
  command.add_option("mesh", options.mesh, kAnyFile)->required();
  CLI::Option* voxel_size = add_voxel_size(command, options);
  add_resolution(command, options, voxel_size);
  add_grid_options(command, options, voxel_size);
  command.add_option(
      "-o,--output", options.output,
      "Write the voxels to this .csv, .npy, .binvox, .vox, .ply, .obj, .glb, .vdb, .nvdb or .vxh file");
  command.add_flag("--merge-faces", options.merges_faces,
                   "In a .ply, .obj or .glb file, join faces of one plane and colour");
  command.add_flag_callback(
      "--first-triangle", [&options] { options.coloring = voxhood::Coloring::first_triangle; },
      "Give a voxel its first triangle's vertex colours, not the mean of its surface");
  command.callback([&options] { cli::voxelize(options); });
}

void add_field(CLI::App& app, cli::FieldOptions& options) {
  CLI::App& command =
      *app.add_subcommand("field", "Find signed distances to a mesh, and remesh or offset it");
  command.add_option("mesh", options.mesh, kAnyFile)->required();
  CLI::Option* voxel_size = add_voxel_size(command, options);
  add_resolution(command, options, voxel_size);
  add_numbers(command, "--band", options.band,
              "Voxels on each side of the surface that get distances, from 2 to 32 (default 3)");
  add_numbers(command, "--offset", options.offset,
              "Move the surface outwards, or inwards if negative; in the mesh's units, and inside the band");
  command.add_flag("--sheet", options.is_sheet, "The mesh encloses nothing, as cloth or a terrain");
  add_numbers(command, "--thickness", options.thickness, "A sheet's, in voxels, from 0 to 32 (default 2)");
  add_table_options(command, options, voxel_size);
  add_common_options(command, options);
  command.add_option(
      "-o,--output", options.output,
      "Write the field to this .vxh, .vdb or .nvdb file, or its surface to this .ply, .obj or .glb file");
  command.callback([&options] { cli::field(options); });
}

void add_collide(CLI::App& app, cli::CollideOptions& options) {
  CLI::App& command = *app.add_subcommand("collide", "Count the voxels that two meshes share");
  command.add_option("a", options.mesh_a, kAnyFile)->required();
  command.add_option("b", options.mesh_b, "Another, which --offset moves")->required();
  add_numbers(command, "--offset", options.offset, "How far to move b")->type_name("X Y Z");
  add_grid_options(command, options, add_voxel_size(command, options));
  command.callback([&options] { cli::collide(options); });
}

void add_intersect(CLI::App& app, cli::IntersectOptions& options) {
  CLI::App& command =
      *app.add_subcommand("intersect", "Find where triangles intersect, come near, or collide as they move");
  command.add_option("a", options.mesh_a, "An OBJ, STL, PLY, OFF, glTF or GLB file")->required();
  CLI::Option* const mesh_b =
      command.add_option("b", options.mesh_b, "Another; then only pairs between the two count");
  add_numbers(command, "--margin", options.margin,
              "Find vertex-face and edge-edge pairs within this distance, in the mesh's units");
  command.add_option("--to", options.next_a, "Find impacts while a's vertices move to those of this file");
  command.add_option("--b-to", options.next_b, "The same for b, which otherwise stands still")->needs(mesh_b);
  CLI::Option* const weld = command.add_flag("--weld", options.welds,
                                             "Join vertices at equal positions (default for STL and glTF)");
  command
      .add_flag("--no-weld", options.never_welds,
                "Keep the file's vertices apart (default for OBJ, PLY and OFF)")
      ->excludes(weld);
  add_common_options(command, options);
  command.add_option("-o,--output", options.output, "Write the pairs to this .csv file");
  command.callback([&options] { cli::intersect(options); });
}

void add_info(CLI::App& app, cli::InfoOptions& options) {
  CLI::App& command =
      *app.add_subcommand("info", "Describe a file of triangles, points, voxels or distances");
  command.add_option("file", options.file, kAnyFile)->required();
  add_common_options(command, options);
  command.callback([&options] { cli::info(options); });
}

int run(int argc, char** argv) {
  CLI::App app("Turns meshes into sparse voxels and distance fields, and collides them.", "voxhood");
  app.set_version_flag("--version", VOXHOOD_VERSION);
  app.allow_windows_style_options(false);  // A path may start with a slash there too.
  app.require_subcommand(1);
  cli::VoxelizeOptions voxelize_options;
  cli::FieldOptions field_options;
  cli::CollideOptions collide_options;
  cli::IntersectOptions intersect_options;
  cli::InfoOptions info_options;
  add_voxelize(app, voxelize_options);
  add_field(app, field_options);
  add_collide(app, collide_options);
  add_intersect(app, intersect_options);
  add_info(app, info_options);
  CLI11_PARSE(app, argc, argv);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
#ifdef SIGXFSZ
  // A write past the limit on a file's size then fails, and is cleaned up like any other.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  try {
    return run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "voxhood: out of host memory\n";
  } catch (const std::exception& error) {
    std::cerr << "voxhood: " << error.what() << '\n';
  }
  return 1;
}
