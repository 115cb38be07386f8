// Filters on voxels that several instances share.
#include <set>

#include "support/awkward.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace voxhood::test {
namespace {

/// Small boxes that crowd each other, and the voxels of each on its own.
struct Pile {
  Pile(Mode mode, std::uint32_t count, std::uint32_t first_id = 0) {
    Awkward draw(static_cast<int>(count + first_id));
    for (std::uint32_t id = first_id; id < first_id + count; ++id) {
      instances.push_back(
          {.transform = slanted(draw.below(2) * draw.between(0, 3), 1, draw.point(5)), .id = id});
      voxels.push_back(voxels_of(voxelize(box.view(), unit_settings(mode), instances.back().transform)));
    }
  }

  [[nodiscard]] Scene scene() const {
    return {std::vector{box.view()}, instances, default_memory(backend())};
  }

  [[nodiscard]] Grid grid(Mode mode) const {
    Grid built(unit_settings(mode, {.instance_ids = true}));
    Voxelizer().build(built, scene());
    return built;
  }

  [[nodiscard]] std::set<Int3> passing(const InstanceFilter& filter) const {
    std::set<Int3> found;
    for (std::size_t number = 0; number < instances.size(); ++number) {
      if (filter.passes(instances[number].id)) found.insert(voxels[number].begin(), voxels[number].end());
    }
    return found;
  }

  io::Mesh box = box_mesh({{-2, -2, -1}, {2, 3, 1}});
  std::vector<Instance> instances;
  std::vector<std::vector<Int3>> voxels;
};

/// Asks about each voxel with a point, which reads its brick's mask, and with contacts, which read it alone.
std::set<Int3> seen_through(const Grid& grid, const InstanceFilter& filter) {
  const std::vector<Int3> voxels = list_voxels(grid);
  std::vector<Sphere> points;
  points.reserve(voxels.size());
  for (const Int3& voxel : voxels) points.push_back({grid.space().center_of(voxel), 0.1});
  const std::vector<std::uint8_t> met = overlaps(grid, points, filter);
  const std::vector<std::vector<Contact>> contacts = find_contacts(grid, points, 0, filter);
  CHECK(std::ranges::equal(met, contacts,
                           [](std::uint8_t is_met, const auto& found) { return found.size() == is_met; }));
  std::set<Int3> seen;
  for (std::size_t number = 0; number < voxels.size(); ++number) {
    if (met[number] != 0) seen.insert(voxels[number]);
  }
  return seen;
}

constexpr std::array kFilters{InstanceFilter::except(0), InstanceFilter::only(2), InstanceFilter::only(4),
                              InstanceFilter{1, 1}, InstanceFilter{6, 0, true}};

}  // namespace

TEST_CASE("A voxel counts while any instance that passes the filter meets it", "[collision]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::thin, Mode::filled);
  const Pile pile(mode == Mode::thin ? mode : Mode::conservative, GENERATE(5U, 300U));
  const Grid grid = pile.grid(mode);
  for (const InstanceFilter& filter : kFilters) CHECK((seen_through(grid, filter) == pile.passing(filter)));
}

TEST_CASE("A body's filter leaves the floor under it", "[collision]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::thin, Mode::solid, Mode::filled);
  const double height = GENERATE(0, 0.3, -0.2);
  CAPTURE(mode, height);
  const io::Mesh body = box_mesh({{-3.3, -3.3, height}, {3.3, 3.3, 6}});
  const io::Mesh floor = box_mesh({{-20, -20, -9}, {20, 20, 0.1}});
  Grid grid(unit_settings(mode, {.instance_ids = true}));
  Voxelizer().build(
      grid, Scene(std::vector{body.view(), floor.view()}, std::vector<Instance>{{0}, {1}}, grid.memory()));
  std::vector<Ray> rays;
  for (const Int3& column : voxels_between({-6, -6, 9}, {5, 5, 9})) {
    rays.push_back({point_of(column) + 0.5, {0, 0, -1}});
  }
  for (const Hit& hit : cast_rays(grid, rays, InstanceFilter::except(0))) {
    REQUIRE(std::abs(hit.distance - 9) == 0.5);
  }
}

TEST_CASE("Shared voxels survive growth, copies, edits and files", "[collision]") {
  const Pile pile(Mode::conservative, 9);
  const InstanceFilter filter = InstanceFilter::except(0);
  Grid grid = pile.grid(Mode::conservative);
  grid.reserve(3 * grid.capacity());
  CHECK((seen_through(grid.copy_to(default_memory(Backend::cpu)), filter) == pile.passing(filter)));

  // What is carved and added again belongs to the paint alone.
  Editor editor;
  editor.carve(grid, Box{{1, -20, -20}, {20, 20, 20}});
  editor.add(grid, Box{{1, -9, -9}, {9, 9, 9}});
  std::set<Int3> expected = pile.passing(filter);
  std::erase_if(expected, [](Int3 voxel) { return voxel.x > 0; });
  CHECK((seen_through(grid, filter) == expected));

  const ScratchFolder folder;
  io::write_voxels(grid, folder.path() / "pile.vxh");
  CHECK((seen_through(io::read_voxels(folder.path() / "pile.vxh", {.backend = backend()}), filter) ==
         expected));
  editor.repack(grid);
  CHECK((seen_through(grid, filter) == expected));
  io::write_voxels(grid, folder.path() / "repacked.vxh");
  CHECK((folder.read("pile.vxh") == folder.read("repacked.vxh")));

  Voxelizer().build(grid, pile.box.view());
  CHECK(seen_through(grid, filter).empty());
}

TEST_CASE("A union and a coarsening keep every instance of a voxel", "[collision]") {
  const Pile first(Mode::conservative, 3);
  const Pile second(Mode::conservative, 4, 3);
  const Grid a = first.grid(Mode::conservative);
  const Grid b = second.grid(Mode::conservative);
  GridSettings settings = unit_settings(Mode::conservative, {.instance_ids = true});
  Grid both(settings);
  settings.space.voxel_size = 2;
  Grid coarse(settings);
  Editor().build(both, Union{a, b});
  Editor().build(coarse, Coarsening{both});
  for (const InstanceFilter& filter : kFilters) {
    std::set<Int3> expected = first.passing(filter);
    expected.merge(second.passing(filter));
    CHECK((seen_through(both, filter) == expected));
    std::set<Int3> halved;
    for (const Int3& voxel : expected) halved.emplace(voxel.x >> 1, voxel.y >> 1, voxel.z >> 1);
    CHECK((seen_through(coarse, filter) == halved));
  }
}

TEST_CASE("A build whose shared ids do not fit says so, with a capacity that is enough", "[collision]") {
  const Pile pile(Mode::conservative, GENERATE(100U, 900U));
  Grid grid(unit_settings(Mode::conservative, {.instance_ids = true}));
  Voxelizer voxelizer;
  voxelizer.build_async(grid, pile.scene());
  const BuildStatus status = grid.status();
  CHECK((status.ok() && status.lacks_shared_ids));
  CHECK(statistics(grid).voxels == pile.passing({}).size());
  grid.reserve(status.needed_capacity);
  voxelizer.build_async(grid, pile.scene());
  CHECK_FALSE(grid.status().lacks_shared_ids);
  CHECK((seen_through(grid, InstanceFilter::only(77)) == pile.passing(InstanceFilter::only(77))));
}

}  // namespace voxhood::test
