#include <omp.h>

#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <set>
#include <utility>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

/// Whether empty voxels join the two, through faces, edges or corners, inside a cube about the origin.
bool can_walk(const Grid& grid, Int3 from, Int3 to, std::int32_t reach) {
  const Grid host_grid = grid.copy_to(default_memory(Backend::cpu));
  const GridView view = host_grid.view();
  std::set<Int3> seen{from};
  for (std::vector<Int3> open{from}; !open.empty();) {
    const Int3 at = open.back();
    open.pop_back();
    for (int step = 0; step < 27; ++step) {
      const Int3 next{at.x + step % 3 - 1, at.y + step / 3 % 3 - 1, at.z + step / 9 - 1};
      const bool in_cube = std::max({std::abs(next.x), std::abs(next.y), std::abs(next.z)}) <= reach;
      if (in_cube && !view.contains_voxel(next) && seen.insert(next).second) open.push_back(next);
    }
  }
  return seen.contains(to);
}

Transform turned_about(const glm::dvec3& axis, double angle) {
  return Transform::from_columns(glm::rotate(glm::dmat4(1), angle, axis));
}

}  // namespace

TEST_CASE("A box sets the voxels of its faces", "[voxelize]") {
  const auto count = [](const Box& box, const GridSpace& space) {
    return statistics(voxelize(box_mesh(box).view(), {.space = space, .backend = backend()})).voxels;
  };
  CHECK(count({{0, 0, 0}, {8, 8, 8}}, {}) == 9 * 9 * 9 - 7 * 7 * 7);
  CHECK(count({{-4, -4, -4}, {4, 4, 4}}, {}) == 386);
  CHECK(count({{150, 150, 150}, {800, 800, 800}}, {10}) == 66 * 66 * 66 - 64 * 64 * 64);
  CHECK(count({{0.3, -0.7, 2.3}, {1.3, 0.3, 3.3}}, {0.1}) == 11 * 11 * 11 - 9 * 9 * 9);
  CHECK(count({{0, 0, 0}, {4, 4, 0}}, {}) == 25);
  CHECK(count({{500000.12, 4649776.22, 310.5}, {500000.2, 4649776.3, 310.58}},
              {0.01, {500000, 4649776, 310}}) == 386);
  CHECK(count({{0, 0, 0}, {700, 700, 700}}, {}) == 701 * 701 * 701 - 699 * 699 * 699);
}

TEST_CASE("A fitted space spans exactly the resolution", "[voxelize]") {
  const std::int32_t resolution = GENERATE(1, 2, 7, 50, 1000, kCoordinateLimit);
  const Box box{{-0.3, 17.1, 2}, {-0.3, 29.77, 2}};
  const Statistics line = statistics(
      voxelize(box_mesh(box).view(), {.space = GridSpace::fit(box, resolution), .backend = backend()}));
  CHECK(std::cmp_equal(line.voxels, resolution));
  CHECK(line.min_voxel == Int3{0, 0, 0});
  CHECK(line.max_voxel == Int3{0, resolution - 1, 0});
}

TEST_CASE("A closed mesh's shell has no leak, not even through corners", "[voxelize]") {
  const int seed = GENERATE(range(0, 6));
  const Transform turn = turned_about({1, seed, 2}, 0.7 * seed);
  const Int3 inside =
      GridSpace{}.voxel_at({14 * turn.rows[0][0], 14 * turn.rows[1][0], 14 * turn.rows[2][0]});
  const Int3 outside{22, 22, 22};
  io::Mesh ring = torus_mesh(14, 5, seed % 2 == 0 ? 12 : 90);
  CHECK_FALSE(can_walk(voxelize(ring.view(), unit_settings(), turn), inside, outside, 22));

  // The walk does find a hole.
  ring.indices.resize(ring.indices.size() / 6 * 5);
  if (seed == 0) CHECK(can_walk(voxelize(ring.view(), unit_settings(), turn), inside, outside, 22));
}

TEST_CASE("A transform gives what transformed vertices give", "[voxelize]") {
  // Few bits in every number, so that both ways are free of rounding.
  const glm::mat4 matrix{{1.5, 0.25, -2, 0}, {0.5, -3, 0.125, 0}, {2, 1, 1, 0}, {-100.5, 7, 1000, 1}};
  const io::Mesh box = box_mesh({{-3.5, 0, 1.25}, {9, 11.75, 6}});
  io::Mesh moved = box;
  for (Double3& vertex : moved.vertices) vertex = matrix * glm::vec4(vertex.x, vertex.y, vertex.z, 1);
  CHECK(digest_of(voxelize(box.view(), unit_settings(), Transform::from_columns(matrix))) ==
        cpu_digest(moved.view()));
  CHECK(cpu_digest(box.view()) != cpu_digest(moved.view()));
}

TEST_CASE("Every form of a mesh gives the same table", "[voxelize]") {
  struct Vertex {
    float uv[2];
    glm::vec3 position;
    std::uint32_t color;
  };
  io::Mesh mesh = torus_mesh(40, 9, 30);
  std::vector<glm::vec3> floats;
  std::vector<Vertex> interleaved;
  for (Double3& vertex : mesh.vertices) {
    floats.emplace_back(vertex.x, vertex.y, vertex.z);
    interleaved.push_back({{}, floats.back(), ~0U});
    vertex = floats.back();
  }
  const std::vector<std::uint16_t> short_indices(mesh.indices.begin(), mesh.indices.end());
  const std::vector<int> signed_indices(mesh.indices.begin(), mesh.indices.end());
  const Buffer<glm::vec3> local_vertices(floats, default_memory(backend()));
  const Buffer<std::uint16_t> local_indices(short_indices, default_memory(backend()));
  const PointSpan strided(&interleaved[0].position.x, interleaved.size(), sizeof(Vertex));

  const std::uint64_t expected = cpu_digest(mesh.view());
  for (const MeshView& form :
       {mesh.view(), MeshView{floats, short_indices}, MeshView{strided, signed_indices},
        MeshView{local_vertices, local_indices}, MeshView{local_vertices, mesh.indices}}) {
    CHECK(digest_of(voxelize(form, unit_settings())) == expected);
  }
}

TEST_CASE("The table depends on neither triangle order, threads nor capacity", "[voxelize]") {
  const std::uint32_t segments = GENERATE(5U, 60U, 400U);
  const io::Mesh mesh = torus_mesh(130.3, 41.7, segments);
  const Transform turn = turned_about({3, 1, 2}, 1);
  const std::uint64_t expected = cpu_digest(mesh.view(), {}, turn);
  const int usual_threads = omp_get_max_threads();
  for (const std::uint32_t variant : {1U, 3U, 8U}) {
    omp_set_num_threads(static_cast<int>(variant));
    const GridSettings settings{.capacity = (variant - 1) * 100'000, .backend = backend()};
    CHECK(digest_of(voxelize(shuffled(mesh, variant).view(), settings, turn)) == expected);
  }
  omp_set_num_threads(usual_threads);
}

TEST_CASE("A rebuild leaves nothing of earlier builds, in any of a voxeliser's grids", "[voxelize]") {
  Voxelizer voxelizer;
  Grid first(unit_settings());
  Grid second(unit_settings());
  Grid on_cpu({.backend = Backend::cpu});
  for (const double radius : {90.0, 3.0, 140.0, 0.1, 60.0}) {
    const io::Mesh mesh = torus_mesh(radius, radius / 4, static_cast<std::uint32_t>(radius) + 3);
    const io::Mesh other = box_mesh({{}, {radius, 5, 7}});
    voxelizer.build(first, mesh.view());
    voxelizer.build(second, other.view());
    voxelizer.build(on_cpu, mesh.view());
    CHECK(digest_of(first) == cpu_digest(mesh.view()));
    CHECK(digest_of(second) == cpu_digest(other.view()));
    CHECK(digest_of(on_cpu) == digest_of(first));
  }
  voxelizer.build(first, {});
  CHECK(digest_of(first) == digest_of(Grid(unit_settings())));
  CHECK(list_voxels(first).empty());
}

}  // namespace voxhood::test
