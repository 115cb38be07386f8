#include "support/catch.hpp"
#include "support/playground.hpp"

namespace voxhood::test {
namespace {

std::vector<Int3> voxels_reached(const Grid& host, const Traversal& traversal) {
  std::vector<Int3> reached;
  traverse(
      host.view(),
      [&](const GridCell& cell) {
        if (cell.side == 1) reached.push_back(cell.min_voxel);
        return TraversalAction::enter;
      },
      traversal);
  return reached;
}

}  // namespace

TEST_CASE("A traversal reaches each voxel within its box once", "[collision]") {
  Playground world(GENERATE(Mode::thin, Mode::filled), GENERATE(0, 1));
  const Grid host = world.grid.copy_to(default_memory(Backend::cpu));
  CHECK((sorted(voxels_reached(host, {})) == world.voxels));
  for (const Box& box : world.shapes<Box>(30, 6)) {
    REQUIRE(
        (sorted(voxels_reached(host, {.within = box, .direction = world.offset(1)})) == world.met_by(box)));
  }
  CHECK(voxels_reached(host, {.within = {{NAN, 0, 0}, {1, 1, 1}}}).empty());
  CHECK(voxels_reached(host, {.within = {{1, 0, 0}, {0, 1, 1}}}).empty());
  CHECK(voxels_reached(Grid({.backend = Backend::cpu}), {}).empty());
}

TEST_CASE("A visitor can take full cells as they are, and stop", "[collision]") {
  const Grid host = voxelize(box_mesh({{-40, -40, -40}, {41, 40, 40}}).view(),
                             {.space = {0.5, {1, 2, 3}}, .mode = Mode::solid, .backend = Backend::cpu});
  double volume = 0;
  std::uint64_t visits = 0;
  traverse(host.view(), [&](const GridCell& cell) {
    ++visits;
    if (!cell.is_full) return TraversalAction::enter;
    volume += std::pow(cell.box.max.x - cell.box.min.x, 3);
    return TraversalAction::skip;
  });
  CHECK(volume == 81 * 80 * 80);
  CHECK(visits < statistics(host).voxels / 10);

  visits = 0;
  traverse(host.view(), [&](const GridCell& /*cell*/) {
    return ++visits == 20 ? TraversalAction::stop : TraversalAction::enter;
  });
  CHECK(visits == 20);
}

TEST_CASE("A traversal goes front to back, and honours a filter", "[collision]") {
  const std::vector<Int3> row = voxels_between({-70, 3, 3}, {70, 3, 3});
  Grid host({.channels = {.instance_ids = true}, .backend = Backend::cpu});
  Editor().add(host, row, {.instance_id = 1});
  CHECK((voxels_reached(host, {.direction = {1, 0, 0}}) == row));
  CHECK((voxels_reached(host, {.direction = {-1, 0, 0}}) == std::vector(row.rbegin(), row.rend())));
  Editor().add(host, std::vector<Int3>{{0, 4, 3}}, {.instance_id = 2});
  CHECK(voxels_reached(host, {.filter = InstanceFilter::except(1)}) == std::vector<Int3>{{0, 4, 3}});
}

}  // namespace voxhood::test
