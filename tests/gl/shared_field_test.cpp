#include "support/catch.hpp"
#include "support/gl_field.hpp"

namespace voxhood::test {
namespace {

DistanceField ring_field(double radius, const FieldSettings& settings = field_settings()) {
  return distance_field(torus_mesh(radius, 4, 12).view(), settings);
}

/// Whether shaders see a field's band, and its distances on a plane through the ring.
bool shaders_see(const gl::SharedField& shared, const DistanceField& expected) {
  const DistanceField host = expected.copy_to(default_memory(Backend::cpu));
  const std::vector<Int3> voxels = voxels_between({-70, -70, 1}, {70, 70, 1});
  std::vector<glm::vec3> points;
  points.reserve(voxels.size());
  for (const Int3& voxel : voxels) points.emplace_back(voxel.x, voxel.y, voxel.z);
  shared.bind(3);
  const std::vector<glm::vec4> found = of_points_in_glsl(
      "voxhood_field_distance_at_voxel(0, ivec3(point)), voxhood_field_band(0), 0, 0", points);
  return std::ranges::equal(voxels, found, [&](Int3 voxel, const glm::vec4& answer) {
    return std::abs(answer.x - host.view().distance_at_voxel(voxel)) < 1e-5F &&
           answer.y == static_cast<float>(host.band());
  });
}

}  // namespace

TEST_CASE("Shaders see a field that is rebuilt in each frame, as it grows", "[gl]") {
  const gl::Interop link = interop(GENERATE(false, true));
  FieldSettings settings = field_settings();
  settings.capacity = GENERATE(0U, 1024U);
  gl::SharedField shared(link, settings);
  CHECK(shaders_see(shared, DistanceField(settings)));
  FieldBuilder builder;
  for (const double radius : {10, 11, 60, 30}) {
    CAPTURE(radius);
    link.with_mapped({shared}, [&] { builder.build(shared.field(), torus_mesh(radius, 4, 12).view()); });
    CHECK(shaders_see(shared, ring_field(radius)));
  }

  const std::uint32_t buffer = shared.range().buffer;
  const io::Mesh ring = torus_mesh(31, 4, 12);
  link.with_mapped({shared}, [&] {
    CHECK(shared.field().capacity() > 1024);
    builder.build_async(shared.field(), ring.view());
  });
  CHECK(shaders_see(shared, ring_field(31)));
  CHECK(shared.range().buffer == buffer);
  CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("Two shared fields can be swapped, even if only their bands differ", "[gl]") {
  const gl::Interop link = interop(GENERATE(false, true));
  const DistanceField narrow = ring_field(10);
  const DistanceField other = ring_field(GENERATE(12, 60), field_settings(GENERATE(3, 4.5)));
  gl::SharedField front = shared_copy(link, narrow);
  gl::SharedField back = shared_copy(link, other);
  link.with_mapped({front, back}, [&] { std::swap(front.field(), back.field()); });
  CHECK(shaders_see(front, other));
  CHECK(shaders_see(back, narrow));
}

TEST_CASE("One shader reads a grid, a field and the field's channel", "[gl]") {
  const gl::Interop link = interop(GENERATE(false, true));
  FieldSettings settings = field_settings();
  settings.channels = {.instance_ids = true, .triangle_ids = true};
  const DistanceField field = ring_field(10, settings);
  const gl::SharedGrid grid = shared_copy(link, grid_of(voxels_between({-20, -20, 0}, {20, 20, 0})));
  const gl::SharedField shared = shared_copy(link, field);
  grid.bind(3);
  shared.bind(4);
  shared.bind(6, gl::Part::triangle_ids);

  const DistanceField host = field.copy_to(default_memory(Backend::cpu));
  const FieldView view = host.view();
  const std::vector<Int3> voxels = voxels_between({-20, -20, -1}, {20, 20, 0});
  std::vector<std::uint32_t> expected;
  expected.reserve(voxels.size());
  for (const Int3& voxel : voxels) {
    const bool is_near = voxel.z == 0 && std::abs(view.distance_at_voxel(voxel)) < 2;
    expected.push_back(is_near ? view.attributes().triangle_ids[view.index_of_voxel(voxel)] : kNoId);
  }
  CHECK(std::ranges::count(expected, kNoId) < std::ssize(expected) - 100);
  CHECK(of_voxels_in_glsl(
            "voxhood_contains_voxel(0, voxel) && abs(voxhood_field_distance_at_voxel(1, voxel)) < 2.0 ? "
            "words[voxhood_index_of_voxel(1, voxel)] : VOXHOOD_NO_ID",
            voxels) == expected);
  CHECK(of_points_in_glsl("voxhood_field_band(0), voxhood_field_band(1), 0, 0", {{}}).front() ==
        glm::vec4(0, 3, 0, 0));
}

TEST_CASE("A shader reads a field's velocities", "[gl]") {
  const gl::Interop link = interop(GENERATE(false, true));
  FieldSettings settings = field_settings();
  settings.channels = {.colors = true, .velocities = true};
  gl::SharedField shared(link, settings);
  const io::Mesh ring = torus_mesh(10, 4, 12);
  const std::vector velocities(ring.vertices.size(), Float3{1, 7, 3});
  link.with_mapped(
      {shared}, [&] { FieldBuilder().build(shared.field(), {ring.vertices, ring.indices, {}, velocities}); });
  shared.bind(3);
  shared.bind(6, gl::Part::velocities);
  CHECK(of_voxels_in_glsl("uint(round(uintBitsToFloat(words[3u * voxhood_index_of_voxel(0, voxel) + 1u])))",
                          std::vector<Int3>{{14, 0, 0}, {0, 10, 3}}) == std::vector<std::uint32_t>{7, 7});
}

TEST_CASE("Misuse of a shared field gets an error that names it, and it stays usable", "[gl]") {
  const gl::Interop link = interop();
  CHECK_THROWS_WITH(gl::SharedField(link, {.band = 1}), says("the band is 1"));
  const DistanceField ring = ring_field(10);
  gl::SharedField shared = shared_copy(link, ring);
  CHECK_THROWS_WITH(shared.field(), says("a shared field can be used only"));
  CHECK_THROWS_WITH(shared.bind(0, gl::Part::colors), says("the field does not keep `colors`"));
  CHECK_THROWS_WITH(shared.bind(0, gl::Part::velocities), says("the field does not keep `velocities`"));
  CHECK_THROWS_WITH(shared.bind(9999), says("no storage binding 9999"));

  // Its table alone would fit.
  GLint64 limit = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
  const auto too_many = static_cast<std::uint32_t>(limit / 128);
  CHECK_THROWS_WITH(link.with_mapped({shared}, [&] { shared.field().reserve(too_many); }),
                    says("the field's `table` with its distances"));
  CHECK_THROWS_WITH(shared.bind(0), says("shaders cannot see the field"));
  CHECK_THROWS_WITH(
      link.with_mapped({shared}, [&] { const DistanceField taken = std::move(shared.field()); }),
      says("use DistanceField::copy_to"));
  link.with_mapped({shared}, [&] { shared.field() = ring.copy_to(ring.memory()); });
  CHECK(shaders_see(shared, ring));
}

}  // namespace voxhood::test
