// The arrays of single-precision batches: strides, separate members, filters and errors.
#include "support/catch.hpp"
#include "support/playground.hpp"

namespace voxhood::test {
namespace {

struct Pixel {
  float depth = -1;
  Float3 normal{};
  std::uint32_t untouched = 7;
  std::uint8_t is_lit = 9;
};

Grid two_rings() {
  const io::Mesh ring = torus_mesh(70, 20, 12);
  const std::vector<Instance> instances{{0, slanted(0.2), 4}, {0, slanted(1.5), 5}};
  Grid grid(unit_settings(Mode::conservative, {.instance_ids = true}));
  Voxelizer().build(grid, Scene(std::vector{ring.view()}, instances, grid.memory()));
  return grid;
}

std::vector<glm::vec4> any_vectors(std::size_t count, float extent, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution any(-extent, extent);
  std::vector<glm::vec4> vectors(count);
  for (glm::vec4& vector : vectors) vector = {any(random), any(random), any(random), std::abs(any(random))};
  return vectors;
}

Float3 floats_of(const glm::vec4& vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

TEST_CASE("Float rays come from separate arrays, and write only the members that are wanted", "[collision]") {
  // A GPU's lanes take one ray after another only in a batch that fills it several times.
  const std::size_t count = backend() == Backend::cuda ? 1'200'003 : 1003;
  const InstanceFilter filter = GENERATE(InstanceFilter{}, InstanceFilter::only(5));
  const Grid grid = two_rings();
  const Grid host = grid.copy_to(default_memory(Backend::cpu));
  const std::vector<glm::vec4> origins = any_vectors(count, 120, 1);
  const std::vector<glm::vec4> directions = any_vectors(count, 1, 2);
  const Buffer<glm::vec4> local_origins(origins, grid.memory());
  const Buffer<glm::vec4> local_directions(directions, grid.memory());
  Buffer<Pixel> pixels(std::vector<Pixel>(count), grid.memory());
  Buffer<Int3> voxels(count, grid.memory());

  const RaySpan rays(local_origins, local_directions, 150);
  cast_rays_async(grid, rays,
                  {.distances = {&pixels.data()->depth, count, sizeof(Pixel)},
                   .normals = {&pixels.data()->normal, count, sizeof(Pixel)},
                   .voxels = voxels},
                  filter);
  rays_hit_async(grid, rays, {&pixels.data()->is_lit, count, sizeof(Pixel)}, filter);
  const std::vector<Pixel> written = pixels.download();
  const std::vector<Int3> hit_voxels = voxels.download();
  std::size_t wrong = 0;
  std::size_t unlike_doubles = 0;
  for (std::size_t number = 0; number < count; ++number) {
    const FloatRay ray{floats_of(origins[number]), floats_of(directions[number]), 150};
    const FloatHit hit = cast_ray(host.view(), ray, filter);
    const Pixel& pixel = written[number];
    const bool is_right = pixel.depth == hit.distance && pixel.normal == hit.normal && pixel.untouched == 7 &&
                          pixel.is_lit == (hit ? 1 : 0) && hit_voxels[number] == hit.voxel;
    wrong += is_right ? 0U : 1U;
    unlike_doubles +=
        cast_ray(host.view(), {ray.origin, ray.direction, 150}, filter).voxel != hit.voxel ? 1U : 0U;
  }
  CHECK(wrong == 0);
  CHECK(unlike_doubles <= count / 1000);
  CHECK(std::ranges::count(written, 1, &Pixel::is_lit) > std::ssize(written) / 50);
}

TEST_CASE("A stride of zero gives all float rays one origin", "[collision]") {
  const Grid grid = two_rings();
  const Float3 eye{3, 4, 5};
  const std::vector<glm::vec4> directions = any_vectors(200, 90, 3);
  std::vector<FloatRay> whole;
  std::ranges::transform(directions, std::back_inserter(whole), [&](const glm::vec4& direction) {
    return FloatRay{eye, floats_of(direction), direction.w};
  });
  const std::vector<std::uint8_t> answers =
      rays_hit(grid, {{&eye, 200, 0}, directions, {&directions[0].w, 200, sizeof(glm::vec4)}});
  CHECK((answers == rays_hit(grid, whole)));
  CHECK(std::ranges::count(answers, 1) > 10);
}

TEST_CASE("Float spheres may be structs, scalars or centres, and heed a filter", "[collision]") {
  const Grid grid = two_rings();
  const InstanceFilter filter = InstanceFilter::except(5);
  const std::vector<glm::vec4> vectors = any_vectors(300, 80, 4);
  std::vector<Sphere> doubles;
  std::ranges::transform(vectors, std::back_inserter(doubles),
                         [](const glm::vec4& vector) { return Sphere{vector, vector.w}; });
  const StridedSpan<const FloatSphere> scalars(&vectors[0].x, vectors.size());
  const SphereSpan columns(vectors, {&vectors[0].w, vectors.size(), sizeof(glm::vec4)});
  CHECK((overlaps(grid, scalars, filter) == overlaps(grid, doubles, filter)));
  CHECK((overlaps(grid, columns, filter) == overlaps(grid, doubles, filter)));
  CHECK((overlaps(grid, columns, filter) != overlaps(grid, columns)));

  for (Sphere& sphere : doubles) sphere.radius = 20;
  const std::vector<Hit> expected = closest_points(grid, doubles, filter);
  const Buffer<glm::vec4> centers(vectors, grid.memory());
  Buffer<FloatHit> hits(vectors.size(), grid.memory());
  Buffer<std::uint32_t> indices(vectors.size(), grid.memory());
  Buffer<Float3> points(vectors.size(), grid.memory());
  closest_points_async(grid, {centers, 20}, hits, filter);
  closest_points_async(grid, {centers, 20}, {.points = points, .indices = indices}, filter);
  const std::vector<FloatHit> found = hits.download();
  CHECK(std::ranges::equal(found, indices.download(), {}, &FloatHit::index));
  CHECK(std::ranges::equal(found, points.download(), {}, &FloatHit::point));
  CHECK(std::ranges::equal(found, expected, [](const FloatHit& hit, const Hit& other) {
    return other ? std::abs(hit.distance - other.distance) < 1e-4 : !hit;
  }));
}

TEST_CASE("A float batch names what is wrong with its arrays", "[collision]") {
  const Grid grid = floor_of(4);
  const std::vector<Float3> three(3);
  const Buffer<FloatRay> rays(std::vector<FloatRay>(3), grid.memory());
  Buffer<float> distances(3, grid.memory());
  Buffer<Float3> two_points(2, grid.memory());
  CHECK_THROWS_WITH(RaySpan(three, std::span(three).first(2)), says("2 directions for 3"));
  CHECK_THROWS_WITH(RaySpan(three, three, std::vector<float>(4)), says("4 limits on distance for 3"));
  CHECK_THROWS_WITH(SphereSpan(three, std::vector<float>(1)), says("1 radii for 3"));
  CHECK_THROWS_WITH(StridedSpan<float>(distances.data(), 3, 0), says("stride"));
  CHECK_THROWS_WITH(StridedSpan<const Float3>(three.data(), 3, 8), says("stride"));
  CHECK_THROWS_WITH(cast_rays_async(grid, rays, {.distances = distances, .points = two_points}),
                    says("only 2"));
  CHECK_THROWS_WITH(cast_rays_async(grid, rays, HitSpans{}), says("only 0"));
  CHECK_THROWS_WITH(cast_rays(grid, rays, InstanceFilter::only(1)), says("instance ids"));
  CHECK(cast_rays(grid, std::vector<FloatRay>{}).empty());
  CHECK(overlaps(grid, std::vector<FloatBox>{}).empty());
  if (backend() == Backend::cuda) {
    CHECK_THROWS_WITH(cast_rays_async(grid, {three, three}, {.distances = distances}), says("host memory"));
  }
}

}  // namespace voxhood::test
