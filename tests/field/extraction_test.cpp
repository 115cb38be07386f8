#include <numbers>
#include <set>
#include <tuple>

#include "field/field_access.hpp"
#include "support/fields.hpp"

namespace voxhood::test {
namespace {

bool has_distinct_vertices(const ExtractedMesh& mesh) {
  std::set<std::tuple<float, float, float>> positions;
  for (const Double3& vertex : mesh.vertices) positions.emplace(vertex.x, vertex.y, vertex.z);
  return positions.size() == mesh.vertices.size();
}

}  // namespace

TEST_CASE("A sphere's surface has its radius and normals, at any offset inside the band", "[field]") {
  const double size = 0.25;
  const Sphere sphere{{100.1, -7, 3}, 20 * size};
  const DistanceField field = field_of(sphere, {.space = {size, {1, 2, 3}}, .backend = backend()});
  const double offset = GENERATE(0.0, 1.0, -1.7, 2.5, 2.999, -2.999) * size;
  CAPTURE(offset);
  const ExtractedMesh mesh = extract_mesh(field, offset);
  CHECK(is_closed_manifold(mesh));
  CHECK(euler_number_of(mesh) == 2);
  CHECK(std::abs(volume_of(mesh) / (4 * std::numbers::pi / 3 * std::pow(sphere.radius + offset, 3)) - 1) <
        0.005);
  std::size_t askew = 0;
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const Point point = point_of(mesh.vertices[vertex]);
    REQUIRE(std::abs(signed_distance(point, sphere) - offset) < 0.05 * size);
    if (degrees_between(point_of(mesh.normals[vertex]), point - point_of(sphere.center)) >
        (offset == 0 ? 0.2 : 5)) {
      ++askew;
    }
  }
  CHECK(askew <= (std::abs(offset) < 2 * size ? 0 : mesh.vertices.size() / 50));
}

TEST_CASE("The surfaces of random fields are closed and manifold, with the CPU's bytes", "[field]") {
  for (std::uint32_t seed = 0; seed < cases(8); ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    // The noise fills bricks that border on empty cells and on full ones, and meets all 256 cases.
    const DistanceField field =
        built(FieldUnion{Sphere{random_point(random, 4), 13}, Sphere{random_point(random, 20), 0}},
              {.backend = Backend::cpu});
    const std::array<std::int16_t, 7> values{-32767, -9000, -1, 0, 1, 9000, 32767};
    std::int16_t* const distances = detail::FieldAccess::distances(field.bricks());
    std::generate_n(distances, field.bricks().view().index_count(),
                    [&] { return values.at(random() % values.size()); });
    const double offset = std::array{0.0, 2.99, -1.0, 1e-9}[seed % 4];

    const ExtractedMesh mesh = extract_mesh(field.copy_to(default_memory(backend())), offset);
    CHECK(mesh.indices.size() > 30'000);
    CHECK(is_closed_manifold(mesh));
    CHECK(has_distinct_vertices(mesh));
    CHECK(volume_of(mesh) > 0);
    CHECK(std::ranges::all_of(mesh.normals, [](const Float3& normal) {
      return std::abs(glm::length(point_of(normal)) - 1) < 1e-5;
    }));
    const ExtractedMesh expected = extract_mesh(field, offset);
    CHECK((mesh.vertices == expected.vertices && mesh.normals == expected.normals &&
           mesh.indices == expected.indices));
  }
}

TEST_CASE("A broken mesh goes in, and a watertight one without inner shells comes out", "[field]") {
  const io::Mesh ring = transformed(torus_mesh(30, 13, 24), slanted(1));
  const io::Mesh with_core = joined(ring, transformed(torus_mesh(30, 5, 12), slanted(1)));
  for (const io::Mesh& broken :
       {with_core, damaged(ring, {.dropped = 0.01, .copied = 0.1, .turned = 0.2, .split = 0.2}, 1),
        damaged(ring, {.twinned = 1}, 2)}) {
    const ExtractedMesh mesh = extract_mesh(distance_field(broken.view(), unit_field()));
    CHECK(is_closed_manifold(mesh));
    CHECK(euler_number_of(mesh) == 0);
    CHECK(std::abs(volume_of(mesh) / std::abs(volume_of(ring)) - 1) < 0.003);
  }
}

TEST_CASE("Faces through voxel centres, and the end of the range, leave a surface closed", "[field]") {
  const double end = kCoordinateLimit;
  for (const Box& box :
       {Box{{0.5, 0.5, 0.5}, {8.5, 8.5, 8.5}}, Box{{-end - 9, 0, end - 50}, {-end + 50, 50, end + 9}}}) {
    const ExtractedMesh mesh = extract_mesh(field_of(box));
    CHECK(is_closed_manifold(mesh));
    CHECK(euler_number_of(mesh) == 2);
  }
}

TEST_CASE("An extraction into arrays gives the same mesh, or the size that it needs", "[field]") {
  constexpr Color kGreen{0, 200, 0, 255};
  const Sphere ball{{}, 9};
  const DistanceField field = built(FieldUnion{ball, ball, 0, {0, kGreen}}, unit_field(3, {.colors = true}));
  const ExtractedMesh expected = extract_mesh(field, 2.9);
  CHECK(expected.colors == std::vector(expected.vertices.size(), kGreen));

  Buffer<Float3> vertices(expected.vertices.size(), field.memory());
  Buffer<std::uint32_t> indices(std::vector<std::uint32_t>(expected.indices.size(), 7), field.memory());
  Buffer<MeshCounts> counts(1, field.memory());
  MeshExtractor extractor;
  extractor.extract_async(field, {.vertices = std::span(vertices).subspan(1), .indices = indices},
                          counts.data(), 2.9);
  const MeshCounts needed = counts.download().front();
  CHECK((needed.overflowed && needed.vertices == vertices.size() && 3 * needed.triangles == indices.size()));
  CHECK(indices.download() == std::vector<std::uint32_t>(indices.size(), 7));

  extractor.extract_async(field, {.vertices = vertices, .indices = indices}, counts.data(), 2.9);
  CHECK_FALSE(counts.download().front().overflowed);
  CHECK((indices.download() == expected.indices));
  CHECK(std::ranges::equal(vertices.download(), expected.vertices, [](const Float3& a, const Double3& b) {
    return glm::length(point_of(a) - point_of(b)) < 1e-5;
  }));

  CHECK_THROWS_WITH(extractor.extract(field, 3), says("inside the band"));
  CHECK_THROWS_WITH(extractor.extract(field, NAN), says("inside the band"));
  Buffer<Color> colors(1, field.memory());
  CHECK_THROWS_WITH(extractor.extract_async(field_of(ball), {.colors = colors}, counts.data()),
                    says("keeps no colours"));
}

}  // namespace voxhood::test
