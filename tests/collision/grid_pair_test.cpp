// A grid against a grid, and the instances of a scene against each other.
#include <set>

#include "support/catch.hpp"
#include "support/playground.hpp"

namespace voxhood::test {
namespace {

std::vector<InstancePair> without(const std::vector<InstancePair>& pairs,
                                  const std::vector<InstancePair>& others) {
  std::vector<InstancePair> rest;
  std::ranges::set_difference(pairs, others, std::back_inserter(rest));
  return rest;
}

std::vector<InstancePair> pairs_one_by_one(const io::Mesh& mesh, const std::vector<Instance>& instances) {
  std::vector<Grid> grids;
  grids.reserve(instances.size());
  for (const Instance& instance : instances) {
    grids.push_back(voxelize(mesh.view(), {.backend = Backend::cpu}, instance.transform));
  }
  std::set<InstancePair> pairs;
  for (std::size_t a = 0; a < grids.size(); ++a) {
    for (std::size_t b = 0; b < grids.size(); ++b) {
      if (instances[a].id < instances[b].id && count_shared_voxels(grids[a], grids[b]) > 0) {
        pairs.insert({instances[a].id, instances[b].id});
      }
    }
  }
  return {pairs.begin(), pairs.end()};
}

}  // namespace

TEST_CASE("A placed grid overlaps the voxels that any of its own does", "[collision]") {
  Playground ground(GENERATE(Mode::thin, Mode::solid), GENERATE(0, 1));
  const double size = GENERATE(0.7, 2.5);
  const Grid other = voxelize(box_mesh({{-1, -2, -3}, {5.2, 4, 3}}).view(),
                              {.space = {size, {9, 0, -5}}, .mode = Mode::filled, .backend = backend()});
  const double angle = ground.between(0, 3);
  const Point offset = ground.center + ground.offset(1);
  const Transform pose{{{1, 0, 0, offset.x},
                        {0, std::cos(angle), -std::sin(angle), offset.y},
                        {0, std::sin(angle), std::cos(angle), offset.z}}};

  std::set<Int3> met;
  for (const Int3& voxel : voxels_of(other)) {
    const Double3 center = transformed({{other.space().center_of(voxel)}, {}}, pose).vertices[0];
    const std::vector<Int3> own =
        ground.met_by(OrientedBox{center, Point(size / 2), {std::sin(angle / 2), 0, 0, std::cos(angle / 2)}});
    met.insert(own.begin(), own.end());
  }
  const std::vector<Int3> expected(met.begin(), met.end());
  REQUIRE(expected.size() > 10);
  CHECK((sorted(list_overlaps(ground.grid, other, pose)) == expected));
  CHECK(overlaps(ground.grid, other,
                 std::vector{pose, Transform::translation(ground.center + 40.0),
                             slanted(1, 2, ground.center)}) == std::vector<std::uint8_t>{1, 0, 0});

  const Grid host = ground.grid.copy_to(default_memory(Backend::cpu));
  const Grid host_other = other.copy_to(default_memory(Backend::cpu));
  CHECK(count_overlaps(host.view(), PlacedGrid{host_other.view(), pose}) == expected.size());
  CHECK_THROWS_WITH(list_overlaps(ground.grid, other, slanted(1, 2)), says("not rigid"));
}

TEST_CASE("Solids that line up overlap in the voxels that they share", "[collision]") {
  const io::Mesh ring = torus_mesh(22, 18, 12);
  const Grid grid = voxelize(ring.view(), unit_settings(Mode::solid));
  const Transform pose = Transform::translation({5, -3, 2});
  CHECK((sorted(list_overlaps(grid, grid, pose)) ==
         sorted(list_shared_voxels(grid, voxelize(ring.view(), unit_settings(Mode::solid), pose)))));
}

TEST_CASE("Instances have their positions as ids, and a list of overlaps takes a filter", "[collision]") {
  const io::Mesh ring = torus_mesh(22, 18, 12);
  const std::vector<Instance> instances{{.transform = Transform::translation({30, 0, 0})}, {}};
  const Scene scene(std::vector{ring.view()}, instances, default_memory(backend()));
  Grid grid({.mode = GENERATE(Mode::conservative, Mode::filled),
             .channels = {.voxels = true, .instance_ids = true},
             .backend = backend()});
  Voxelizer().build(grid, scene);
  const Attributes attributes = read_attributes(grid);
  std::vector<Int3> of_second;
  for (std::size_t index = 0; index < attributes.voxels.size(); ++index) {
    if (attributes.instance_ids[index] == 1) of_second.push_back(attributes.voxels[index]);
  }
  CHECK(of_second.size() > 1000);
  const std::vector<Int3> met_by_second = voxels_of(voxelize(ring.view(), unit_settings()));
  CHECK(std::ranges::includes(met_by_second, sorted(of_second), std::less{}));
  CHECK((sorted(list_overlaps(grid, grid, {}, InstanceFilter::only(1))) == met_by_second));
  CHECK_THROWS_WITH(list_overlaps(Grid(unit_settings()), grid, {}, InstanceFilter::only(1)),
                    says("instance ids"));

  PairTracker tracker({.backend = backend()});
  tracker.update(scene);
  CHECK((tracker.read().touching == std::vector<InstancePair>{{0, 1}}));
}

TEST_CASE("A visitor may return false to stop, or nothing", "[collision]") {
  const std::vector<Double3> points{{0.5, 0.5, 0.5}, {0.6, 0.5, 0.5}, {1.5, 0.5, 0.5}, {-0.5, 0.5, 0.5}};
  NeighborSearch search({.radius = 1, .backend = Backend::cpu});
  search.build(points);
  int calls = 0;
  const auto count = [&](auto... /*found*/) { ++calls; };
  const auto count_to_two = [&](auto... /*found*/) { return ++calls < 2; };
  search.view().for_each_neighbor(points[0], count);
  CHECK(std::exchange(calls, 0) == 4);
  search.view().for_each_neighbor(points[0], count_to_two);
  CHECK(std::exchange(calls, 0) == 2);
  for_each_overlap(search.grid().view(), Sphere{{}, 5}, count);
  CHECK(std::exchange(calls, 0) == 3);
  for_each_overlap(search.grid().view(), Sphere{{}, 5}, count_to_two);
  CHECK(calls == 2);
}

TEST_CASE("A tracker gives the instances that share a voxel, and what changed", "[collision]") {
  const io::Mesh ring = torus_mesh(5, 1.5, 6);
  Playground dice(Mode::thin, 0);
  std::vector<Instance> instances(30);
  for (std::uint32_t number = 0; number < instances.size(); ++number) {
    instances[number].id = number % 28 * 0x0924'9249;
  }
  PairTracker tracker({.capacity = 10, .backend = backend()});
  std::vector<InstancePair> before;
  for (const double spread : {20.0, 20.0, 3.0, 14.0, 1e4, 9.0}) {
    CAPTURE(spread);
    for (Instance& instance : instances) {
      instance.transform = slanted(dice.between(0, 3), 1, dice.offset(spread));
    }
    tracker.update(Scene(std::vector{ring.view()}, instances, tracker.grid().memory()));
    const Pairs found = tracker.read();
    const std::vector<InstancePair> expected = pairs_one_by_one(ring, instances);
    CHECK(expected.empty() == (spread > 100));
    CHECK((found.touching == expected));
    CHECK((found.began == without(expected, before)));
    CHECK((found.ended == without(before, expected)));
    before = expected;
  }
}

TEST_CASE("An update that overflows loses no change", "[collision]") {
  const io::Mesh dot = dots_mesh(std::vector<Int3>{{}});
  std::vector<Instance> instances(100);
  for (std::uint32_t number = 0; number < instances.size(); ++number) instances[number].id = number;
  PairTracker tracker({.capacity = 500, .backend = backend()});
  const Scene two(std::vector{dot.view()}, std::span(instances).first(2), tracker.grid().memory());
  const Scene all(std::vector{dot.view()}, instances, tracker.grid().memory());
  tracker.update(two);
  tracker.update_async(all);
  CHECK_THROWS_WITH(tracker.read(), says("overflowed"));
  tracker.update(all);
  CHECK(tracker.read().touching.size() == 4950);
  CHECK(tracker.read().began.size() == 4949);
  CHECK_THROWS_WITH(PairTracker({.mode = Mode::solid}), says("conservative"));
}

}  // namespace voxhood::test
