#include <set>

#include "common/audited_memory.hpp"
#include "support/fields.hpp"

namespace voxhood::test {
namespace {

constexpr double kDistanceTolerance = 0.01;

FieldSettings unsigned_field(double band = 3) {
  FieldSettings settings = unit_field(band);
  settings.encloses = false;
  settings.sheet_thickness = 0;
  return settings;
}

DistanceFunction unsigned_distance_to(const io::Mesh& mesh) {
  return [&mesh](const Point& point) { return distance_to_mesh(point, mesh); };
}

/// Triangles with whole coordinates, needles, slivers, segments and points among them.
io::Mesh awkward_soup(std::mt19937& random) {
  io::Mesh mesh;
  for (int kind = 0; kind < 7; ++kind) {
    Corners corners{random_point(random, 12), random_point(random, 12), random_point(random, 12)};
    if (kind == 1) corners[2] = glm::mix(corners[0], corners[1], 0.3) + random_point(random, 0.01);
    if (kind == 2) corners[2] = corners[1] + random_point(random, 0.01);
    if (kind == 3) corners[2] = corners[0];
    if (kind == 4) corners = {corners[0], corners[0], corners[0]};
    if (kind == 5) corners = {glm::round(corners[0]), glm::round(corners[1]) + 0.5, glm::round(corners[2])};
    if (kind == 6) corners = {corners[0], corners[0] + Point(9, 0, 0), corners[0] + Point(0, 7, 0.004)};
    std::ranges::shuffle(corners, random);
    if (random() % 3 != 0) add_face(mesh, corners);
  }
  return mesh;
}

}  // namespace

TEST_CASE("A closed mesh's distances are those of brute force, with the solid's sign", "[field]") {
  const double band = GENERATE(2.0, 3.0, 7.5, 32.0);
  const io::Mesh mesh = transformed(torus_mesh(13, 6, 9), slanted(band, 1, {0.3, -1, 2}));
  const std::vector<Int3> solid = voxels_of(voxelize(mesh.view(), unit_settings(Mode::solid)));
  const DistanceField field = distance_field(mesh.view(), unit_field(band));
  const std::vector<Int3> voxels = band < 8 ? voxels_within(24) : random_voxels(40'000, 60, 1);
  CHECK(worst_error(field, voxels, [&](const Point& point) {
          return distance_to_mesh(point, mesh) * (has(solid, GridSpace{}.voxel_at(point)) ? -1 : 1);
        }) < kDistanceTolerance);

  const DistanceField host = on_host(field);
  const FieldView view = host.view();
  CHECK(std::ranges::all_of(
      voxels, [&](Int3 voxel) { return (view.distance_at_voxel(voxel) < 0) == has(solid, voxel); }));
}

TEST_CASE("Collapsed, thin and lattice triangles have exact distances", "[field]") {
  const std::vector<Int3> voxels = voxels_within(18);
  for (std::uint32_t seed = 0; seed < cases(12); ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const io::Mesh mesh = awkward_soup(random);
    CHECK(worst_error(distance_field(mesh.view(), unsigned_field(2 + seed % 5)), voxels,
                      unsigned_distance_to(mesh)) < kDistanceTolerance);
  }
}

TEST_CASE("Long and large triangles have exact distances all over, also far from the origin", "[field]") {
  for (std::uint32_t seed = 0; seed < cases(16); ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Point start = random_point(random, seed % 2 == 0 ? 10 : 1.9e6);
    const double length = std::array{150.0, 900.0, 5000.0, 60'000.0}[seed / 2 % 4];
    Point along = random_direction(random);
    if (seed % 3 == 0) along.y *= 1e-4;
    const Point across = seed % 5 == 0 ? Point(0) : random_direction(random) * (4e4 / length);
    const Corners corners{start, start + along * length, start + along * (length * 0.7) + across};
    io::Mesh mesh;
    add_face(mesh, corners);

    std::vector<Int3> voxels;
    std::uniform_real_distribution<double> share(-0.2, 1.2);
    for (int count = 0; count < 20'000; ++count) {
      const Point on_side = glm::mix(corners[0], corners[1], std::clamp(share(random), 0.0, 1.0));
      const Point on_face = glm::mix(on_side, corners[2], std::clamp(share(random), 0.0, 1.0));
      voxels.push_back(GridSpace{}.voxel_at(on_face + random_point(random, 4)));
    }
    CHECK(worst_error(distance_field(mesh.view(), unsigned_field()), voxels, unsigned_distance_to(mesh)) <
          kDistanceTolerance);
  }
}

TEST_CASE("A mesh far finer than the voxels has exact distances", "[field]") {
  const io::Mesh mesh = torus_mesh(3, 1.5, 70);
  const double band = GENERATE(3.0, 6.0, 20.0);
  CHECK(worst_error(distance_field(mesh.view(), unsigned_field(band)),
                    random_voxels(1500, 4 + static_cast<int>(band), 2),
                    unsigned_distance_to(mesh)) < kDistanceTolerance);
}

TEST_CASE("A field's bytes are the CPU's, whatever the capacity and the order of the triangles", "[field]") {
  const io::Mesh mesh = joined(transformed(torus_mesh(40, 15, 90), slanted(1)),
                               panel_mesh({-1500, -9, 70}, {3000, 0, 9}, {0, 20, 4}));
  FieldSettings settings = unit_field(GENERATE(3.0, 9.0), kAllFieldChannels);
  const DistanceField field = distance_field(mesh.view(), settings);
  settings.backend = Backend::cpu;
  settings.capacity = 2 * field.capacity();
  const DistanceField oracle = distance_field(mesh.view(), settings);
  CHECK((contents_of(field) == contents_of(oracle)));
  CHECK((read_attributes(field.bricks()) == read_attributes(oracle.bricks())));

  io::Mesh reordered = mesh;
  std::ranges::rotate(reordered.indices, reordered.indices.begin() + 3000);
  CHECK((contents_of(distance_field(reordered.view(), field.settings())) == contents_of(oracle)));
}

TEST_CASE("A broken box has the field of a whole one", "[field]") {
  const Box box{{-9.2, -7, -11.5}, {8, 10.7, 6}};
  const io::Mesh whole = box_mesh(box);
  io::Mesh lidless = whole;
  lidless.indices.resize(30);
  for (const io::Mesh& mesh :
       {whole, lidless, turned_over(whole), damaged(whole, {.copied = 0.3, .turned = 0.3, .split = 0.5}, 1),
        damaged(whole, {.twinned = 1}, 2)}) {
    CHECK(worst_error(distance_field(mesh.view(), unit_field()), voxels_within(16),
                      [&](const Point& point) { return signed_distance(point, box); }) < kDistanceTolerance);
  }
}

TEST_CASE("A sheet is unsigned, less half of its thickness", "[field]") {
  FieldSettings settings = unit_field();
  settings.sheet_thickness = GENERATE(2.0, 0.5, 11.0);
  const auto to_sheet = [&](const Point& point, const io::Mesh& mesh) {
    return distance_to_mesh(point, mesh) - settings.sheet_thickness / 2;
  };
  const io::Mesh panel = panel_mesh({-10, -8, 1}, {21, 0, 3}, {0, 15, -2});
  const io::Mesh box = box_mesh({{-5, -5, -5}, {5, 5, 5}});

  SECTION("A flat mesh is one by itself, with one side or two") {
    for (const io::Mesh& mesh : {panel, joined(panel, turned_over(panel))}) {
      CHECK(worst_error(distance_field(mesh.view(), settings), voxels_within(20),
                        [&](const Point& point) { return to_sheet(point, panel); }) < kDistanceTolerance);
    }
  }
  SECTION("The settings make any mesh one") {
    settings.encloses = false;
    CHECK(worst_error(distance_field(box.view(), settings), voxels_within(20),
                      [&](const Point& point) { return to_sheet(point, box); }) < kDistanceTolerance);
  }
  SECTION("An instance that encloses nothing joins the solid of the others") {
    const std::vector<MeshView> meshes{box.view(), panel.view()};
    const Scene scene(meshes, std::vector<Instance>{{.mesh = 0}, {.mesh = 1, .encloses = false}},
                      default_memory(backend()));
    DistanceField field(settings);
    FieldBuilder().build(field, scene);
    CHECK(worst_error(field, voxels_within(20), [&](const Point& point) {
            return std::min(signed_distance(point, Box{{-5, -5, -5}, {5, 5, 5}}), to_sheet(point, panel));
          }) < kDistanceTolerance);
  }
}

TEST_CASE("A bent leaf is one sheet without holes", "[field]") {
  const double bend = GENERATE(0.1, 0.6, 1.0, 4.0);
  io::Mesh leaf;
  const auto corner = [&](int x, int y) {
    return Point(3 * x, 3 * y, 0.2 + bend * (1 - (x * x + y * y) / 200.0));
  };
  for (const Int3& at : voxels_between({-10, -10, 0}, {9, 9, 0})) {
    add_face(leaf, {corner(at.x, at.y), corner(at.x + 1, at.y), corner(at.x + 1, at.y + 1)});
    add_face(leaf, {corner(at.x, at.y), corner(at.x + 1, at.y + 1), corner(at.x, at.y + 1)});
  }
  const DistanceField field = distance_field(leaf.view(), unit_field());
  for (const FieldSample& found : sample(field, leaf.vertices)) REQUIRE(found.distance < -0.3);
  if (bend <= 1) CHECK(euler_number_of(extract_mesh(field)) == 2);
}

TEST_CASE("Fans of long triangles do not swell a field's capacity", "[field]") {
  io::Mesh cone;
  const auto on_rim = [](int step) {
    return Point(std::cos(step % 3000 * glm::radians(0.12)), std::sin(step % 3000 * glm::radians(0.12)), 0) *
           40.0;
  };
  for (int step = 0; step < 3000; ++step) {
    add_face(cone, {on_rim(step), on_rim(step + 1), Point(40, 50, 60)});
    add_face(cone, {on_rim(step + 1), on_rim(step), Point(0)});
  }
  const DistanceField field = distance_field(cone.view(), unit_field());
  CHECK(field.capacity() < 5 * statistics(field.bricks()).bricks);
}

TEST_CASE("Each voxel of the band has the channels of its nearest triangle", "[field]") {
  io::Mesh ring = torus_mesh(7, 3, 8);
  for (const Double3& vertex : ring.vertices) {
    ring.colors.push_back({static_cast<std::uint8_t>(128 + 10 * vertex.x), 0, 9, 255});
  }
  const std::array offsets{Point(-11, 0, 0), Point(11.5, 1, 0)};
  const std::vector<MeshView> meshes{ring.view()};
  const std::vector<Instance> instances{
      {.transform = Transform::translation(offsets[0]), .id = 70},
      {.transform = Transform::translation(offsets[1]), .id = 71, .encloses = false}};
  DistanceField field(unit_field(3, kAllFieldChannels));
  FieldBuilder().build(field, Scene(meshes, instances, field.memory()));
  const DistanceField host = on_host(field);
  const FieldView view = host.view();
  const AttributeArrays& channels = view.attributes();

  std::set<std::uint32_t> seen;
  for (const Int3& voxel : voxels_between({-26, -15, -8}, {26, 15, 8})) {
    const std::uint32_t index = view.index_of_voxel(voxel);
    const double distance = view.distance_at_voxel(voxel);
    if (std::abs(distance) > 2.99999) {
      REQUIRE((index == kNoIndex ||
               (channels.triangle_ids[index] == kNoId && channels.colors[index] == Color{})));
      continue;
    }
    CAPTURE(voxel);
    const std::uint32_t instance = channels.instance_ids[index] - 70;
    const Point local = center_of(voxel) - offsets.at(instance);
    const double to_triangle = distance_to_triangle(local, corners_of(ring, channels.triangle_ids[index]));
    REQUIRE(std::abs(instance == 1 ? to_triangle - 1 - distance : to_triangle - std::abs(distance)) <
            kDistanceTolerance);
    REQUIRE(std::abs(channels.colors[index].red - (128 + 10 * local.x)) < 10 * to_triangle + 2);
    seen.insert(instance);
  }
  CHECK(seen.size() == 2);
}

TEST_CASE("A field that overflows is empty, and says how to grow", "[field]") {
  std::mt19937 random(3);
  io::Mesh crowded;
  for (int count = 0; count < 300; ++count) {
    add_face(crowded, {Point(-200, 0, 0), Point(200, 3, 1), random_point(random, 2)});
  }
  for (const io::Mesh& mesh : {torus_mesh(90, 30, 24), crowded}) {
    FieldSettings settings = unit_field();
    settings.capacity = GENERATE(0U, 100U, 8000U);
    settings.encloses = mesh.indices.size() != crowded.indices.size();
    DistanceField field(settings);
    FieldBuilder builder;
    builder.build_async(field, mesh.view());
    if (!field.status().overflowed) continue;
    CHECK(statistics(field.bricks()).voxels == 0);
    CHECK_THROWS_WITH(sample(field, mesh.vertices), says("last build failed"));
    field.reserve(field.status().needed_capacity);
    builder.build_async(field, mesh.view());
    REQUIRE(field.status().ok());
    CHECK((contents_of(field) == contents_of(distance_field(mesh.view(), settings))));
  }
}

TEST_CASE("Faulty triangles are left out of a field, and named", "[field]") {
  const io::Mesh box = box_mesh({{0, 0, 0}, {9, 9, 9}});
  const auto [corner, words] =
      GENERATE(std::pair{Point(NAN, 0, 0), "not finite"}, std::pair{Point(1e9, 0, 0), "out of range"},
               std::pair{Point(kCoordinateLimit - 2, 0, 0), "out of range"});
  io::Mesh mesh = box;
  add_face(mesh, {corner, Point(1, 2, 3), Point(3, 2, 1)});
  DistanceField field(unit_field());
  CHECK_THROWS_WITH(FieldBuilder().build(field, mesh.view()), says("triangle 12") && says(words));
  CHECK(field.status().skipped_triangles == 1);
  CHECK((contents_of(field) == contents_of(distance_field(box.view(), unit_field()))));
}

TEST_CASE("Settings past a field's limits are refused, and so is a field that cannot fit", "[field]") {
  for (const double band : {1.9, 32.1, -3.0, double{NAN}}) {
    CHECK_THROWS_WITH(DistanceField(unit_field(band)), says("from 2 to 32"));
  }
  CHECK_THROWS_WITH(DistanceField({.sheet_thickness = -1}), says("sheet thickness"));
  CHECK_THROWS_WITH(DistanceField({.capacity = kMaxFieldCapacity + 1}), says("limit"));
  const io::Mesh huge = box_mesh({{0, 0, 0}, {1e5, 1e5, 1e5}});
  CHECK_THROWS_WITH(distance_field(huge.view(), unit_field()), says("too large"));
  CHECK_THROWS_WITH(field_of(Sphere{{}, 1e5}), says("too large"));
}

TEST_CASE("A mesh without triangles gives an empty field", "[field]") {
  DistanceField field =
      distance_field(box_mesh({{0, 0, 0}, {9, 9, 9}}).view(), unit_field(3, kAllFieldChannels));
  FieldBuilder().build(field, MeshView{});
  const std::vector<Double3> points{{4, 4, 4}};
  CHECK(sample(field, points).front().distance > 2);
  CHECK_FALSE(closest_points(field, points).front());
  CHECK_FALSE(cast_rays(field, std::vector<Ray>{{{-9, 4, 4}, {1, 0, 0}}}).front());
  CHECK(extract_mesh(field).vertices.empty());
}

TEST_CASE("Once sized, one builder serves unlike fields without allocating", "[field]") {
  AuditedMemory memory(backend());
  const io::Mesh mesh = torus_mesh(20, 8, 12);
  const Grid grid = voxelize(mesh.view(), {.mode = Mode::solid, .memory = &memory});
  DistanceField fine({.capacity = 9000, .memory = &memory});
  DistanceField other({.capacity = 9000, .memory = &memory});
  DistanceField coarse(
      {.space = {2, {1, 0, 0}}, .band = 4, .encloses = false, .capacity = 3000, .memory = &memory});
  FieldBuilder builder;
  const auto frame = [&] {
    builder.build_async(fine, mesh.view());
    builder.build_async(coarse, mesh.view());
    builder.build_async(other, grid);
    builder.build_async(other, FieldOffset{fine, 1});
  };
  frame();
  const std::size_t allocations = memory.allocations;
  CHECK_THROWS_WITH(builder.build(fine, mesh.view(), slanted(0, 1e4)), says("too large"));
  frame();
  CHECK(memory.allocations == allocations);
  CHECK((contents_of(fine) == contents_of(distance_field(mesh.view(), fine.settings()))));
  CHECK((contents_of(coarse) == contents_of(distance_field(mesh.view(), coarse.settings()))));
}

TEST_CASE("Real meshes get the CPU's field, and brute force's distances", "[.][meshes]") {
  for (const char* const name : {"spot.obj", "fandisk.obj"}) {
    CAPTURE(name);
    const io::Mesh given = io::read_mesh(real_meshes() / name);
    const io::Mesh mesh = transformed(given, slanted(0, 1 / GridSpace::fit(given.bounds(), 256).voxel_size));
    const DistanceField field = distance_field(mesh.view(), unit_field());
    CHECK((contents_of(field) == contents_of(distance_field(mesh.view(), {.backend = Backend::cpu}))));
    const Grid solid = voxelize(mesh.view(), {.mode = Mode::solid, .backend = Backend::cpu});
    std::mt19937 random(1);
    std::vector<Int3> voxels(cases(1500));
    for (Int3& voxel : voxels) {
      voxel = GridSpace{}.voxel_at(point_of(mesh.vertices[random() % mesh.vertices.size()]) +
                                   random_point(random, 4));
    }
    CHECK(worst_error(field, voxels, [&](const Point& point) {
            return distance_to_mesh(point, mesh) * (solid.view().contains_point(point) ? -1 : 1);
          }) < kDistanceTolerance);
  }
}

}  // namespace voxhood::test
