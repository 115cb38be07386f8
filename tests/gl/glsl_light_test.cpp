#include <numbers>

#include "support/catch.hpp"
#include "support/gl_field.hpp"

namespace voxhood::test {
namespace {

/// The field of some boxes, which are given in voxels. World units are a tenth of that.
gl::SharedField field_of_boxes(const std::vector<Box>& boxes, double band, const Double3& origin = {}) {
  io::Mesh mesh;
  for (const Box& box : boxes) mesh = joined(mesh, box_mesh(box));
  return shared_copy(interop(),
                     distance_field(mesh.view(), field_settings(band, {0.1, origin}), slanted(0, 0.1)));
}

/// An expression of `point`, on the ground from x = first to x = last in voxels.
std::vector<float> along_ground(const std::string& expression, int first, int last) {
  std::vector<glm::vec3> points;
  for (int x = first; x <= last; ++x) points.emplace_back(0.1 * x, 0, 0);
  std::vector<float> values;
  for (const glm::vec4& value : of_points_in_glsl(expression, points)) values.push_back(value.x);
  return values;
}

float largest_difference(const std::vector<float>& a, const std::vector<float>& b) {
  float largest = 0;
  for (std::size_t index = 0; index < a.size(); ++index) {
    largest = std::max(largest, std::abs(a[index] - b.at(index)));
  }
  return largest;
}

constexpr Box kGround{{-40, -6, -30}, {40, 0, 30}};
constexpr Box kRoof{{-40, 58, -30}, {0, 62, 30}};
constexpr Box kWall{{-8, -3, -30}, {0, 40, 30}};

std::string shadow(const std::string& reach_spread_and_cones) {
  return "voxhood_field_soft_shadow(0, point, vec3(0, 1, 0), vec3(0, 1, 0), " + reach_spread_and_cones + ")";
}

constexpr const char* kOcclusion = "voxhood_field_ambient_occlusion(0, point, vec3(0, 1, 0), 1.2, 24)";

}  // namespace

TEST_CASE("A roof's soft shadow is the share of the light's disc that it hides", "[gl]") {
  const gl::SharedField shared = field_of_boxes({kGround, kRoof}, GENERATE(2, 3, 8));
  shared.bind(3);
  // At the roof's height the disc has a radius of 12 voxels.
  std::vector<float> expected;
  for (int x = -20; x <= 20; ++x) {
    const double edge = std::clamp(x / 12.0, -1.0, 1.0);
    expected.push_back(
        static_cast<float>(0.5 + (std::asin(edge) + edge * std::sqrt(1 - edge * edge)) / std::numbers::pi));
  }
  const std::vector<float> found = along_ground(shadow("100.0, 0.2, 32"), -20, 20);
  // The cones' own width makes the shadow a little too large.
  CHECK(largest_difference(found, expected) < 0.16F);
  CHECK(std::ranges::equal(found, expected, [](float seen, float exact) { return seen < exact + 0.05F; }));
  CHECK(found.front() == 0);
  CHECK(found.back() == 1);
  CHECK(std::ranges::is_sorted(found));

  CHECK(along_ground(shadow("100.0, 0.0, 1"), -2, -1) == std::vector{0.0F, 0.0F});
  CHECK(along_ground(shadow("100.0, 0.0, 0"), 1, 2) == std::vector{1.0F, 1.0F});
  // The light hangs under the roof.
  CHECK(along_ground(shadow("4.0, 0.2, 8"), -20, -20).front() == 1);
}

TEST_CASE("A sheet casts a full shadow, and nothing casts none", "[gl]") {
  FieldSettings settings = field_settings(3, {.voxel_size = 0.1});
  settings.encloses = false;
  const io::Mesh sheet = box_mesh({{-4, 2.03, -4}, {4, 2.03, 4}});
  const gl::SharedField shared = shared_copy(interop(), distance_field(sheet.view(), settings));
  shared.bind(3);
  CHECK(along_ground(shadow("100.0, 0.2, 4"), -9, 9) == std::vector(19, 0.0F));
  CHECK(of_points_in_glsl(shadow("100.0, 0.2, 4") + ", " + kOcclusion + ", 0, 0", {{NAN, 0, 0}}).front() ==
        glm::vec4(1, 1, 0, 0));

  const gl::SharedField empty(interop(), {});
  empty.bind(3);
  CHECK(along_ground(shadow("uintBitsToFloat(0x7f800000u), 0.2, 4"), 0, 0).front() == 1);
  CHECK(along_ground(kOcclusion, 0, 0).front() == 1);
}

TEST_CASE("A wall hides half the sky at its foot, and none from beyond the radius", "[gl]") {
  const gl::SharedField shared = field_of_boxes({kGround, kWall}, GENERATE(2, 3, 8));
  shared.bind(3);
  const std::vector<float> found = along_ground(kOcclusion, 0, 20);
  CHECK(std::abs(found.front() - 0.45F) < 0.15F);
  CHECK(std::ranges::is_sorted(found));
  CHECK(found.at(4) < 0.9F);
  CHECK(found.at(15) > 0.999F);
  // Within the wall.
  CHECK(along_ground(kOcclusion, -4, -4).front() < 0.01F);
}

TEST_CASE("Shadows and occlusion do not depend on where the bricks lie", "[gl]") {
  const std::string light =
      GENERATE(std::string(kOcclusion), shadow("100.0, 0.2, 1"), shadow("100.0, 0.2, 6"));
  const auto with_origin = [&](const Double3& origin) {
    const gl::SharedField shared = field_of_boxes({kGround, kWall}, 3, origin);
    shared.bind(3);
    return along_ground(light, 0, 20);
  };
  const std::vector<float> first = with_origin({0.03, 0.02, 0.01});
  CHECK(first.front() < first.back() - 0.3F);
  for (const double voxels : {1, 2, 3}) {
    CHECK(largest_difference(first, with_origin({0.03 + 0.1 * voxels, 0.02 - 0.1 * voxels, 0.11})) < 0.01F);
  }
}

}  // namespace voxhood::test
