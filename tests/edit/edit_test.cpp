#include <glm/glm.hpp>

#include "support/files.hpp"
#include "support/voxel_model.hpp"

namespace voxhood::test {
namespace {

glm::dvec3 center_of(Int3 voxel) { return glm::dvec3(voxel.x, voxel.y, voxel.z) + 0.5; }

/// Makes random brushes, and works out their voxels on its own.
class Brushes {
 public:
  Brushes(Mode mode, std::uint32_t seed) : mode_(mode), random_(seed) {}

  /// Good until the next call.
  Brush next() {
    const glm::dvec3 at = point(9);
    const glm::dvec3 end = at + glm::abs(point(20));
    const double radius = between(0.3, 9);
    switch (random_() % 6) {
      case 0:
        take([&](glm::dvec3 center) { return glm::distance(center, at) <= radius; });
        return Sphere{at, radius};
      case 1:
        take([&](glm::dvec3 center) {
          const double share =
              std::clamp(glm::dot(center - at, end - at) / glm::dot(end - at, end - at), 0.0, 1.0);
          return glm::distance(center, glm::mix(at, end, share)) <= radius / 3;
        });
        return Capsule{at, end, radius / 3};
      case 2: {
        // Whole cells of level 1.
        const glm::dvec3 low = 16.0 * glm::floor(at / 16.0);
        take([&](glm::dvec3 center) { return glm::clamp(center, low, low + 16.0) == center; });
        return Box{low, low + 16.0};
      }
      case 3:
        take([&](glm::dvec3 center) {
          const glm::dvec3 away = center - at;
          return std::abs(away.y) <= radius && std::abs(away.x) <= 1.3 && std::abs(away.z) <= 5.1;
        });
        return OrientedBox{at, {radius, 1.3, 5.1}, {0, 0, 1, 1}};
      case 4:
        voxels = random_voxels(400, 12, static_cast<std::uint32_t>(random_()));
        return voxels;
      default:
        mesh_ = transformed(torus_mesh(9, radius / 2, 7), slanted(radius, 1, at));
        voxels = voxels_of(voxelize(mesh_.view(), unit_settings(mode_)));
        return PlacedMesh{mesh_.view()};
    }
  }

  std::vector<Int3> voxels;

 private:
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  glm::dvec3 point(double reach) {
    return glm::dvec3{between(-reach, reach), between(-reach, reach), between(-reach, reach)};
  }

  template <class Holds>
  void take(Holds holds) {
    voxels = voxels_between({-19, -19, -19}, {32, 32, 32});
    std::erase_if(voxels, [&](Int3 voxel) { return !holds(center_of(voxel)); });
  }

  Mode mode_;
  std::mt19937 random_;
  io::Mesh mesh_;
};

/// A voxel that lies or has lain in a solid's interior may have no id, or that of a later brush.
void require_ids(const Grid& grid, const VoxelModel& model) {
  const VoxelModel own = model_of(grid);
  if (grid.mode() != Mode::solid) REQUIRE((own == model));
  std::size_t with_id = 0;
  for (const auto& [voxel, id] : own) with_id += id != kNoId ? 1U : 0U;
  std::size_t counted = 0;
  for (const std::uint32_t count : count_per_instance(grid, 100)) counted += count;
  REQUIRE(counted == with_id);
}

}  // namespace

TEST_CASE("Random edits agree with a set, and end with the table of a fresh build", "[edit]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::solid);
  const bool has_ids = GENERATE(false, true);
  const std::uint32_t seed = GENERATE(1U, 2U);
  Grid grid(unit_settings(mode, {.voxels = has_ids, .instance_ids = has_ids}));
  Brushes brushes(mode, seed);
  Editor editor;
  VoxelModel model;
  for (std::uint32_t step = 0; step < 24; ++step) {
    CAPTURE(mode, has_ids, seed, step);
    const Brush brush = brushes.next();
    if (step % 5 < 3) {
      editor.add(grid, brush, {.instance_id = step});
      for (const Int3& voxel : brushes.voxels) model.emplace(voxel, step);
    } else {
      editor.carve(grid, brush);
      for (const Int3& voxel : brushes.voxels) model.erase(voxel);
    }
    require_voxels(grid, voxels_of(model));
    if (has_ids) require_ids(grid, model);
  }

  Grid rebuilt(unit_settings(mode));
  Voxelizer().build_voxels(rebuilt, voxels_of(model));
  require_voxels(rebuilt, voxels_of(model));

  // Queries go through the levels, and so show whether those are true.
  Grid packed = grid.copy_to(grid.memory());
  editor.repack(packed);
  CHECK(digest_of(packed) == digest_of(grid));
  CHECK(statistics(packed).load_factor > 0.8);
  CHECK((model_of(packed) == model_of(grid)));
  std::vector<Ray> rays;
  for (const Int3& aim : random_voxels(300, 15, seed)) {
    rays.push_back({{40.3, -35.1, 50.7}, center_of(aim) - glm::dvec3(40.3, -35.1, 50.7)});
  }
  CHECK(std::ranges::equal(cast_rays(grid, rays), cast_rays(packed, rays), {}, &Hit::voxel, &Hit::voxel));

  const ScratchFolder folder;
  io::write_voxels(grid, folder.path() / "edited.vxh");
  CHECK(digest_of(io::read_voxels(folder.path() / "edited.vxh")) == digest_of(grid));
}

TEST_CASE("A grid that is carved empty answers as an empty one, and can be filled again", "[edit]") {
  Grid grid = voxelize(torus_mesh(20, 9, 9).view(),
                       unit_settings(GENERATE(Mode::thin, Mode::solid), {.index = GENERATE(false, true)}));
  Editor editor;
  editor.carve(grid, Sphere{{}, 1e9});
  CHECK(digest_of(grid) == digest_of(Grid(unit_settings())));
  CHECK_FALSE(cast_rays(grid, std::vector<Ray>{{{-40, 0, 0}, {1, 0, 0}}}).at(0));
  CHECK_FALSE(closest_points(grid, std::vector<Sphere>{{{}, 99}}).at(0));
  CHECK(count_overlaps(grid, std::vector<Sphere>{{{20, 0, 0}, 5}}).at(0) == 0);
  CHECK(find_contacts(grid, std::vector<Sphere>{{{20, 0, 0}, 2}}, 1).at(0).empty());
  const std::vector<Int3> ends{{-kCoordinateLimit, 5, 0}, {kCoordinateLimit - 1, 0, kCoordinateLimit - 1}};
  editor.add(grid, ends);
  CHECK((voxels_of(grid) == ends));
}

TEST_CASE("A large shape costs a solid only its surface, and paints all of that", "[edit]") {
  Grid grid(unit_settings(Mode::solid, {.colors = true}));
  Editor editor;
  editor.add(grid, Box{{}, {256, 256, 256}}, {.color = {1, 2, 3, 4}});
  editor.carve(grid, Box{{16, 16, 16}, {241, 240, 240}});
  const Statistics table = statistics(grid);
  CHECK(table.voxels == 256 * 256 * 256 - 225 * 224 * 224);
  CHECK(table.bricks < 40'000);
  const std::vector<std::uint32_t> indices =
      index_voxels(grid, std::vector<Int3>{{0, 99, 99}, {255, 255, 255}, {9, 99, 99}});
  const std::vector<Color> colors = read_attributes(grid).colors;
  CHECK(colors.at(indices[0]) == Color{1, 2, 3, 4});
  CHECK(colors.at(indices[1]) == Color{1, 2, 3, 4});
  CHECK(indices[2] == kNoIndex);
}

TEST_CASE("A solid brush is painted all over, and edits that undo each other do not grow a grid", "[edit]") {
  Grid grid(unit_settings(Mode::solid, {.instance_ids = true}));
  Editor editor;
  const Grid block = voxelize(box_mesh({{}, {64, 64, 64}}).view(), unit_settings(Mode::solid));
  editor.add(grid, block, {.instance_id = 1});
  CHECK(count_per_instance(grid, 2).at(1) == 64 * 64 * 64 - 56 * 56 * 56);
  std::uint32_t settled = 0;
  for (int round = 0; round < 60; ++round) {
    editor.add(grid, Sphere{{90, 0, 0}, 12});
    editor.carve(grid, Sphere{{90, 0, 0}, 12});
    if (round == 20) settled = grid.capacity();
  }
  CHECK(grid.capacity() < settled + settled / 50);
}

TEST_CASE("An added mesh or grid brings its attributes", "[edit]") {
  io::Mesh box = box_mesh({{}, {8, 8, 8}});
  box.colors.assign(box.vertices.size(), {9, 8, 7, 6});
  const GridSettings settings = unit_settings(Mode::conservative, kAllChannels);
  const Grid built = voxelize(box.view(), settings);
  for (const Brush& brush : {Brush(PlacedMesh{box.view()}), Brush(built)}) {
    Grid grid(settings);
    Editor editor;
    editor.add(grid, brush);
    editor.repack(grid);
    CHECK((read_attributes(grid) == read_attributes(built)));
  }
}

TEST_CASE("An enqueued edit is done whole or refused whole", "[edit]") {
  Grid grid =
      grid_of(random_voxels(300, 20, 1), unit_settings(Mode::conservative, {.index = GENERATE(false, true)}));
  const std::uint64_t before = digest_of(grid);
  Editor editor;
  editor.add_async(grid, Sphere{{}, 40});
  editor.add_async(grid, Sphere{{}, 400});
  CHECK(editor.take_status().refused_edits == 2);
  CHECK(editor.take_status().ok());
  CHECK(digest_of(grid) == before);

  editor.reserve(grid, 6000);
  const GridView view = grid.view();
  editor.add_async(grid, Sphere{{}, 56});
  CHECK(editor.take_status().refused_edits == 1);
  editor.add_async(grid, Sphere{{}, 40});
  const Buffer<Double3> points(std::vector<Double3>{{0.5, 0.5, 0.5}, {NAN, 0, 0}}, grid.memory());
  editor.carve_async(grid, points);
  const EditStatus status = editor.take_status();
  CHECK(status.refused_edits == 0);
  CHECK(status.skipped == 1);
  CHECK((contains_voxels(grid, std::vector<Int3>{{0, 0, 0}, {0, 0, 1}, {39, 0, 0}, {40, 0, 0}}) ==
         std::vector<std::uint8_t>{0, 1, 1, 0}));
  editor.repack(grid);
  if (backend() == Backend::cpu) CHECK(view.contains_voxel({39, 0, 0}));
}

TEST_CASE("A faulty edit is refused with its cause, and changes nothing", "[edit]") {
  Grid grid = grid_of(random_voxels(30, 9, 2));
  const std::uint64_t before = digest_of(grid);
  const Grid finer({.space = {.voxel_size = 0.5}, .backend = backend()});
  Grid overflowed({.capacity = 0, .backend = backend()});
  Voxelizer().build_async(overflowed, torus_mesh(9, 3, 5).view());
  Editor editor;
  CHECK_THROWS_WITH(editor.carve(grid, Sphere{{NAN, 0, 0}, 1}), says("not finite"));
  CHECK_THROWS_WITH(editor.add(grid, Box{{1, 1, 1}, {0, 2, 2}}), says("negative size"));
  CHECK_THROWS_WITH(editor.add(grid, Sphere{{3e6, 0, 0}, 1}), says("out of range"));
  CHECK_THROWS_WITH(editor.add(grid, Sphere{{}, 1e4}), says("too large"));
  CHECK_THROWS_WITH(editor.add(grid, std::vector<Int3>{{0, 0, 0}, {kCoordinateLimit, 0, 0}}),
                    says("point 1"));
  CHECK_THROWS_WITH(editor.add(grid, finer), says("voxel size"));
  CHECK_THROWS_WITH(editor.carve(grid, grid), says("its own brush"));
  CHECK_THROWS_WITH(editor.add(grid, overflowed), says("overflowed"));
  CHECK_THROWS_WITH(editor.add(overflowed, grid), says("overflowed"));
  CHECK(digest_of(grid) == before);
}

}  // namespace voxhood::test
