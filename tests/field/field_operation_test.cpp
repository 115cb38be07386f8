#include "support/fields.hpp"

namespace voxhood::test {
namespace {

struct ShapeWithTruth {
  FieldOperand shape;
  DistanceFunction truth;
};

template <class Shape>
ShapeWithTruth with_truth(const Shape& shape) {
  return {shape, [shape](const Point& point) { return signed_distance(point, shape); }};
}

ShapeWithTruth random_shape(std::mt19937& random) {
  const Point center = glm::round(random_point(random, 8) * 2.0) / 2.0;
  const Point half = glm::abs(glm::round(random_point(random, 14)));
  const Point turn = random_point(random, 1);
  const std::array shapes{with_truth(Sphere{center, half.x}),
                          with_truth(Capsule{center, random_point(random, 9), half.x}),
                          with_truth(Box{center - half, center + half}),
                          with_truth(OrientedBox{center, half, {turn.x, turn.y, turn.z, 1}})};
  return shapes.at(random() % shapes.size());
}

DistanceField field_of_grid(const Grid& grid, const FieldSettings& settings = unit_field()) {
  DistanceField field(settings);
  FieldBuilder().build(field, grid);
  return field;
}

}  // namespace

TEST_CASE("Sharp operations on shapes and fields are minima and maxima", "[field]") {
  const std::vector<Int3> voxels = random_voxels(20'000, 30, 1);
  for (std::uint32_t seed = 0; seed < cases(16); ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const ShapeWithTruth a = random_shape(random);
    const ShapeWithTruth b = random_shape(random);
    const DistanceField field_a = field_of(a.shape);
    const DistanceField field_b = field_of(b.shape, unit_field(5));
    const FieldOperand first = seed % 2 == 0 ? FieldOperand(field_a) : a.shape;
    const FieldOperand second = seed % 4 < 2 ? FieldOperand(field_b) : b.shape;
    CHECK(worst_error(built(FieldUnion{first, second}), voxels,
                      [&](const Point& at) { return std::min(a.truth(at), b.truth(at)); }) < 0.001);
    CHECK(worst_error(built(FieldIntersection{first, second}), voxels,
                      [&](const Point& at) { return std::max(a.truth(at), b.truth(at)); }) < 0.001);
    CHECK(worst_error(built(FieldDifference{first, second}), voxels,
                      [&](const Point& at) { return std::max(a.truth(at), -b.truth(at)); }) < 0.001);
  }
}

TEST_CASE("A blend is a quarter circle along the seam, and changes nothing elsewhere", "[field]") {
  const Box wall{{-40, -40, -40}, {0, 40, 40}};
  const DistanceField floor = field_of(Box{{-40, -40, -40}, {40, 40, 0}});
  const DistanceField stored_wall = field_of(wall);
  const FieldOperand other = GENERATE(true, false) ? FieldOperand(wall) : FieldOperand(stored_wall);
  const auto check = [](const DistanceField& field, double sign, const Point& turn) {
    const auto truth = [&](const Point& at) {
      return sign * (signed_distance(at * turn, Box{{-99, -99, -99}, {-2, 99, -2}}) - 2);
    };
    for (const Double3& vertex : extract_mesh(field).vertices) {
      if (glm::length(point_of(vertex)) < 12) REQUIRE(std::abs(truth(point_of(vertex))) < 0.1);
    }
    std::vector<Int3> voxels = voxels_within(12);
    std::erase_if(voxels, [](Int3 voxel) {
      return std::max(std::abs(voxel.x), std::abs(voxel.z)) < 6 || std::abs(voxel.x) < 6;
    });
    CHECK(worst_error(field, voxels, truth) < 0.001);
  };
  check(built(FieldUnion{floor, other, 2}), -1, {-1, 1, -1});
  check(built(FieldIntersection{floor, other, 2}), 1, {1, 1, 1});
  check(built(FieldDifference{floor, other, 2}), 1, {-1, 1, 1});
}

TEST_CASE("A stroke of many blends leaves a field no steeper than a distance", "[field]") {
  const bool adds = GENERATE(true, false);
  DistanceField field = field_of(Box{{-20, -12, -12}, {20, 12, 0}}, unit_field(4));
  for (int dab = 0; dab < 40; ++dab) {
    const Sphere brush{{dab * 0.25 - 5, 0, 0}, 4};
    field = built(adds ? FieldOperation(FieldUnion{field, brush, 2}) : FieldDifference{field, brush, 2},
                  field.settings());
  }
  const DistanceField host = on_host(field);
  const FieldView view = host.view();
  for (const Int3& voxel : voxels_within(16)) {
    const Int3 next{voxel.x + 1, voxel.y + 1, voxel.z + 1};
    REQUIRE(std::abs(view.distance_at_voxel(voxel) - view.distance_at_voxel(next)) < std::sqrt(3) + 0.01);
    REQUIRE(std::abs(view.distance_at_voxel(voxel) - view.distance_at_voxel({voxel.x, voxel.y, next.z})) <
            1.01);
  }
}

TEST_CASE("Boxes that touch at voxel centres join, and measuring again lifts the lid of a flush cut",
          "[field]") {
  CHECK(euler_number_of(
            extract_mesh(built(FieldUnion{Box{{0, 0, 0}, {9.5, 9, 9}}, Box{{9.5, 0, 0}, {20, 9, 9}}}))) == 2);
  const DistanceField pocket =
      built(FieldDifference{Box{{0, 0, 0}, {30, 30, 20}}, Box{{10, 10, 10}, {20, 20, 20}}}, unit_field(8));
  const std::vector<Double3> above{{15, 15, 21}};
  CHECK(std::abs(sample(pocket, above).front().distance - 1) < 0.001);
  CHECK(std::abs(sample(built(FieldRedistance{pocket}, unit_field(8)), above).front().distance -
                 std::hypot(4.5, 1)) < 0.4);
}

TEST_CASE("Cutting and joining leaves no spare bricks, and a huge knife costs nothing", "[field]") {
  const DistanceField ball = field_of(Sphere{{}, 30});
  const DistanceField carved = built(FieldDifference{ball, Sphere{{}, 12}});
  CHECK((contents_of(built(FieldUnion{carved, Sphere{{}, 20}})) == contents_of(ball)));
  const DistanceField half = built(FieldDifference{ball, Box{{-1e9, -1e9, 0}, {1e9, 1e9, 1e9}}});
  CHECK(std::abs(volume_of(extract_mesh(half)) / volume_of(extract_mesh(ball)) - 0.5) < 0.002);
  CHECK(statistics(built(FieldIntersection{ball, Sphere{{99, 0, 0}, 5}}).bricks()).bricks == 0);
}

TEST_CASE("An offset has a whole band around the new surface", "[field]") {
  const Capsule capsule{{-5, 1, 0}, {4, -3, 5}, 14};
  const DistanceField field = field_of(capsule);
  const double offset = GENERATE(0.0, 0.4, -1.0, 1.9, 2.95, -2.95);
  const double band = GENERATE(2.0, 3.0, 9.0);
  CAPTURE(offset, band);
  const DistanceField moved = built(FieldOffset{field, offset}, unit_field(band));
  CHECK(worst_error(moved, random_voxels(60'000, 34, 1), [&](const Point& at) {
          return signed_distance(at, capsule) - offset;
        }) < (band > 3 ? 0.75 : 0.16));
  for (const Double3& vertex : extract_mesh(moved).vertices) {
    REQUIRE(std::abs(signed_distance(point_of(vertex), capsule) - offset) < 0.05);
  }
}

TEST_CASE("Measuring again forgets buried faces, and keeps distances that were right", "[field]") {
  const Box whole{{-14, -10.2, -10.2}, {14, 10.2, 10.2}};
  const io::Mesh halves =
      joined(box_mesh({whole.min, {2.3, 10.2, 10.2}}), box_mesh({{-3, -10.2, -10.2}, whole.max}));
  const DistanceField field = distance_field(halves.view(), unit_field());
  CHECK(euler_number_of(extract_mesh(field)) == 2);
  CHECK(euler_number_of(extract_mesh(field, -1.5)) > 2);
  const DistanceField measured = built(FieldRedistance{field});
  CHECK(euler_number_of(extract_mesh(measured, -1.5)) == 2);
  CHECK(worst_error(measured, voxels_within(18),
                    [&](const Point& at) { return signed_distance(at, whole); }) < 0.8);

  const DistanceField ring = distance_field(torus_mesh(20, 8, 16).view(), unit_field());
  CHECK((contents_of(built(FieldRedistance{ring})) == contents_of(built(FieldOffset{ring, 0}))));
}

TEST_CASE("A grid's field is negative in exactly its voxels", "[field]") {
  const double band = GENERATE(2.0, 3.0, 10.0);
  const io::Mesh ring = transformed(torus_mesh(14, 7, 12), slanted(1));
  std::vector<Grid> grids;
  grids.push_back(voxelize(ring.view(), unit_settings(Mode::solid)));
  grids.push_back(voxelize(ring.view(), unit_settings(Mode::thin)));
  grids.push_back(voxelize(box_mesh({{-16, -16, -16}, {16, 16, 16}}).view(), unit_settings(Mode::solid)));
  grids.push_back(grid_of(voxels_between({-8, -8, -8}, {7, 7, 7})));
  grids.push_back(grid_of(random_voxels(3000, 12, 1)));
  grids.push_back(grid_of({}));
  Editor().carve(grids.front(), Sphere{{14, 0, 0}, 6});
  for (const Grid& grid : grids) {
    const std::vector<Int3> set = voxels_of(grid);
    const DistanceField field = on_host(field_of_grid(grid, unit_field(band)));
    const FieldView view = field.view();
    for (const Int3& voxel : random_voxels(30'000, 34, 2)) {
      const float distance = view.distance_at_voxel(voxel);
      REQUIRE((distance < 0) == has(set, voxel));
      for (const Int3& other : face_neighbors(voxel)) {
        REQUIRE(std::abs(view.distance_at_voxel(other) - distance) < 1.6);
      }
    }
  }
}

TEST_CASE("A staircase of voxels becomes a ramp without pits, and a thin wall stays", "[field]") {
  const double degrees = GENERATE(0.0, 5.0, 10.0, 30.0, 45.0);
  CAPTURE(degrees);
  const Point up{-std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees))};
  std::vector<Int3> voxels = voxels_within(32);
  std::erase_if(voxels, [&](Int3 voxel) { return glm::dot(center_of(voxel), up) > 0.01; });
  std::vector<Ray> rays;
  for (int step = -160; step <= 160; ++step) rays.push_back({{step / 8.0, 0.3, 31}, {0, 0, -1}});
  const std::vector<FieldHit> hits = cast_rays(field_of_grid(grid_of(voxels)), rays);
  for (std::size_t number = 1; number < hits.size(); ++number) {
    REQUIRE(std::abs(glm::dot(point_of(hits[number].point), up)) < (degrees == 45 ? 0.4 : 0.3));
    REQUIRE(degrees_between(point_of(hits[number].normal), up) < (degrees == 5 ? 11 : 8));
    REQUIRE(hits[number].point.z > hits[number - 1].point.z - 0.001);
  }

  const DistanceField wall = field_of_grid(grid_of(voxels_between({-20, -20, 0}, {20, 20, 0})));
  CHECK(worst_error(wall, voxels_within(8), [](const Point& at) { return std::abs(at.z - 0.5) - 0.5; }) <
        0.01);
}

TEST_CASE("Channels follow the surface that decides", "[field]") {
  const FieldSettings settings = unit_field(3, kAllFieldChannels);
  constexpr Color kRed{255, 0, 0, 255};
  constexpr Color kBlue{0, 0, 255, 255};
  const Sphere left{{-9, 0, 0}, 10};
  const Sphere right{{9, 0, 0}, 10};
  const DistanceField red = built(FieldUnion{left, left, 0, {1, kRed}}, settings);
  const DistanceField both = built(FieldUnion{red, right, 0, {2, kBlue}}, settings);
  Grid grid(unit_settings(Mode::solid, {.instance_ids = true, .colors = true}));
  Editor().add(grid, left, {1, kRed});
  Editor().add(grid, right, {2, kBlue});

  const auto check_sides = [&](const DistanceField& field) {
    const DistanceField host = on_host(field);
    const FieldView view = host.view();
    std::size_t checked = 0;
    for (const Int3& voxel : voxels_within(25)) {
      if (std::abs(voxel.x) < 5 || std::abs(view.distance_at_voxel(voxel)) > 2.999) continue;
      CAPTURE(voxel);
      const std::uint32_t index = view.index_of_voxel(voxel);
      REQUIRE(view.attributes().instance_ids[index] == (voxel.x < 0 ? 1U : 2U));
      REQUIRE(view.attributes().colors[index] == (voxel.x < 0 ? kRed : kBlue));
      ++checked;
    }
    CHECK(checked > 1000);
  };
  check_sides(both);
  check_sides(built(FieldOffset{both, 2.5}, settings));
  check_sides(built(FieldOffset{both, -1}, settings));
  check_sides(built(FieldRedistance{both}, settings));
  check_sides(field_of_grid(grid, settings));
}

TEST_CASE("Operations give the CPU's bytes", "[field]") {
  const io::Mesh mesh = transformed(torus_mesh(25, 9, 20), slanted(1));
  const auto results_on = [&](Backend where) {
    const FieldSettings settings{.backend = where};
    const DistanceField field = distance_field(mesh.view(), settings);
    return std::array{
        contents_of(built(FieldDifference{field, Capsule{{-30, 0, 0}, {30, 5, 1}, 7}, 2}, settings)),
        contents_of(built(FieldOffset{field, 1.7}, settings)),
        contents_of(built(FieldRedistance{field}, settings)),
        contents_of(field_of_grid(voxelize(mesh.view(), {.mode = Mode::solid, .backend = where}), settings))};
  };
  CHECK((results_on(backend()) == results_on(Backend::cpu)));
}

TEST_CASE("The capacity that a successful operation reports is enough for it", "[field]") {
  const double side = GENERATE(1.0, 6.0, 12.0, 40.0);
  const DistanceField field = field_of(Box{{0, 0, 0}, {side, side, side}});
  for (const FieldOperation& operation :
       {FieldOperation(FieldOffset{field, 1.5}), FieldOperation(FieldUnion{field, Sphere{{}, 5}})}) {
    FieldSettings settings = unit_field();
    settings.capacity = built(operation).status().needed_capacity;
    DistanceField tight(settings);
    FieldBuilder().build_async(tight, operation);
    CAPTURE(side, operation.index(), settings.capacity, tight.status().needed_capacity);
    CHECK(tight.status().ok());
  }
}

TEST_CASE("Faulty operations are refused, and leave the result as it was", "[field]") {
  const Sphere ball{{}, 9};
  DistanceField result = field_of(ball);
  const auto before = contents_of(result);
  const DistanceField field = field_of(ball);
  const DistanceField narrow = field_of(ball, unit_field(2));
  const DistanceField coarse({.space = {2}, .backend = backend()});
  DistanceField overflowed({.capacity = 1, .backend = backend()});
  FieldBuilder builder;
  builder.build_async(overflowed, FieldOffset{field, 1});

  CHECK_THROWS_WITH(builder.build(result, FieldUnion{result, ball}), says("must not be an operand"));
  CHECK_THROWS_WITH(builder.build(result, FieldUnion{field, coarse}), says("voxel size or origin"));
  CHECK_THROWS_WITH(builder.build(result, coarse.bricks()), says("voxel size or origin"));
  CHECK_THROWS_WITH(builder.build(result, FieldUnion{narrow, ball}), says("narrower"));
  CHECK_THROWS_WITH(builder.build(result, FieldUnion{field, ball, 3.1}), says("blend"));
  CHECK_THROWS_WITH(builder.build(result, FieldUnion{ball, ball, NAN}), says("blend"));
  CHECK_THROWS_WITH(builder.build(result, FieldDifference{field, Sphere{{}, -1}}), says("negative size"));
  CHECK_THROWS_WITH(builder.build(result, FieldDifference{field, Capsule{{}, {NAN, 0, 0}, 1}}),
                    says("not finite"));
  CHECK_THROWS_WITH(builder.build(result, FieldOffset{field, -3}), says("inside the band"));
  CHECK_THROWS_WITH(builder.build(result, FieldRedistance{overflowed}), says("last build failed"));
  CHECK((contents_of(result) == before));

  for (const FieldOperation& operation :
       {FieldOperation(FieldRedistance{overflowed}), FieldOperation(FieldUnion{ball, overflowed})}) {
    builder.build_async(result, operation);
    CHECK(result.status().overflowed);
  }
}

}  // namespace voxhood::test
