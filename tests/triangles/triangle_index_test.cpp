// A TriangleIndex's capacity, the _async forms, and what an index and a finder refuse.
#include "common/audited_memory.hpp"
#include "support/catch.hpp"
#include "triangles/triangle_model.hpp"

namespace voxhood::test {
namespace {

/// Small triangles that lie far apart, and needles that cross many bricks.
io::Mesh sprawling_soup(int count) {
  Awkward random(8);
  std::vector<Double3> corners;
  for (int triangle = 0; triangle < count; ++triangle) {
    const Point at{random.between(0, 500), random.between(0, 500), random.between(0, 500)};
    const double length = triangle % 3 == 0 ? 100 : 1;
    corners.insert(corners.end(), {at, at + Point(1, 0.8, 0.9) * length, at + Point(1, -1, 0)});
  }
  return soup_of(corners);
}

/// list(pairs, needed) must fill a span that is long enough, and leave any other as it was.
template <class Pair, class List>
void check_room(const std::vector<Pair>& all, List list) {
  REQUIRE(all.size() > 2);
  Pair mark;
  mark.first = {123, 456};
  for (const std::size_t room :
       {std::size_t{0}, std::size_t{1}, all.size() - 1, all.size(), all.size() + 5}) {
    CAPTURE(room, all.size());
    std::vector<Pair> expected(all.size() + 9, mark);
    Buffer<Pair> pairs(expected, default_memory(backend()));
    Buffer<std::uint64_t> needed(1, default_memory(backend()));
    list(std::span(pairs).subspan(1, room), needed.data());
    if (room >= all.size()) std::ranges::copy(all, expected.begin() + 1);
    CHECK(needed.download().front() == all.size());
    CHECK((bytes_of(pairs.download()) == bytes_of(expected)));
  }
}

}  // namespace

TEST_CASE("The walls of a huge room do not coarsen the bricks of the cloth in it", "[triangles]") {
  io::Mesh mesh = sheet_mesh(40);
  const std::uint32_t longest_alone = index_of(mesh).status().longest_list;
  for (const double side : {-1e8, 1e8}) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int corner = 0; corner < 3; ++corner) {
        Point place(side);
        place[(axis + 1) % 3] *= corner == 1 ? -1 : 1;
        place[(axis + 2) % 3] *= corner == 2 ? -1 : 1;
        mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
        mesh.vertices.emplace_back(place);
      }
    }
  }
  CHECK(index_of(mesh).status().longest_list <= 2 * longest_alone);
}

TEST_CASE("A few stray triangles do not coarsen the bricks of the others", "[triangles]") {
  io::Mesh mesh = sheet_mesh(40);
  const std::uint32_t longest_alone = index_of(mesh).status().longest_list;
  const double distance = GENERATE(1e7, 1e12, 1e29);
  for (const double side : {-distance, distance}) {
    for (const Point corner : {Point(0, 0, 0), Point(1, 0, 0), Point(0, 1, 0)}) {
      mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
      mesh.vertices.emplace_back(corner + side);
    }
  }
  CHECK(index_of(mesh).status().longest_list <= 2 * longest_alone);
}

TEST_CASE("A huge ground of many triangles does not coarsen the bricks of the cloth on it", "[triangles]") {
  const io::Mesh cloth = sheet_mesh(40);
  io::Mesh ground = sheet_mesh(GENERATE(4U, 16U, 60U));
  for (Double3& vertex : ground.vertices) vertex = {(vertex.x - 2) * 1e6, (vertex.y - 2) * 1e6, -1};
  CHECK(index_of(joined(ground, cloth)).status().longest_list <= 8 * index_of(cloth).status().longest_list);
}

TEST_CASE("Cloths that lie far apart each get fine bricks", "[triangles]") {
  const io::Mesh cloth = sheet_mesh(20);
  io::Mesh all = cloth;
  // The nearest lies just outside the region that the first cloth's frame covers.
  for (const double distance : {1.5e4, 1e7, -1e9}) {
    all = joined(all, transformed(cloth, Transform::translation({distance, 0.5 * distance, 3})));
  }
  CHECK(index_of(all).status().longest_list <= 4 * index_of(cloth).status().longest_list);
}

TEST_CASE("Pairs are found across the borders of the regions that get fine bricks", "[triangles]") {
  // A row of triangles, each of which touches the next. It is several such regions long.
  constexpr std::uint32_t kCount = 40'000;
  std::vector<Double3> corners{{-1e6, -1e6, -9}, {1e6, -1e6, -9}, {0, 1e6, -9}};
  for (std::uint32_t link = 0; link < kCount; ++link) {
    const double x = link;
    corners.insert(corners.end(), {{x, 0, 0}, {x + 1, 0, 0}, {x, 1, 1}});
  }
  const std::vector<TrianglePair> pairs = TrianglePairFinder().intersections(index_of(soup_of(corners)));
  REQUIRE(pairs.size() == kCount - 1);
  CHECK(std::ranges::all_of(
      pairs, [](const TrianglePair& pair) { return pair.second.triangle == pair.first.triangle + 1; }));
}

TEST_CASE("A step with a faulty vertex is not safe", "[triangles]") {
  const io::Mesh mesh = sheet_mesh(2);
  std::vector<Double3> next = mesh.vertices;
  TriangleIndex index({.margin = 0.002, .backend = backend()});
  index.build_step_async(mesh.view(), next);
  CHECK(TrianglePairFinder().safe_step(index, {.margin = 0.002F}) == 1);
  next[0].x = NAN;
  index.build_step_async(mesh.view(), next);
  CHECK(TrianglePairFinder().safe_step(index) == 0);
}

TEST_CASE("The closest point to a vertex is on its first triangle", "[triangles]") {
  const io::Mesh mesh = crumpled_cloth(3, 20).mesh;
  const std::vector<TriangleHit> hits = closest_points(index_of(mesh), mesh.vertices);
  for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    REQUIRE(hits[vertex].distance == 0);
    REQUIRE(hits[vertex].triangle == (std::ranges::find(mesh.indices, vertex) - mesh.indices.begin()) / 3);
  }
}

TEST_CASE("A closest point keeps its precision where only doubles tell the positions apart", "[triangles]") {
  constexpr double kFar = 1e12 + 12345.678;
  const io::Mesh mesh = soup_of({{0, 0, kFar}, {1, 0, kFar}, {0, 1, kFar}});
  const std::vector<Double3> points{{0.25, 0.25, kFar + 5 * 0x1p-13}};
  CHECK(closest_points(index_of(mesh), points).front().distance == 5 * 0x1p-13F);
}

TEST_CASE("A new index is empty", "[triangles]") {
  const TriangleIndex index({.margin = 0.5, .backend = backend()});
  CHECK((index.size() == 0 && index.margin() == 0.5 && index.backend() == backend()));
  CHECK((index.status().ok() && index.status().message().empty()));
  const TriangleModel nothing;
  CHECK(check_rays(index, nothing, std::vector<Ray>{{{0, 0, 0}, {1, 0, 0}}}) == 0);
  CHECK(check_closest_points(index, nothing, std::vector<Double3>(1)) == 0);
  CHECK(check_intersections(index, nothing) + check_near_pairs(index, nothing) +
            check_impacts(index, nothing) ==
        0);
  CHECK((cast_rays(index, {}).empty() && rays_hit(index, {}).empty() && closest_points(index, {}).empty()));
}

TEST_CASE("An index that overflows is empty, and says what it needs", "[triangles]") {
  const io::Mesh soup = sprawling_soup(600);
  TriangleIndex index({.margin = 1, .backend = backend()});
  index.build_async(soup.view());
  const TriangleIndexStatus status = index.status();
  REQUIRE((status.overflowed && !status.too_large && !status.ok()));
  CHECK((status.needed_capacity.bricks > index.capacity().bricks ||
         status.needed_capacity.entries > index.capacity().entries));
  CHECK_THAT(status.message(), says(std::to_string(status.needed_capacity.bricks)));

  TrianglePairFinder finder;
  const Buffer<Double3> points(std::span(soup.vertices).first(1), index.memory());
  Buffer<TriangleHit> hits(1, index.memory());
  Buffer<float> step(std::vector{0.5F}, index.memory());
  closest_points_async(index, points, HUGE_VAL, hits);
  finder.safe_step_async(index, {}, step.data());
  CHECK_FALSE(hits.download().front());
  CHECK(step.download().front() == 0);
  CHECK_THROWS_WITH(cast_rays(index, std::vector<Ray>(1)), says("overflowed"));
  CHECK_THROWS_WITH(closest_points(index, points), says("overflowed"));
  CHECK_THROWS_WITH(finder.intersections(index), says("overflowed"));
  CHECK_THROWS_WITH(finder.safe_step(index), says("overflowed"));

  index.reserve(status.needed_capacity);
  CHECK(finder.safe_step(index) == 0);
  index.build_async(soup.view());
  REQUIRE(index.status().ok());
  CHECK((index.size() == 600 && index.status().longest_list > 0 && index.status().brick_size.x > 0));
  Awkward random(9);
  const TriangleModel model(soup);
  CHECK(check_rays(index, model, rays_at(model, random, 30)) > 0);
  CHECK(check_candidates(index, model) > 0);
  // A blocking build grows by itself.
  CHECK((finder.candidates(index_of(soup, 1)) == finder.candidates(index)));
}

TEST_CASE("An index keeps its triangles unless a reservation makes it grow", "[triangles]") {
  TriangleIndex index = index_of(sheet_mesh(4));
  const std::vector<Double3> point(1);
  const TriangleCapacity before = index.capacity();
  index.reserve(before);
  index.reserve({});
  CHECK(closest_points(index, point).front());
  index.reserve({before.bricks, before.entries + 1});
  CHECK((index.capacity().bricks >= before.bricks && index.capacity().entries > before.entries));
  CHECK_FALSE(closest_points(index, point).front());
}

TEST_CASE("Pairs that do not fit are left unwritten, and counted", "[triangles]") {
  Awkward random(10);
  const TriangleIndex index = index_of(crumpled_cloth(random, 4), 0.1);
  TrianglePairFinder finder;
  check_room(TrianglePairFinder().intersections(index),
             [&](std::span<TrianglePair> pairs, std::uint64_t* needed) {
               finder.intersections_async(index, {}, pairs, needed);
             });
  check_room(TrianglePairFinder().candidates(index),
             [&](std::span<TrianglePair> pairs, std::uint64_t* needed) {
               finder.candidates_async(index, {}, pairs, needed);
             });
  check_room(TrianglePairFinder().near_pairs(index),
             [&](std::span<FeaturePair> pairs, std::uint64_t* needed) {
               finder.near_pairs_async(index, {}, pairs, needed);
             });
  check_room(TrianglePairFinder().impacts(index), [&](std::span<FeaturePair> pairs, std::uint64_t* needed) {
    finder.impacts_async(index, {}, pairs, needed);
  });
}

TEST_CASE("A sized index and finder allocate nothing for a frame", "[triangles]") {
  Awkward random(11);
  const MovingMesh cloth = crumpled_cloth(random, 5);
  const std::vector<Ray> host_rays = rays_at(TriangleModel(cloth), random, 20);
  MemoryResource& plain = default_memory(backend());
  const Buffer<Double3> start(cloth.mesh.vertices, plain);
  const Buffer<Double3> end(cloth.next, plain);
  const Buffer<std::uint32_t> indices(cloth.mesh.indices, plain);
  const Buffer<Ray> rays(host_rays, plain);
  Buffer<TriangleHit> hits(rays.size(), plain);
  Buffer<std::uint8_t> answers(rays.size(), plain);
  Buffer<FeaturePair> pairs(3000, plain);
  Buffer<std::uint64_t> needed(1, plain);
  Buffer<float> step(1, plain);
  Buffer<TriangleIndexStatus> status(1, plain);

  AuditedMemory memory(backend());
  TriangleIndex index({.memory = &memory});
  TrianglePairFinder finder;
  index.build_step({end, indices}, start);
  finder.reserve(index, pairs.size());
  CHECK(index.total_bytes() + finder.scratch_bytes() == memory.live_bytes);
  memory.limit = memory.allocations;
  index.build_step_async({start, indices}, end);
  cast_rays_async(index, rays, hits);
  rays_hit_async(index, rays, answers);
  finder.impacts_async(index, {}, pairs, needed.data());
  finder.safe_step_async(index, {}, step.data());
  index.status_async(status.data());
  CHECK((status.download().front().ok() && status.download().front().longest_list > 0));

  const TriangleIndex fresh = index_of(cloth);
  CHECK((bytes_of(hits.download()) == bytes_of(cast_rays(fresh, host_rays))));
  CHECK(answers.download() == rays_hit(fresh, host_rays));
  CHECK(needed.download().front() == TrianglePairFinder().impacts(fresh).size());
  CHECK(step.download().front() == TrianglePairFinder().safe_step(fresh));
}

TEST_CASE("Faulty triangles are named and left out, and the others keep their numbers", "[triangles]") {
  const auto [fault, coordinate, words] =
      GENERATE(std::tuple(InputFault::bad_index, 0.0, "index"),
               std::tuple(InputFault::not_finite, double{NAN}, "not finite"),
               std::tuple(InputFault::not_finite, -HUGE_VAL, "not finite"),
               std::tuple(InputFault::out_of_range, 1.01 * kTriangleCoordinateLimit, "out of range"));
  const bool is_at_end = GENERATE(false, true);
  CAPTURE(coordinate, is_at_end);
  // Five copies of one triangle, of which 1 and 3 are spoilt.
  io::Mesh mesh;
  for (int copy = 0; copy < 5; ++copy) mesh = joined(mesh, soup_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  std::vector<Double3> next = mesh.vertices;
  for (const std::size_t corner : {5U, 9U}) {
    (is_at_end ? next : mesh.vertices)[corner].z = coordinate;
    if (fault == InputFault::bad_index) mesh.indices[corner] = 15;
  }
  TriangleIndex index({.backend = backend()});
  CHECK_THROWS_WITH(is_at_end ? index.build_step(mesh.view(), next) : index.build(mesh.view()),
                    says("triangle 1 ") && says(words) && says("2 triangles"));
  const TriangleIndexStatus status = index.status();
  CHECK((status.first_fault == fault && status.first_skipped == 1 && status.skipped_triangles == 2));
  CHECK((!status.ok() && !status.overflowed && index.size() == 5));
  CHECK(TrianglePairFinder().intersections(index) ==
        std::vector<TrianglePair>{{{0, 0}, {0, 2}}, {{0, 0}, {0, 4}}, {{0, 2}, {0, 4}}});
  CHECK(TrianglePairFinder().safe_step(index) == 0);
  index.build(sheet_mesh(1).view());
  CHECK(index.status().ok());
}

TEST_CASE("A faulty triangle takes no vertex or edge away from its neighbours", "[triangles]") {
  io::Mesh mesh = joined(sheet_mesh(1), soup_of({{0, 0, 0.1}, {1, 0, 0.1}, {1, 1, 0.1}}));
  const std::size_t expected = TrianglePairFinder().near_pairs(index_of(mesh, 0.2)).size();
  mesh.vertices.emplace_back(NAN, 0, 0);
  mesh.indices.insert(mesh.indices.begin(), {0, 3, 7});
  TriangleIndex index({.margin = 0.2, .backend = backend()});
  CHECK_THROWS_WITH(index.build(mesh.view()), says("triangle 0 "));
  CHECK(TrianglePairFinder().near_pairs(index).size() == expected);
}

TEST_CASE("Coordinates may reach the limit", "[triangles]") {
  constexpr double kLimit = kTriangleCoordinateLimit;
  MovingMesh box{box_mesh({{-kLimit, -kLimit, -kLimit}, {kLimit, kLimit, kLimit}}), {}, kLimit};
  box.next = box.mesh.vertices;
  const TriangleIndex index = index_of(box, kLimit);
  const TriangleModel model(box);
  Awkward random(12);
  CHECK(check_rays(index, model, rays_at(model, random, 30)) > 0);
  CHECK(check_closest_points(index, model, std::vector<Double3>{{1e29, 0, 0}}) == 1);
  CHECK(check_intersections(index, model) + check_near_pairs(index, model) == 0);
}

TEST_CASE("An index names what is wrong with its input", "[triangles]") {
  for (const double margin : {-1.0, double{NAN}, HUGE_VAL, 2 * kTriangleCoordinateLimit}) {
    CHECK_THROWS_WITH(TriangleIndex({.margin = margin, .backend = backend()}), says("margin"));
  }
  const io::Mesh box = box_mesh({{0, 0, 0}, {1, 1, 1}});
  TriangleIndex index({.backend = backend()});
  CHECK_THROWS_WITH(index.build({box.vertices, {box.indices.data(), 4}}), says("4 indices"));
  CHECK_THROWS_WITH(index.build(box.view(), Transform::translation({0, NAN, 0})), says("transform"));
  CHECK_THROWS_WITH(index.build_step(box.view(), std::span(box.vertices).first(7)), says("7") && says("8"));

  io::Mesh broken = box;
  broken.indices[7] = 8;
  const io::Mesh sheet = sheet_mesh(1);
  const auto pair_of = [&](const io::Mesh& second) {
    return Scene(std::vector{box.view(), second.view()}, std::vector<Instance>{{0, {}, 50}, {1, {}, 60}},
                 index.memory());
  };
  CHECK_THROWS_WITH(index.build(pair_of(broken)), says("triangle 2 of instance 1"));
  CHECK(index.status().first_skipped_instance == 1);
  CHECK_THROWS_WITH(index.build_step(pair_of(box), pair_of(sheet)), says("scene"));
  CHECK_THROWS_WITH(index.build_step(pair_of(box), Scene(std::vector{box.view()}, std::vector<Instance>(1),
                                                         index.memory())),
                    says("scene"));
}

TEST_CASE("Queries name what is wrong with their arguments", "[triangles]") {
  const TriangleIndex index = index_of(sheet_mesh(2), 0.5);
  const Buffer<Ray> rays(std::vector<Ray>(3), index.memory());
  const Buffer<Double3> points(std::vector<Double3>(3), index.memory());
  Buffer<TriangleHit> hits(2, index.memory());
  Buffer<std::uint8_t> answers(2, index.memory());
  CHECK_THROWS_WITH(cast_rays_async(index, rays, hits), says("only 2"));
  CHECK_THROWS_WITH(rays_hit_async(index, rays, answers), says("only 2"));
  CHECK_THROWS_WITH(closest_points_async(index, points, 1, hits), says("only 2"));
  TrianglePairFinder finder;
  for (const double bad : {-1.0, double{NAN}}) {
    CHECK_THROWS_WITH(closest_points(index, points, bad), says("radius"));
  }
  for (const double bad : {-1.0, double{NAN}, 0.51}) {
    CHECK_THROWS_WITH(finder.near_pairs(index, {.margin = bad}), says("margin"));
    CHECK_THROWS_WITH(finder.impacts(index, {.margin = bad}), says("margin"));
    CHECK_THROWS_WITH(finder.safe_step(index, {.margin = bad}), says("margin"));
    CHECK(finder.intersections(index, {.margin = bad}) == finder.intersections(index));
  }
  CHECK_THROWS_WITH(finder.intersections_async(index, {}, {}, nullptr), says("null"));
  CHECK_THROWS_WITH(finder.impacts_async(index, {}, {}, nullptr), says("null"));
  CHECK_THROWS_WITH(finder.safe_step_async(index, {}, nullptr), says("null"));
}

}  // namespace voxhood::test
