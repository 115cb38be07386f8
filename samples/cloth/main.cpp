// Drops a cloth on a twisting mesh. The mesh's distance field is built anew in every frame, with the
// velocities of its vertices, so that friction drags the cloth along. A TriangleIndex of the cloth keeps it
// from passing through itself.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <iostream>
#include <string>

#include "cloth.hpp"
#include "common/options.hpp"
#include "figures.hpp"
#include "twisting_mesh.hpp"
#include "voxhood/field_builder.hpp"
#include "voxhood/io.hpp"

namespace {

constexpr double kFrameSeconds = 1.0 / 60;

/// The mesh's longest side counts as one metre.
struct Options {
  std::string mesh = VOXHOOD_ASSETS "/pebble.obj";
  std::string output;
  double side = 1.2;
  std::array<double, 2> offset{};
  double friction = 0.6;
  bool is_still = false;
  bool passes_through_itself = false;
  int steps = 120;
  int resolution = 64;
  std::uint32_t particles = 40;
  voxhood::Backend backend = voxhood::Backend::automatic;
};

Cloth cloth_above(const voxhood::Box& box, const Options& options) {
  const double metre = std::max({box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z});
  const double side = options.side * metre;
  const double clearance = side / (options.particles - 1);
  return Cloth({.center = {(box.min.x + box.max.x) / 2 + options.offset[0] * metre, box.max.y + clearance,
                           (box.min.z + box.max.z) / 2 + options.offset[1] * metre},
                .side = side,
                .particles_per_side = options.particles,
                .friction = options.friction,
                .gravity = 9.81 * metre,
                .collides_with_itself = !options.passes_through_itself,
                .backend = options.backend});
}

void simulate(const Options& options) {
  TwistingMesh mesh(voxhood::io::read_mesh(options.mesh));
  const voxhood::GridSpace space = voxhood::GridSpace::fit(mesh.rest_bounds(), options.resolution);
  Cloth cloth = cloth_above(mesh.rest_bounds(), options);
  const std::vector<glm::dvec3> start = cloth.positions();

  // A contact costs one sample if its point lies at least 1.74 voxels inside the band.
  const double band =
      std::clamp(cloth.search_radius() / space.voxel_size + 1.75, voxhood::kMinBand, voxhood::kMaxBand);
  voxhood::DistanceField field(
      {.space = space, .band = band, .channels = {.velocities = true}, .backend = options.backend});
  voxhood::FieldBuilder builder;
  builder.build(field, mesh.view());

  double deepest = 0;
  for (int step = 1; step <= options.steps; ++step) {
    cloth.step(field, kFrameSeconds);
    if (!options.is_still) {
      mesh.pose(step * kFrameSeconds);
      builder.build(field, mesh.view());
    }
    deepest = std::max(deepest, touching(cloth, field).deepest);
  }

  if (!options.output.empty()) voxhood::io::write_mesh(cloth.mesh(), options.output);
  std::cout << "back end: " << voxhood::name_of(field.backend()) << '\n';
  std::printf("deepest penetration: %.3f particle radii\n", deepest);
  std::printf("cloth on the mesh: %.1f%%\n", 100 * touching(cloth, field).share);
  std::printf("cloth above the mesh's foot: %.1f%%\n", 100 * share_above(cloth, mesh.rest_bounds().min.y));
  std::printf("turn of the mesh's top: %.1f degrees\n", glm::degrees(mesh.top_turn()));
  std::printf("turn of the cloth: %.1f degrees\n", glm::degrees(turn_since(cloth, start)));
  std::printf("self-intersections: %zu pairs of triangles\n", self_intersections(cloth, options.backend));
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  CLI::App app("Drops a cloth on a twisting mesh, whose y axis is up and whose longest side counts as 1 m.",
               "voxhood-cloth");
  app.option_defaults()->always_capture_default();
  app.add_option("mesh", options.mesh, "A mesh file");
  app.add_option("-o,--output", options.output, "An OBJ or PLY file for the cloth as it ends");
  app.add_flag("--still", options.is_still, "Do not twist the mesh");
  app.add_flag("--no-self-collision", options.passes_through_itself, "Let the cloth pass through itself");
  add_numbers(app, "--friction", options.friction, "Coulomb's coefficient")->check(CLI::Range(0.0, 10.0));
  add_numbers(app, "--side", options.side, "Of the cloth, in metres")->check(CLI::Range(0.1, 10.0));
  add_numbers(app, "--offset", options.offset, "Of the cloth from the mesh's middle: x and z, in metres");
  add_numbers(app, "--particles", options.particles, "Along the cloth")->check(CLI::Range(2, 1000));
  add_numbers(app, "--resolution", options.resolution, "Voxels along the mesh");
  add_numbers(app, "--steps", options.steps, "Frames of 1/60 s")->check(CLI::Range(0, 1'000'000));
  add_backend_option(app, options.backend);
  CLI11_PARSE(app, argc, argv);
  simulate(options);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "voxhood-cloth: " << error.what() << '\n';
  return 1;
}
