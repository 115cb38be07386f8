#include "hard_input.hpp"

#include <cmath>

#include "common/shapes.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

Section time_resting_cubes(const Stopwatch& stopwatch) {
  constexpr double kDepth = 0.125;
  Section section{"contacts of cubes that rest on a floor"};
  Stream stream = stopwatch.machine->stream();
  Grid floor({.mode = Mode::solid, .backend = stopwatch.machine->backend()}, stream);
  Editor().add(floor, Box{{-600, -9, -600}, {600, 1, 600}}, {}, stream);
  for (const std::size_t count : {1U, 1000U}) {
    for (const int side : {4, 20, 100, 500}) {
      // That would take a CPU minutes.
      if (count > 1 && side > 100 && stopwatch.machine->backend() == Backend::cpu) continue;
      const double half = side / 2.0;
      std::vector<OrientedBox> cubes;
      for (std::size_t number = 0; number < count; ++number) {
        const double turn = 0.2 + static_cast<double>(number);
        cubes.push_back({{std::sin(turn), 1 + half - kDepth, 0.3},
                         {half, half, half},
                         {0, std::sin(turn), 0, std::cos(turn)}});
      }
      const Buffer<OrientedBox> local(cubes, floor.memory(), stream);
      Buffer<std::uint32_t> counts(count, floor.memory(), stream);
      Buffer<Contact> rows(4 * count, floor.memory(), stream);
      const Timing& timing = section.timings.emplace_back(
          stopwatch.time(std::to_string(count) + " with a side of " + std::to_string(side), count, "queries",
                         [&] { find_contacts_async(floor, local, 0, counts, rows, {}, stream); }));
      require_right(counts.download(stream) == std::vector(count, 4U) &&
                        std::ranges::all_of(rows.download(stream),
                                            [](const Contact& contact) {
                                              return std::abs(contact.separation + kDepth) < 1e-6;
                                            }),
                    timing);
    }
  }
  return section;
}

/// A strip one voxel wide, with ten triangles to each voxel of its height.
io::Mesh helix_mesh(std::uint32_t triangles) {
  io::Mesh mesh;
  for (std::uint32_t vertex = 0; vertex < triangles + 2; ++vertex) {
    const double radius = 10 + vertex % 2;
    mesh.vertices.emplace_back(radius * std::cos(0.1 * vertex), radius * std::sin(0.1 * vertex),
                               0.1 * vertex);
    if (vertex >= 2) {
      mesh.indices.insert(mesh.indices.end(), {vertex - 2 + vertex % 2, vertex - 1 - vertex % 2, vertex});
    }
  }
  return mesh;
}

Timing time_solid(const std::string& name, const io::Mesh& mesh, const Stopwatch& stopwatch) {
  Stream stream = stopwatch.machine->stream();
  const Grid oracle = voxelize(mesh.view(), {.mode = Mode::solid, .backend = Backend::cpu});
  Grid grid({.mode = Mode::solid, .capacity = oracle.capacity(), .backend = stopwatch.machine->backend()},
            stream);
  const Buffer<Double3> vertices(mesh.vertices, grid.memory(), stream);
  const Buffer<std::uint32_t> indices(mesh.indices, grid.memory(), stream);
  Voxelizer voxelizer;
  const Timing timing = stopwatch.time(name, mesh.indices.size() / 3, "triangles",
                                       [&] { voxelizer.build_async(grid, {vertices, indices}, {}, stream); });
  require_right(statistics(grid, stream).digest == statistics(oracle).digest, timing);
  return timing;
}

Section time_open_meshes(const Stopwatch& stopwatch) {
  Section section{"solids of meshes that are all holes"};
  for (const std::uint32_t count : {160U, 1600U, 16'000U, 160'000U}) {
    const std::string triangles = std::to_string(count) + " triangles: ";
    section.timings.push_back(
        time_solid(triangles + "loose, within 3 voxels", test::loose_triangles_mesh(count, 3), stopwatch));
    section.timings.push_back(time_solid(triangles + "a helical strip", helix_mesh(count), stopwatch));
  }
  return section;
}

}  // namespace

std::vector<Section> time_hard_input(const Stopwatch& stopwatch) {
  return {time_resting_cubes(stopwatch), time_open_meshes(stopwatch)};
}

}  // namespace voxhood::bench
