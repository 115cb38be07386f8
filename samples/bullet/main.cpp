// Bullet with voxhood as a collision shape: a wall is carved, and its loose pieces fall and stack. The solver
// is Bullet's. To use fields in your own Bullet program, copy convert.hpp and the files field_*.
#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <string>

#include "common/options.hpp"
#include "report.hpp"
#include "scenes.hpp"
#include "voxhood/io/write.hpp"

int main(int argc, char** argv) try {
  std::string output;
  bool is_tower = false;
  int steps = 360;
  CLI::App app("Carves a wall of 5 cm voxels, and lets Bullet drop and stack the loose pieces.",
               "voxhood-bullet");
  app.add_option("-o,--output", output, "An OBJ or PLY file for the scene as it ends");
  app.add_flag("--tower", is_tower, "Stack ten voxel blocks instead");
  add_numbers(app, "--steps", steps, "Of 1/120 s")->check(CLI::Range(0, 1'000'000))->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  World world;
  add_floor(world);
  if (is_tower) {
    add_tower(world);
  } else {
    const Breakage voxels = add_carved_wall(world);
    add_props(world);
    std::cout << "voxels after carving: " << voxels.after_carving << "\nstanding voxels: " << voxels.standing
              << "\nloose voxels: " << voxels.loose << '\n';
  }

  const std::vector<btVector3> start = positions_in(world);
  for (int step = 0; step < steps; ++step) world.step();
  print_figures(world, start);
  if (!output.empty()) voxhood::io::write_mesh(mesh_of(world), output);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "voxhood-bullet: " << error.what() << '\n';
  return 1;
}
