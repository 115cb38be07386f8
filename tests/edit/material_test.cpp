#include <set>

#include "support/scratch_folder.hpp"
#include "support/voxel_model.hpp"

namespace voxhood::test {
namespace {

constexpr CarveSettings kReveal{.reveals_material = true};
constexpr Channels kMaterialChannels{.instance_ids = true, .colors = true};

struct Stuff {
  std::uint32_t id = kNoId;
  Color color{};

  friend bool operator==(const Stuff&, const Stuff&) = default;
};

using StuffModel = std::map<Int3, Stuff>;

Stuff stuff_numbered(std::uint32_t id) { return {id, {static_cast<std::uint8_t>(10 * id), 1, 2, 255}}; }
Paint paint_numbered(std::uint32_t id) { return {id, stuff_numbered(id).color}; }

std::vector<Stuff> stuff_at(const Grid& grid, const std::vector<Int3>& voxels) {
  const Attributes attributes = read_attributes(grid);
  std::vector<Stuff> found;
  for (const std::uint32_t index : index_voxels(grid, voxels)) {
    Stuff& stuff = found.emplace_back();
    if (index != kNoIndex && grid.channels().instance_ids) stuff.id = attributes.instance_ids.at(index);
    if (index != kNoIndex && grid.channels().colors) stuff.color = attributes.colors.at(index);
  }
  return found;
}

StuffModel stuff_in(const Grid& grid) {
  const std::vector<Int3> voxels = voxels_of(grid);
  const std::vector<Stuff> stuff = stuff_at(grid, voxels);
  StuffModel model;
  for (std::size_t number = 0; number < voxels.size(); ++number) {
    model.emplace_hint(model.end(), voxels[number], stuff[number]);
  }
  return model;
}

/// The voxels of `after` that touch one which only `before` has.
std::vector<Int3> laid_bare(const StuffModel& before, const std::vector<Int3>& after) {
  std::set<Int3> bare;
  for (const auto& [voxel, stuff] : before) {
    if (has(after, voxel)) continue;
    for (const Int3& other :
         voxels_between({voxel.x - 1, voxel.y - 1, voxel.z - 1}, {voxel.x + 1, voxel.y + 1, voxel.z + 1})) {
      if (has(after, other)) bare.insert(other);
    }
  }
  return {bare.begin(), bare.end()};
}

/// The manual's rule, voxel by voxel, for a grid in which no instances share a voxel.
Stuff voted_for(const StuffModel& model, Int3 voxel) {
  std::multimap<int, Stuff> seen;
  for (const Int3& step : face_neighbors({0, 0, 0})) {
    for (int distance = 1;; ++distance) {
      const auto found =
          model.find({voxel.x + distance * step.x, voxel.y + distance * step.y, voxel.z + distance * step.z});
      if (found == model.end()) break;
      if (found->second == Stuff{}) continue;
      seen.emplace(distance, found->second);
      break;
    }
  }
  const auto votes = [&](const auto& one) {
    return std::ranges::count_if(seen, [&](const auto& other) { return other.second.id == one.second.id; });
  };
  return seen.empty() ? Stuff{} : std::ranges::max_element(seen, {}, votes)->second;
}

Grid scene_of_boxes(const std::vector<Box>& boxes, Mode mode) {
  std::vector<io::Mesh> meshes;
  std::vector<Instance> instances;
  for (const Box& box : boxes) {
    const auto number = static_cast<std::uint32_t>(meshes.size());
    io::Mesh& mesh = meshes.emplace_back(box_mesh(box));
    mesh.colors.assign(mesh.vertices.size(), stuff_numbered(number).color);
    instances.push_back({.mesh = number});
  }
  std::vector<MeshView> views(meshes.size());
  std::ranges::transform(meshes, views.begin(), [](const io::Mesh& mesh) { return mesh.view(); });
  Grid grid(unit_settings(mode, kMaterialChannels));
  Voxelizer().build(grid, Scene(views, instances, grid.memory()));
  return grid;
}

bool holds_center(const Box& box, Int3 voxel) {
  return box.min.x < voxel.x + 0.5 && voxel.x + 0.5 < box.max.x && box.min.y < voxel.y + 0.5 &&
         voxel.y + 0.5 < box.max.y && box.min.z < voxel.z + 0.5 && voxel.z + 0.5 < box.max.z;
}

}  // namespace

TEST_CASE("Carves reveal the material that a model votes for, and change no other", "[edit][property]") {
  const Channels channels =
      GENERATE(Channels{kAllChannels}, Channels{.colors = true}, Channels{.instance_ids = true});
  std::mt19937 random(channels.colors ? 1 : 2);
  std::size_t revealed = 0;
  for (std::size_t round = 0; round < cases(2); ++round) {
    // The second round lies in a corner of the coordinate range.
    const double shift = round % 2 == 0 ? 0 : kCoordinateLimit - 14;
    const auto near = [&](double extent) {
      const auto along = [&] {
        return std::round(std::uniform_real_distribution(-extent, extent)(random) * 2) / 2;
      };
      return Double3{shift + along(), along() - shift, along()};
    };
    Grid grid(unit_settings(Mode::solid, channels));
    Editor editor;
    editor.add(grid, Sphere{near(6), 7}, paint_numbered(1));
    editor.add(grid, Box{{shift - 14, -14 - shift, -14}, {shift + 14, 14 - shift, 9}}, paint_numbered(2));
    editor.carve(grid, Sphere{near(12), 5});
    Grid ball(unit_settings(Mode::solid));
    editor.add(ball, Sphere{near(6), 6});
    const Double3 corner = near(6);
    const io::Mesh cube = box_mesh({{-3, -3, -3}, {3, 3, 3}});
    const std::vector<Double3> points{near(12), near(12), near(12)};
    StuffModel model = stuff_in(grid);
    for (const Brush& brush :
         std::vector<Brush>{Sphere{near(9), 4}, Capsule{near(16), near(16), 2}, points, std::cref(ball),
                            Box{corner, {corner.x + 4, corner.y + 12, corner.z + 4}},
                            OrientedBox{near(9), {5, 2, 3}, {0.3, 0.1, 0.2, 0.9}},
                            PlacedMesh{cube.view(), Transform::translation(near(9))}}) {
      CAPTURE(round, brush.index());
      Grid plain = grid.copy_to(grid.memory());
      editor.carve(plain, brush);
      const std::vector<Int3> left = voxels_of(plain);
      StuffModel expected;
      for (const Int3& voxel : left) expected.emplace_hint(expected.end(), voxel, model.at(voxel));
      const std::vector<Int3> bare = laid_bare(model, left);
      for (const Int3& voxel : bare) {
        if (model.at(voxel) != Stuff{}) continue;
        expected[voxel] = voted_for(model, voxel);
        ++revealed;
      }
      editor.carve(grid, brush, kReveal);
      model = stuff_in(grid);
      REQUIRE((model == expected));
      REQUIRE(statistics(grid).voxels == left.size());
      REQUIRE(std::ranges::count(index_voxels(grid, bare), kNoIndex) == 0);
    }
    CHECK(model_of(grid).size() == model.size());
  }
  CHECK(revealed > 1000);
}

TEST_CASE("Solids that touch or overlap each reveal their own material", "[edit]") {
  const double shift = GENERATE(0, 0.3, 1.7);
  const auto box = [&](Double3 low, Double3 high) {
    return Box{{low.x + shift, low.y + shift, low.z + shift},
               {high.x + shift, high.y + shift, high.z + shift}};
  };
  // A floor, two bricks on it, one across both, and a pillar that is sunk into the floor.
  std::vector boxes{box({-16, -8, -12}, {32, 8, 0}), box({-16, -8, 0}, {0, 8, 12}),
                    box({0, -8, 0}, {16, 8, 12}), box({-8, -8, 12}, {8, 8, 24}),
                    box({18, -6, -2}, {30, 6, 12})};
  if (GENERATE(false, true)) std::ranges::reverse(boxes);
  Grid grid = scene_of_boxes(boxes, GENERATE(Mode::solid, Mode::filled));
  const StuffModel before = stuff_in(grid);
  Editor editor;
  for (const double radius : {2, 4}) {
    editor.carve(grid, Capsule{{-4, 0, 0}, {24, 0, -3}, radius}, kReveal);
    editor.carve(grid, Capsule{{1, 0, 0}, {0, 0, 20}, radius}, kReveal);
  }
  const std::vector<Int3> bare = laid_bare(before, voxels_of(grid));
  const std::vector<Stuff> found = stuff_at(grid, bare);
  std::set<std::uint32_t> seen;
  for (std::size_t number = 0; number < bare.size(); ++number) {
    if (before.at(bare[number]) != Stuff{}) continue;
    CAPTURE(shift, bare[number], found[number].id);
    REQUIRE(holds_center(boxes.at(found[number].id), bare[number]));
    REQUIRE(found[number] == stuff_numbered(found[number].id));
    seen.insert(found[number].id);
  }
  CHECK(seen.size() == boxes.size());
}

TEST_CASE("A cavity deep in a solid has a material for filters, fields and files", "[edit]") {
  Grid grid(unit_settings(Mode::solid, kMaterialChannels));
  Editor editor;
  // It is too long for a look along it, just under its surface, to reach the end.
  editor.add(grid, Box{{-700, -22, -22}, {700, 22, 22}}, paint_numbered(3));
  const Sphere cavity{{0.3, 0.2, 0.1}, 6};
  editor.carve(grid, cavity, kReveal);
  editor.carve(grid, Sphere{{100, 0, 22}, 3}, kReveal);
  CHECK(stuff_at(grid, {{100, 0, 18}, {6, 0, 0}, {8, 0, 0}}) ==
        std::vector{stuff_numbered(3), stuff_numbered(3), Stuff{}});

  const ScratchFolder folder;
  io::write_voxels(grid, folder.path() / "a.vxh");
  const Grid saved = io::read_voxels(folder.path() / "a.vxh", {.backend = Backend::cpu});
  editor.repack(grid);
  CHECK((read_attributes(saved) == read_attributes(grid)));

  Grid part(unit_settings(Mode::solid));
  editor.add(part, Box{{-12, -12, -12}, {12, 12, 12}});
  Grid sample(unit_settings(Mode::solid, kMaterialChannels));
  editor.build(sample, Intersection{grid, part});
  DistanceField field({.channels = {.instance_ids = true}, .backend = backend()});
  FieldBuilder().build(field, sample);
  const DistanceField host = field.copy_to(default_memory(Backend::cpu));
  for (const Int3& way : voxels_between({-4, -4, -4}, {4, 4, 4})) {
    if (way == Int3{0, 0, 0}) continue;
    CAPTURE(way);
    const Ray ray{{0, 0, 0}, {1.0 * way.x, 1.0 * way.y, 1.0 * way.z}};
    const Hit hit = cast_ray(saved.view(), ray, InstanceFilter::only(3));
    REQUIRE(hit.is_hit);
    REQUIRE(hit.distance == cast_ray(saved.view(), ray).distance);
    REQUIRE(host.view().attributes().instance_ids[cast_ray(host.view(), ray).index] == 3);
  }
}

TEST_CASE("The field of a slanted solid has a material all over, also in its cuts", "[edit]") {
  Grid grid = voxelize(box_mesh({{-10, -10, -10}, {10, 10, 10}}).view(),
                       unit_settings(Mode::solid, kMaterialChannels), slanted(0.5));
  Editor().carve(grid, OrientedBox{{6, 0, 0}, {9, 4, 4}, {0.3, 0.1, 0.2, 0.9}}, kReveal);
  DistanceField field({.channels = {.instance_ids = true}, .backend = backend()});
  FieldBuilder().build(field, grid);
  const DistanceField host = field.copy_to(default_memory(Backend::cpu));
  const FieldView view = host.view();
  std::vector<std::uint32_t> ids;
  for (const Int3& voxel : voxels_between({-20, -20, -20}, {20, 20, 20})) {
    if (std::abs(view.distance_at_voxel(voxel)) < 2) {
      ids.push_back(view.attributes().instance_ids[view.index_of_voxel(voxel)]);
    }
  }
  CHECK(ids.size() > 5000);
  CHECK(std::ranges::count(ids, 0U) == std::ssize(ids));
}

TEST_CASE("A carve that reveals material is refused whole, or gives the CPU's bytes", "[edit]") {
  Grid grid = scene_of_boxes({{{-40, -40, -40}, {40, 40, 0}}, {{-40, -40, 0}, {40, 40, 40}}}, Mode::solid);
  Grid oracle = grid.copy_to(default_memory(Backend::cpu));
  const auto is_as_oracle = [&] {
    Grid packed = grid.copy_to(grid.memory());
    Editor().repack(packed);
    Editor().repack(oracle);
    return digest_of(packed) == digest_of(oracle) && read_attributes(packed) == read_attributes(oracle);
  };
  Editor editor;
  const Sphere large{{0, 0, 0}, 30};
  editor.carve_async(grid, large, kReveal);
  CHECK(editor.take_status().refused_edits == 1);
  CHECK(is_as_oracle());

  editor.reserve(grid, 3000);
  editor.carve_async(grid, large, kReveal);
  CHECK(editor.take_status().ok());
  Editor().carve(oracle, large, kReveal);
  CHECK(is_as_oracle());

  // These lay bare more bricks than a new editor has scratch for.
  std::vector<Int3> pores;
  for (const Int3& place : voxels_between({-4, -4, -4}, {4, 4, 4})) {
    pores.emplace_back(8 * place.x, 8 * place.y, 8 * place.z);
  }
  grid = scene_of_boxes({{{-40, -40, -40}, {40, 40, 40}}}, Mode::solid);
  Editor fresh;
  fresh.carve(grid, pores, kReveal);
  for (Int3& pore : pores) pore = {pore.x - 1, pore.y - 1, pore.z - 1};
  CHECK(stuff_at(grid, pores) == std::vector(pores.size(), stuff_numbered(0)));
}

TEST_CASE("Without materials to reveal, a carve gives only indices, or nothing", "[edit]") {
  const bool has_index = GENERATE(false, true);
  Grid grid(unit_settings(Mode::solid, {.index = has_index}));
  Editor editor;
  editor.carve(grid, Sphere{{0, 0, 0}, 3}, kReveal);
  editor.add(grid, Box{{-16, -16, -16}, {16, 16, 16}});
  editor.carve(grid, Box{{0, 0, 0}, {4, 4, 4}}, kReveal);
  CHECK(statistics(grid).voxels == 32 * 32 * 32 - 64);
  if (has_index) CHECK(index_voxels(grid, std::vector<Int3>{{-1, -1, -1}}).front() != kNoIndex);
}

}  // namespace voxhood::test
