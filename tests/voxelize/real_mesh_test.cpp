// Reads other people's meshes from the folder VOXHOOD_TEST_MESHES.
#include <cmath>

#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/reference.hpp"

namespace voxhood::test {
namespace {

std::vector<std::filesystem::path> mesh_files() {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(real_meshes())) {
    if (entry.path().extension() == ".obj") files.push_back(entry.path());
  }
  REQUIRE_FALSE(files.empty());
  return files;
}

}  // namespace

TEST_CASE("Real meshes get the CPU's table, also with their triangles shuffled", "[.][meshes]") {
  for (const std::filesystem::path& file : mesh_files()) {
    const io::Mesh mesh = io::read_mesh(file);
    for (const std::int32_t resolution : {256, 1024}) {
      CAPTURE(file, resolution);
      const GridSettings settings{.space = GridSpace::fit(mesh.bounds(), resolution), .backend = backend()};
      const Statistics table = statistics(voxelize(mesh.view(), settings));
      CHECK(table.digest == cpu_digest(mesh.view(), settings));
      CHECK(table.digest == digest_of(voxelize(shuffled(mesh, 1).view(), settings)));
      CHECK(std::max({table.max_voxel.x, table.max_voxel.y, table.max_voxel.z}) == resolution - 1);
    }
  }
}

TEST_CASE("Real meshes get the reference's voxels", "[.][meshes]") {
  for (const std::filesystem::path& file : mesh_files()) {
    const io::Mesh mesh = io::read_mesh(file);
    // A power of two, so that snapping is free of rounding here too.
    const double size = std::exp2(std::round(std::log2(GridSpace::fit(mesh.bounds(), 96).voxel_size)));
    const auto snap = [&](double along) {
      return static_cast<std::int64_t>(std::floor(along / size * kUnits + 0.5));
    };
    std::vector<LatticeTriangle> triangles(mesh.indices.size() / 3);
    for (std::size_t index = 0; index < mesh.indices.size(); ++index) {
      const Double3& vertex = mesh.vertices[mesh.indices[index]];
      triangles[index / 3][index % 3] = {snap(vertex.x), snap(vertex.y), snap(vertex.z)};
    }
    CAPTURE(file);
    CHECK((voxels_of(voxelize(mesh.view(), {.space = {size}, .backend = backend()})) ==
           brute_force_voxels(triangles)));
  }
}

TEST_CASE("Real meshes get the CPU's table and attributes in every mode", "[.][meshes]") {
  const Mode mode = GENERATE(Mode::thin, Mode::solid, Mode::filled);
  for (const std::filesystem::path& file : mesh_files()) {
    CAPTURE(file, name_of(mode));
    const io::Mesh mesh = io::read_mesh(file);
    GridSettings settings = unit_settings(mode, kAllChannels);
    settings.space = GridSpace::fit(mesh.bounds(), 200);
    const Grid grid = voxelize(mesh.view(), settings);
    settings.backend = Backend::cpu;
    const Grid oracle = voxelize(mesh.view(), settings);
    CHECK(digest_of(grid) == digest_of(oracle));
    CHECK((read_attributes(grid) == read_attributes(oracle)));
  }
}

TEST_CASE("Real solids have their meshes' volumes", "[.][meshes]") {
  // The bunny's is with its five holes capped.
  const auto [name, resolution, volume, open_edges] =
      GENERATE(std::tuple("spot.obj", 512, 0.718259, 0U), std::tuple("fandisk.obj", 512, 20.2434, 0U),
               std::tuple("stanford-bunny.obj", 512, 0.000755198, 223U),
               std::tuple("stanford-bunny.obj", 4096, 0.000755198, 223U));
  CAPTURE(name, resolution);
  const io::Mesh mesh = io::read_mesh(real_meshes() / name);
  const Grid grid = voxelize(
      mesh.view(),
      {.space = GridSpace::fit(mesh.bounds(), resolution), .mode = Mode::solid, .backend = backend()});
  const Statistics table = statistics(grid);
  CHECK(std::abs(static_cast<double>(table.voxels) * std::pow(grid.space().voxel_size, 3) / volume - 1) <
        0.005);
  CHECK(table.reserved_bytes < 200'000'000);
  CHECK(grid.status().open_edges == open_edges);
}

}  // namespace voxhood::test
