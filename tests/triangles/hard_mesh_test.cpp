// Every query on every hard kind of mesh.
#include <omp.h>

#include "support/catch.hpp"
#include "triangles/triangle_model.hpp"

namespace voxhood::test {
namespace {

/// Calls check(mesh, random) for each hard mesh. A kind that fails does not hide the others.
template <class Check>
void for_each_hard_mesh(Check check) {
  const int seed = GENERATE(range(0, static_cast<int>(cases(1))));
  Awkward random(seed);
  for (const auto& [name, moving] : hard_meshes(random)) {
    DYNAMIC_SECTION(name << ", seed " << seed) { check(moving, random); }
  }
}

/// The answers of all queries, one after the other.
std::vector<std::vector<std::byte>> all_answers(const TriangleIndex& index, const MovingMesh& moving) {
  Awkward random(1);
  const TriangleModel model(moving);
  const std::vector<Ray> rays = rays_at(model, random, 50 + model.faces.size() / 4);
  TrianglePairFinder finder;
  return {bytes_of(cast_rays(index, rays)),
          bytes_of(rays_hit(index, rays)),
          bytes_of(closest_points(index, points_around(model, random, 50))),
          bytes_of(finder.intersections(index)),
          bytes_of(finder.candidates(index)),
          bytes_of(finder.near_pairs(index)),
          bytes_of(finder.impacts(index)),
          bytes_of(std::vector{finder.safe_step(index)})};
}

}  // namespace

TEST_CASE("Rays and closest points agree with brute force on hard meshes", "[triangles][property]") {
  for_each_hard_mesh([](const MovingMesh& moving, Awkward& random) {
    const TriangleModel model(moving);
    const std::vector<Ray> rays = rays_at(model, random, 100);
    const std::vector<Double3> points = points_around(model, random, 40);
    // An index of a step answers for its start.
    for (const TriangleIndex& index : {index_of(moving.mesh), index_of(moving, 0.1 * moving.size)}) {
      check_rays(index, model, rays);
      CHECK(check_closest_points(index, model, points) == (model.faces.empty() ? 0 : points.size()));
      check_closest_points(index, model, points, 0.3 * moving.size);
    }
  });
}

TEST_CASE("Pairs agree with brute force on hard meshes that stand still", "[triangles][property]") {
  for_each_hard_mesh([](const MovingMesh& moving, Awkward& /*random*/) {
    const TriangleModel model(MovingMesh{moving.mesh, moving.mesh.vertices, moving.size, moving.stretch});
    const TriangleIndex index = index_of(moving.mesh, 0.15 * moving.size);
    check_intersections(index, model);
    check_intersections(index_of(moving.mesh), model);
    check_candidates(index, model);
    CHECK((check_near_pairs(index, model) > 0) == (model.faces.size() > 1));
  });
}

TEST_CASE("Pairs agree with brute force on hard meshes that move", "[triangles][property]") {
  for_each_hard_mesh([](const MovingMesh& moving, Awkward& /*random*/) {
    const TriangleModel model(moving);
    const TriangleIndex index = index_of(moving, 0.05 * moving.size);
    check_intersections(index, model);
    check_candidates(index, model);
    check_near_pairs(index, model);
    check_impacts(index, model, {.margin = 0});
    CHECK((check_impacts(index, model) > 0) == (model.faces.size() > 1));
  });
}

TEST_CASE("An index that is used again, by two threads or a GPU, gives the bytes of a new one on one thread",
          "[triangles]") {
  Awkward random(2);
  std::vector<HardMesh> meshes = hard_meshes(random);
  // Large enough for its loops to be shared among threads.
  meshes.insert(meshes.begin() + 5, {"a large cloth", crumpled_cloth(random, 33)});
  constexpr double kMargin = 0.01;
  TriangleIndex used({.margin = kMargin, .backend = backend()});
  const int usual_threads = omp_get_max_threads();
  bool moves = true;
  for (const auto& [name, moving] : meshes) {
    if (moving.size < kMargin) continue;
    moves = !moves;
    CAPTURE(name, moves);
    omp_set_num_threads(1);
    const auto expected = all_answers(
        moves ? index_of(moving, kMargin, Backend::cpu) : index_of(moving.mesh, kMargin, Backend::cpu),
        moving);
    omp_set_num_threads(2);
    moves ? used.build_step(moving.mesh.view(), moving.next) : used.build(moving.mesh.view());
    CHECK((all_answers(used, moving) == expected));
  }
  omp_set_num_threads(usual_threads);
}

}  // namespace voxhood::test
