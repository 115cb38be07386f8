#include "support/fields.hpp"
#include "support/scratch_folder.hpp"

namespace voxhood::test {
namespace {

using Motion = std::function<Point(const Point&)>;

constexpr FieldChannels kOnlyVelocities{.velocities = true};
constexpr Box kCrate{{-6.25, -5.5, -4.75}, {6.25, 5.5, 4.75}};

Point spin(const Point& point) { return glm::cross(Point(0.3, -0.2, 0.5), point); }
Point shear(const Point& point) { return {0.5 * point.y, 1, -0.25 * point.x}; }
Point rest(const Point& /*point*/) { return {}; }

template <class Vector>
std::vector<Vector> velocities_of(const io::Mesh& mesh, const Motion& motion) {
  using Scalar = decltype(Vector::x);
  std::vector<Vector> velocities;
  for (const Double3& vertex : mesh.vertices) {
    const Point velocity = motion(point_of(vertex));
    velocities.push_back(
        {static_cast<Scalar>(velocity.x), static_cast<Scalar>(velocity.y), static_cast<Scalar>(velocity.z)});
  }
  return velocities;
}

DistanceField moving_crate(const Motion& motion, const FieldSettings& settings) {
  const io::Mesh crate = box_mesh(kCrate);
  return distance_field({crate.vertices, crate.indices, {}, velocities_of<Double3>(crate, motion)}, settings);
}

std::vector<Float3> stored_velocities(const DistanceField& field) {
  return read_layer<Float3>(field.bricks(), "velocities");
}

Point velocity_in(const DistanceField& field, const Point& point) {
  const DistanceField host = on_host(field);
  const std::uint32_t index = host.view().index_of_point(point);
  REQUIRE(index != kNoIndex);
  return point_of(host.view().velocities()[index]);
}

/// Against the motion of the nearest point, for the voxels outside a box. Beyond the band it must be zero.
double worst_velocity_error(const DistanceField& field, const Box& box, const Motion& motion) {
  const DistanceField host = on_host(field);
  const FieldView view = host.view();
  double worst = 0;
  std::size_t moving = 0;
  for (const Int3& voxel : voxels_within(26)) {
    const Point nearest = glm::clamp(center_of(voxel), point_of(box.min), point_of(box.max));
    const double distance = glm::distance(nearest, center_of(voxel));
    const std::uint32_t index = view.index_of_voxel(voxel);
    if (distance == 0 || distance > field.band() + 2 || index == kNoIndex) continue;
    const bool is_near = view.distance_at_voxel(voxel) < field.band() - 1e-5;
    worst = std::max(worst,
                     glm::distance(point_of(view.velocities()[index]), is_near ? motion(nearest) : Point()));
    moving += is_near ? 1 : 0;
  }
  REQUIRE(moving > 500);
  return worst;
}

}  // namespace

TEST_CASE("Each voxel of the band has the velocity of the nearest point", "[field]") {
  const Motion motion = GENERATE(as<Motion>{}, spin, shear);
  FieldSettings settings =
      unit_field(3, GENERATE(FieldChannels{.velocities = true}, FieldChannels{true, true, true, true}));
  settings.capacity = 0;
  const DistanceField field = moving_crate(motion, settings);
  CHECK(field.settings().channels == settings.channels);
  CHECK(worst_velocity_error(field, kCrate, motion) < 0.03);
  CHECK((contents_of(field) == contents_of(moving_crate(motion, unit_field()))));
  settings.backend = Backend::cpu;
  CHECK((stored_velocities(field) == stored_velocities(moving_crate(motion, settings))));
}

TEST_CASE("A transform's linear part applies to velocities, of a mesh and in a scene", "[field]") {
  // It mirrors, swaps x and y, and doubles z.
  const Transform placed({{0, 1, 0, 12}, {1, 0, 0, 0}, {0, 0, 2, 1}});
  const Box moved{{6.5, -6.25, -8.5}, {17.5, 6.25, 10.5}};
  const auto in_world = [](const Motion& motion) {
    return [motion](const Point& point) {
      const Point own = motion({point.y, point.x - 12, (point.z - 1) / 2});
      return Point(own.y, own.x, 2 * own.z);
    };
  };
  const io::Mesh crate = box_mesh(kCrate);
  DistanceField field(unit_field(3, kOnlyVelocities));
  const Buffer<Float3> resident(velocities_of<Float3>(crate, spin), field.memory());
  FieldBuilder builder;
  builder.build(field, {crate.vertices, crate.indices, {}, resident}, placed);
  CHECK(worst_velocity_error(field, moved, in_world(spin)) < 0.05);

  const std::vector<Double3> sheared = velocities_of<Double3>(crate, shear);
  std::vector<MeshView> meshes{crate.view(), {crate.vertices, crate.indices, {}, sheared}};
  const std::vector<Instance> instances{{1, placed}, {0, Transform::translation({-14, 0, 0})}};
  Scene scene(meshes, instances, field.memory());
  builder.build(field, scene);
  CHECK(worst_velocity_error(field, moved, in_world(shear)) < 0.05);
  CHECK(worst_velocity_error(field, {{-20.25, -5.5, -4.75}, {-7.75, 5.5, 4.75}}, rest) == 0);
  meshes[1].velocities = resident;
  scene.rebind(meshes);
  builder.build(field, scene);
  CHECK(worst_velocity_error(field, moved, in_world(spin)) < 0.05);
}

TEST_CASE("A cap moves with the rim of its hole", "[field]") {
  const io::Mesh whole = box_mesh(kCrate);
  io::Mesh open;
  for (std::size_t triangle = 0; triangle < 12; ++triangle) {
    const Corners corners = corners_of(whole, triangle);
    if (corners[0].z < 0 || corners[1].z < 0 || corners[2].z < 0) add_face(open, corners);
  }
  const DistanceField field = distance_field(
      {open.vertices, open.indices, {}, velocities_of<Float3>(open, shear)}, unit_field(3, kOnlyVelocities));
  // The velocity is one that the rim has, and not only at its corners.
  std::size_t between_corners = 0;
  for (const Point& above :
       {Point(4.5, 0.5, 5.5), Point(-4.5, 0.5, 5.5), Point(0.5, 3.5, 5.5), Point(0.5, -3.5, 5.5)}) {
    const Point velocity = velocity_in(field, above);
    const Point reach = glm::abs(Point(velocity.z / -0.25 / 6.25, velocity.x / 0.5 / 5.5, 0));
    CHECK(std::abs(velocity.y - 1) < 1e-5);
    CHECK(std::abs(std::max(reach.x, reach.y) - 1) < 1e-5);
    between_corners += std::min(reach.x, reach.y) < 0.9 ? 1U : 0U;
  }
  CHECK(between_corners == 4);
}

TEST_CASE("Velocities follow operations and files", "[field]") {
  const FieldSettings settings = unit_field(3, kOnlyVelocities);
  const DistanceField field = moving_crate(shear, settings);
  const DistanceField both = built(FieldUnion{Sphere{{12, 0, 0}, 6}, field}, settings);
  const Point left(-7.5, 2.5, 0.5);
  const Point expected = shear({-6.25, 2.5, 0.5});
  CHECK(glm::distance(velocity_in(both, left), expected) < 1e-4);
  CHECK(velocity_in(both, {18.5, 0.5, 0.5}) == Point());
  CHECK(glm::distance(velocity_in(built(FieldOffset{field, 2.5}, settings), {-10.5, 2.5, 0.5}), expected) <
        1e-4);
  CHECK(glm::distance(velocity_in(built(FieldRedistance{field}, settings), left), expected) < 1e-4);
  const DistanceField without = moving_crate(shear, unit_field());
  CHECK(worst_velocity_error(built(FieldOffset{without, 0}, settings), kCrate, rest) == 0);

  DistanceField from_grid = field.copy_to(field.memory());
  FieldBuilder().build(from_grid,
                       voxelize(box_mesh(kCrate).view(), unit_settings(Mode::solid, kAllChannels)));
  CHECK(worst_velocity_error(from_grid, kCrate, rest) == 0);

  const ScratchFolder folder;
  io::write_field(field, folder.path() / "a.vxh");
  const DistanceField back = io::read_field(folder.path() / "a.vxh", {.backend = backend()});
  CHECK(back.settings().channels == kOnlyVelocities);
  CHECK((stored_velocities(back) == stored_velocities(field)));
  CHECK((contents_of(back) == contents_of(field)));
}

TEST_CASE("Velocities that are absent or not finite count as zero, and a wrong count is refused", "[field]") {
  const io::Mesh crate = box_mesh(kCrate);
  DistanceField field(unit_field(3, kOnlyVelocities));
  FieldBuilder builder;
  for (const double bad : {std::nan(""), kInfinity, -1e300}) {
    builder.build(
        field, {crate.vertices, crate.indices, {}, std::vector(crate.vertices.size(), Double3{1, bad, 1})});
    CHECK(
        std::ranges::all_of(stored_velocities(field), [](Float3 velocity) { return velocity == Float3{}; }));
  }
  field = moving_crate(spin, field.settings());
  builder.build(field, crate.view());
  CHECK(worst_velocity_error(field, kCrate, rest) == 0);
  CHECK_THROWS_WITH(builder.build(field, {crate.vertices, crate.indices, {}, std::vector<Float3>(3)}),
                    says("3 velocities for"));
  const DistanceField plain(unit_field());
  CHECK(plain.view().velocities() == nullptr);
}

}  // namespace voxhood::test
