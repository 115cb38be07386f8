// In every frame, a twisting knot is voxelised, moved through a pebble and collided with it.
#include <CLI/CLI.hpp>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "common/options.hpp"
#include "voxhood/io.hpp"
#include "voxhood/voxhood.hpp"

namespace {

struct Options {
  std::string moving_mesh = VOXHOOD_ASSETS "/knot.obj";
  std::string fixed_mesh = VOXHOOD_ASSETS "/pebble.obj";
  int resolution = 512;
  int frames = 30;
  voxhood::Backend backend = voxhood::Backend::automatic;
};

voxhood::Double3 center_of(const voxhood::Box& box) {
  return {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2, (box.min.z + box.max.z) / 2};
}

/// The mesh about its centre, twisted around the x axis by `angle` from end to end.
std::vector<voxhood::Double3> twisted(const voxhood::io::Mesh& mesh, double angle) {
  const voxhood::Box box = mesh.bounds();
  const voxhood::Double3 center = center_of(box);
  const double rate = box.max.x > box.min.x ? angle / (box.max.x - box.min.x) : 0;
  std::vector<voxhood::Double3> vertices;
  vertices.reserve(mesh.vertices.size());
  for (const voxhood::Double3& vertex : mesh.vertices) {
    const voxhood::Double3 at{vertex.x - center.x, vertex.y - center.y, vertex.z - center.z};
    const double cosine = std::cos(rate * at.x);
    const double sine = std::sin(rate * at.x);
    vertices.emplace_back(at.x, cosine * at.y - sine * at.z, sine * at.y + cosine * at.z);
  }
  return vertices;
}

template <class Work>
double milliseconds_of(voxhood::Backend backend, Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  voxhood::synchronize(backend);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void animate(const Options& options) {
  const voxhood::io::Mesh fixed_mesh = voxhood::io::read_mesh(options.fixed_mesh);
  const voxhood::io::Mesh moving_mesh = voxhood::io::read_mesh(options.moving_mesh);
  const voxhood::Box fixed_box = fixed_mesh.bounds();
  const voxhood::Box moving_box = moving_mesh.bounds();

  // Grids that collide must share one space.
  const voxhood::GridSettings settings{.space = voxhood::GridSpace::fit(fixed_box, options.resolution),
                                       .backend = options.backend};
  const voxhood::Grid fixed = voxhood::voxelize(fixed_mesh.view(), settings);
  voxhood::Grid moving(settings);
  voxhood::Voxelizer voxelizer;

  // A renderer would have these in GPU memory already.
  const voxhood::Buffer<std::uint32_t> indices(moving_mesh.indices, moving.memory());
  voxhood::Buffer<voxhood::Double3> vertices(moving_mesh.vertices.size(), moving.memory());
  voxhood::Buffer<std::uint64_t> shared(1, moving.memory());

  const voxhood::Backend backend = moving.backend();
  std::cout << "back end: " << voxhood::name_of(backend);
  if (backend != options.backend && backend == voxhood::Backend::cpu) {
    std::cout << " (" << voxhood::why_no_cuda() << ")";
  }
  std::cout << "\nfixed mesh: " << voxhood::statistics(fixed).voxels << " voxels\n"
            << "frame  moving voxels  rebuild ms  collide ms  shared voxels\n";

  const double travel = fixed_box.max.x - fixed_box.min.x + moving_box.max.x - moving_box.min.x;
  for (int frame = 0; frame < options.frames; ++frame) {
    const double progress = static_cast<double>(frame) / (options.frames - 1);
    vertices.upload(twisted(moving_mesh, 3 * std::sin(7 * progress)));
    voxhood::Double3 position = center_of(fixed_box);
    position.x += (progress - 0.5) * travel;

    // The blocking build grows the grid when it must, which it does in the first frame.
    const double rebuild = milliseconds_of(backend, [&] {
      voxelizer.build(moving, {vertices, indices}, voxhood::Transform::translation(position));
    });
    const double collide =
        milliseconds_of(backend, [&] { voxhood::count_shared_voxels_async(fixed, moving, shared.data()); });

    std::printf("%5d  %13llu  %10.3f  %10.3f  %13llu\n", frame,
                static_cast<unsigned long long>(voxhood::statistics(moving).voxels), rebuild, collide,
                static_cast<unsigned long long>(shared.download().front()));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  CLI::App app("Sweeps a deforming mesh through another, and prints each frame's times and overlap.",
               "voxhood-demo");
  app.add_option("moving", options.moving_mesh, "An OBJ file to twist and move");
  app.add_option("fixed", options.fixed_mesh, "An OBJ file to sweep it through");
  add_numbers(app, "--resolution", options.resolution, "Voxels along the fixed mesh")->capture_default_str();
  add_numbers(app, "--frames", options.frames, "How many")
      ->check(CLI::Range(2, 1'000'000))
      ->capture_default_str();
  add_backend_option(app, options.backend);
  CLI11_PARSE(app, argc, argv);
  animate(options);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "voxhood-demo: " << error.what() << '\n';
  return 1;
}
