#include <cmath>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

std::vector<Instance> scattered(std::uint32_t count, std::uint32_t meshes, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> any(-1, 1);
  std::vector<Instance> instances(count);
  for (Instance& instance : instances) {
    instance = {
        static_cast<std::uint32_t>(random() % meshes),
        slanted(3 * any(random), 1 + any(random) / 2, {40 * any(random), 40 * any(random), 40 * any(random)}),
        static_cast<std::uint32_t>(random())};
  }
  return instances;
}

MemoryResource& memory() { return default_memory(backend()); }

}  // namespace

TEST_CASE("A scene is built as one mesh of all its instances would be", "[scene]") {
  io::Mesh no_lid = box_mesh({{0, 0, 0}, {5, 4, 3}});
  no_lid.indices.resize(30);
  const std::vector<io::Mesh> meshes{torus_mesh(4, 2, 6), {}, no_lid, box_mesh({{-1, -1, -1}, {1, 1, 7}})};
  const Buffer<Double3> local_vertices(meshes[0].vertices, memory());
  const std::vector<MeshView> views{
      {local_vertices, meshes[0].indices}, meshes[1].view(), meshes[2].view(), meshes[3].view()};
  const std::vector<Instance> instances = scattered(GENERATE(1U, 600U), 4, 2);

  io::Mesh whole;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> names;
  for (const Instance& instance : instances) {
    whole = joined(std::move(whole), transformed(meshes[instance.mesh], instance.transform));
    for (std::uint32_t triangle = 0; triangle < meshes[instance.mesh].indices.size() / 3; ++triangle) {
      names.emplace_back(instance.id, triangle);
    }
  }

  GridSettings settings =
      unit_settings(GENERATE(Mode::conservative, Mode::thin, Mode::solid, Mode::filled), kAllChannels);
  Grid grid(settings);
  Voxelizer().build(grid, Scene(views, instances, memory()));
  settings.backend = Backend::cpu;
  const Grid oracle = voxelize(whole.view(), settings);
  CHECK(statistics(grid).voxels > 20);
  REQUIRE(digest_of(grid) == digest_of(oracle));

  Attributes expected = read_attributes(oracle);
  for (std::uint32_t index = 0; index < expected.index_count; ++index) {
    if (expected.triangle_ids[index] == kNoId) continue;
    std::tie(expected.instance_ids[index], expected.triangle_ids[index]) =
        names[expected.triangle_ids[index]];
  }
  CHECK((read_attributes(grid) == expected));
}

TEST_CASE("A scene follows new transforms and new vertices", "[scene]") {
  io::Mesh box = box_mesh({{0, 0, 0}, {10, 10, 10}});
  Buffer<Double3> local_vertices(box.vertices, memory());
  const std::vector<MeshView> meshes{box.view(), {local_vertices, box.indices}};
  Scene scene(meshes, std::vector<Instance>{{.mesh = 0}, {.mesh = 1}}, memory());
  Grid grid(unit_settings(Mode::solid));
  Voxelizer voxelizer;
  const auto voxels = [&] {
    voxelizer.build(grid, scene);
    return statistics(grid).voxels;
  };
  CHECK(voxels() == 1000);

  // A mirrored instance must not cancel the one that it overlaps.
  std::vector<Transform> transforms{{}, {{{-1, 0, 0, 4}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
  scene.move_async(transforms);
  CHECK(voxels() == 1600);

  transforms[1] = Transform::translation({50, 0, 0});
  const Buffer<Transform> local_transforms(transforms, memory());
  scene.move_async(local_transforms);
  CHECK(voxels() == 2000);

  for (Double3& vertex : box.vertices) vertex.z *= 2;
  CHECK(voxels() == 3000);
  local_vertices.upload(box.vertices);
  CHECK(voxels() == 4000);
}

TEST_CASE("Instances that are parts of one surface close each other", "[scene]") {
  const io::Mesh ring = torus_mesh(20, 8, 12);
  const std::span indices(ring.indices);
  const std::vector<MeshView> parts{{ring.vertices, indices.first(333)},
                                    {ring.vertices, indices.subspan(333)}};
  Grid grid(unit_settings(Mode::solid));
  Voxelizer().build(grid, Scene(parts, std::vector<Instance>{{.mesh = 1}, {.mesh = 0}}, memory()));
  CHECK(grid.status().open_edges == 0);
  CHECK(digest_of(grid) == cpu_digest(ring.view(), unit_settings(Mode::solid)));
}

TEST_CASE("An instance that encloses nothing adds only its shell", "[scene]") {
  io::Mesh room = box_mesh({{-20, -20, 0}, {20, 20, 30}});
  std::ranges::reverse(room.indices);
  room.indices.resize(GENERATE(36U, 30U));
  const io::Mesh prop = box_mesh({{0, 0, 5}, {10, 10, 15}});
  const Scene scene(std::vector{room.view(), prop.view()},
                    std::vector<Instance>{{.mesh = 0, .encloses = false}, {.mesh = 1}}, memory());
  Grid solid(unit_settings(Mode::solid));
  Voxelizer().build(solid, scene);
  CHECK(digest_of(solid) == cpu_digest(prop.view(), unit_settings(Mode::solid)));
  CHECK(solid.status().open_edges == 0);
  Grid filled(unit_settings(Mode::filled));
  Voxelizer().build(filled, scene);
  CHECK(statistics(filled).voxels ==
        std::uint64_t{11} * 11 * 11 + statistics(voxelize(room.view(), unit_settings())).voxels);
}

TEST_CASE("A scene's faults name the instance or the mesh", "[scene]") {
  const io::Mesh box = box_mesh({{0, 0, 0}, {3, 3, 3}});
  std::vector<MeshView> meshes{box.view(), box.view()};
  std::vector<Instance> instances(3);
  Scene scene(meshes, instances, memory());
  Grid grid(unit_settings());
  Voxelizer voxelizer;

  const std::vector<Transform> transforms{
      {}, Transform::translation({0, NAN, 0}), Transform::translation({1e9, 0, 0})};
  scene.move_async(transforms);
  CHECK_THROWS_WITH(voxelizer.build(grid, scene),
                    says("triangle 0 of instance 1") && says("not finite") && says("24 triangles"));
  CHECK(digest_of(grid) == cpu_digest(box.view()));
  CHECK_THROWS_WITH(scene.move_async(std::span(transforms).first(2)), says("2 transforms for 3 instances"));

  instances[2].mesh = 2;
  CHECK_THROWS_WITH(Scene(meshes, instances, memory()), says("instance 2") && says("mesh 2"));
  instances[1].transform = transforms[1];
  CHECK_THROWS_WITH(Scene(meshes, instances, memory()), says("instance 1") && says("not finite"));
  meshes[1].indices = {box.indices.data(), 4};
  CHECK_THROWS_WITH(Scene(meshes, instances, memory()), says("mesh 1") && says("4 indices"));

  voxelizer.build(grid, Scene({}, {}, memory()));
  CHECK(statistics(grid).voxels == 0);
}

TEST_CASE("A scene takes its meshes from other arrays, if they have as many triangles", "[scene]") {
  const io::Mesh small = torus_mesh(9, 2, 8);
  const io::Mesh large = torus_mesh(20, 5, 8);
  Grid grid(unit_settings());
  Scene scene(std::vector{small.view()}, std::vector<Instance>(1), grid.memory());
  const Buffer<Double3> local(large.vertices, grid.memory());
  scene.rebind(std::vector<MeshView>{{local, large.indices}});
  CHECK_THROWS_WITH(scene.rebind({}), says("0 meshes for a scene of 1"));
  CHECK_THROWS_WITH(scene.rebind(std::vector{torus_mesh(9, 2, 7).view()}),
                    says("mesh 0 has 294 indices, but had 384"));
  Voxelizer().build(grid, scene);
  CHECK(digest_of(grid) == cpu_digest(large.view()));
}

}  // namespace voxhood::test
