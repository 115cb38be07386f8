// A TriangleIndex of scenes, of transformed meshes, and of arrays in other layouts.
#include "support/catch.hpp"
#include "triangles/triangle_model.hpp"

namespace voxhood::test {
namespace {

Scene scene_of(const std::vector<MeshView>& meshes, const std::vector<Instance>& instances) {
  return {meshes, instances, default_memory(backend())};
}

Transform mirrored(Transform transform) {
  for (auto& row : transform.rows) row[0] = -row[0];
  return transform;
}

/// Cloth that deforms and rings that turn. One ring is mirrored, one mesh is empty, and the ids do not
/// ascend.
struct MovingScene {
  explicit MovingScene(Awkward& random) : cloth(crumpled_cloth(random, 4)) {
    const std::array<std::uint32_t, 5> ids{70, 9, kNoId, 5, 8};
    const std::array<std::uint32_t, 5> meshes{1, 0, 1, 2, 0};
    const std::array starts{cloth.mesh, ring, io::Mesh{}};
    const std::array ends{io::Mesh{cloth.next, cloth.mesh.indices}, ring, io::Mesh{}};
    for (std::uint32_t place = 0; place < ids.size(); ++place) {
      const double angle = random.between(0, 6);
      const Double3 offset{place * 1.0, random.between(-1, 1), 0.3};
      const auto placed_at = [&](double turn) {
        const Transform transform = slanted(angle + turn, 1 + place / 8.0, offset);
        return Instance{meshes[place], place == 2 ? mirrored(transform) : transform, ids[place]};
      };
      instances.push_back(placed_at(0));
      next_instances.push_back(placed_at(0.1));
      model.add(ids[place] == kNoId ? place : ids[place],
                transformed(starts[meshes[place]], instances.back().transform),
                transformed(ends[meshes[place]], next_instances.back().transform).vertices);
    }
  }

  [[nodiscard]] Scene start() const { return scene_of({cloth.mesh.view(), ring.view(), {}}, instances); }
  [[nodiscard]] Scene end() const {
    return scene_of({{cloth.next, cloth.mesh.indices}, ring.view(), {}}, next_instances);
  }

  MovingMesh cloth;
  io::Mesh ring = torus_mesh(2, 0.7, 5);
  std::vector<Instance> instances;
  std::vector<Instance> next_instances;
  TriangleModel model;
};

}  // namespace

TEST_CASE("Hits in a scene name their instance, and obey a filter", "[triangles][property]") {
  const int seed = GENERATE(range(0, static_cast<int>(cases(1))));
  Awkward random(seed);
  const MovingScene scene(random);
  TriangleIndex index({.backend = backend()});
  index.build(scene.start());
  CHECK(index.size() == scene.model.faces.size());
  const std::vector<Ray> rays = rays_at(scene.model, random, 80);
  const std::vector<Double3> points = points_around(scene.model, random, 30);
  for (const InstanceFilter& filter :
       {InstanceFilter{}, InstanceFilter::only(2), InstanceFilter::except(9), InstanceFilter{8, 8}}) {
    CAPTURE(seed, filter.mask, filter.value);
    CHECK(check_rays(index, scene.model, rays, filter) > 0);
    CHECK(check_closest_points(index, scene.model, points, HUGE_VAL, filter) == points.size());
    check_closest_points(index, scene.model, points, 0.5, filter);
  }
  CHECK(check_rays(index, scene.model, rays, InstanceFilter::only(5)) == 0);
  CHECK(check_closest_points(index, scene.model, points, HUGE_VAL, InstanceFilter::only(5)) == 0);
}

TEST_CASE("Pairs in a scene's step are found within its instances and between them",
          "[triangles][property]") {
  const int seed = GENERATE(range(0, static_cast<int>(cases(1))));
  Awkward random(seed);
  const MovingScene scene(random);
  TriangleIndex index({.margin = 0.05, .backend = backend()});
  index.build_step(scene.start(), scene.end());
  for (const bool skips_same_instance : {false, true}) {
    CAPTURE(seed, skips_same_instance);
    const TrianglePairQuery query{.skips_same_instance = skips_same_instance};
    CHECK(check_intersections(index, scene.model, query) > 0);
    CHECK(check_candidates(index, scene.model, query) > 0);
    CHECK(check_near_pairs(index, scene.model, query) > 0);
    CHECK(check_impacts(index, scene.model, query) > 0);
  }
}

TEST_CASE("Instances share no vertex, and those with one id count as one mesh", "[triangles]") {
  const io::Mesh triangle = soup_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  TriangleIndex index({.margin = 0.1, .backend = backend()});
  index.build(scene_of({triangle.view()}, {{.id = 7}, {.id = 3}, {.id = 7}}));
  TrianglePairFinder finder;
  CHECK(finder.intersections(index) ==
        std::vector<TrianglePair>{{{7, 0}, {3, 0}}, {{7, 0}, {7, 0}}, {{3, 0}, {7, 0}}});
  CHECK(finder.intersections(index, {.skips_same_instance = true}) ==
        std::vector<TrianglePair>{{{7, 0}, {3, 0}}, {{3, 0}, {7, 0}}});
  // Two copies have 6 pairs of a vertex and a face, and 9 of edges.
  CHECK(finder.near_pairs(index).size() == 45);
  CHECK(finder.near_pairs(index, {.skips_same_instance = true}).size() == 30);

  // The earliest instance wins a tie, and not the lowest id.
  CHECK(cast_rays(index, std::vector<Ray>{{{0.2, 0.2, 1}, {0, 0, -1}}}).front().instance_id == 7);
  CHECK(closest_points(index, std::vector<Double3>{{0.2, 0.2, 1}}).front().instance_id == 7);
}

TEST_CASE("An index follows a scene that has moved, and then takes a lone mesh", "[triangles]") {
  const io::Mesh box = box_mesh({{0, 0, 0}, {1, 1, 1}});
  const std::vector<Ray> ray{{{0.3, 0.6, 9}, {0, 0, -1}}};
  Scene scene = scene_of({box.view()}, {{.id = 4}});
  TriangleIndex index({.backend = backend()});
  for (const double height : {0.0, 3.0}) {
    const std::vector transforms{Transform::translation({0, 0, height})};
    scene.move_async(transforms);
    index.build(scene);
    CHECK(cast_rays(index, ray).front().distance == 8 - height);
    CHECK(cast_rays(index, ray).front().instance_id == 4);
  }
  index.build(box.view());
  CHECK(cast_rays(index, ray).front().distance == 8);
  CHECK(cast_rays(index, ray).front().instance_id == 0);
}

TEST_CASE("A mirrored mesh keeps the order of its corners", "[triangles]") {
  Awkward random(3);
  const io::Mesh ring = torus_mesh(3, 1, 7);
  const Transform transform = mirrored(slanted(0.7, 1.5, {40, -3, 2}));
  TriangleIndex index({.margin = 1.4, .backend = backend()});
  index.build(ring.view(), transform);
  const TriangleModel model(transformed(ring, transform));
  CHECK(check_rays(index, model, rays_at(model, random, 100)) > 50);
  check_closest_points(index, model, points_around(model, random, 50));
  CHECK(check_near_pairs(index, model) > 0);
}

TEST_CASE("Floats with a stride and 16-bit indices give the answers of doubles", "[triangles]") {
  struct Vertex {
    Float3 start;
    float unused;
    Float3 end;
  };
  Awkward random(4);
  MovingMesh cloth = crumpled_cloth(random, 5);
  const auto rounded = [](Double3& place) {
    // Multiples of 2^-16 are floats here.
    place = glm::round(point_of(place) * 0x1p16) / 0x1p16;
    return Float3{static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(place.z)};
  };
  std::vector<Vertex> vertices;
  vertices.reserve(cloth.next.size());
  for (std::size_t vertex = 0; vertex < cloth.next.size(); ++vertex) {
    vertices.push_back({rounded(cloth.mesh.vertices[vertex]), NAN, rounded(cloth.next[vertex])});
  }
  const std::vector<std::uint16_t> indices(cloth.mesh.indices.begin(), cloth.mesh.indices.end());

  TriangleIndex index({.margin = 0.05, .backend = backend()});
  const Buffer<Vertex> local(vertices, index.memory());
  const TriangleModel model(cloth);
  for (const Vertex* first : {std::as_const(vertices).data(), local.data()}) {
    index.build_step({{&first->start.x, vertices.size(), sizeof(Vertex)}, indices},
                     {&first->end.x, vertices.size(), sizeof(Vertex)});
    CHECK(check_rays(index, model, rays_at(model, random, 50)) > 0);
    CHECK(check_intersections(index, model) > 0);
    CHECK(check_impacts(index, model) > 0);
  }
}

}  // namespace voxhood::test
