#include "scenes.hpp"

#include <cmath>
#include <utility>

#include "convert.hpp"
#include "field_shape.hpp"
#include "voxhood/editor.hpp"
#include "voxhood/field_builder.hpp"
#include "voxhood/pieces.hpp"
#include "voxhood/statistics.hpp"

namespace {

// Masses are in tonnes, because Bullet caps the impulse of rolling friction at a fixed number.
constexpr btScalar kStoneDensity = 2;

// A field rounds a grid's edges over about 2.5 voxels, so bodies should be 8 or more voxels thick.
constexpr double kVoxelSize = 0.05;

voxhood::Grid empty_grid() {
  return voxhood::Grid({.space = {.voxel_size = kVoxelSize},
                        .mode = voxhood::Mode::solid,
                        .channels = {.instance_ids = true, .colors = true},
                        .backend = voxhood::Backend::cpu});
}

btTransform pose_at(const btVector3& position, const btQuaternion& turn = btQuaternion::getIdentity()) {
  return btTransform(turn, position);
}

/// The body starts where its voxels are, moved by `placement`. A density of zero makes it static.
void add_voxel_body(World& world, const voxhood::Grid& grid, const voxhood::MassProperties& mass,
                    btScalar density, const btTransform& placement = btTransform::getIdentity()) {
  voxhood::DistanceField field(
      {.space = grid.space(), .channels = {.colors = true}, .backend = grid.backend()});
  voxhood::FieldBuilder().build(field, grid);
  auto shape = std::make_unique<FieldShape>(std::move(field), mass);
  const btTransform pose = placement * shape->principal_frame();
  const btScalar tonnes = density * shape->volume();
  world.add(std::move(shape), pose, tonnes);
}

voxhood::Grid whole_wall(voxhood::Editor& editor) {
  voxhood::Grid wall = empty_grid();
  editor.add(wall, voxhood::Box{{-1.6, 0, -0.6}, {1.6, 0.4, 1.3}}, {1, {150, 150, 150, 255}});
  editor.add(wall, voxhood::Box{{-1.3, 0.4, -0.4}, {1.3, 1.5, 0.4}}, {2, {180, 85, 60, 255}});
  editor.add(wall, voxhood::Box{{-1.3, 1.5, -0.4}, {1.3, 2.6, 0.4}}, {3, {215, 185, 130, 255}});
  return wall;
}

void carve_wall(voxhood::Editor& editor, voxhood::Grid& wall) {
  const auto carve = [&](const voxhood::Brush& brush) {
    editor.carve(wall, brush, {.reveals_material = true});
  };
  const auto cut = [&](double x, double y, double half_length, btScalar degrees) {
    const btQuaternion slant({0, 0, 1}, btRadians(degrees));
    carve(voxhood::OrientedBox{{x, y, 0}, {half_length, 0.08, 0.5}, to_voxhood(slant)});
  };
  carve(voxhood::Capsule{{0, 0.85, -1}, {0, 0.85, 1}, 0.35});
  cut(0, 0.8, 1.4, 0);
  cut(0, 1.45, 1.4, 4);
  cut(0, 2.08, 1.4, -3);
  cut(0, 1.1, 0.4, 90);
  cut(0.3, 2.4, 0.35, 80);
}

}  // namespace

Breakage add_carved_wall(World& world) {
  voxhood::Editor editor;
  voxhood::Grid wall = whole_wall(editor);
  carve_wall(editor, wall);
  Breakage breakage{.after_carving = voxhood::statistics(wall).voxels};

  voxhood::PieceFinder finder;
  const std::vector<voxhood::Piece> pieces = finder.find(wall);
  const std::vector<voxhood::MassProperties> masses = finder.mass_properties();
  for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
    const bool touches_ground = pieces[piece].min_voxel.y == 0;
    if (touches_ground) continue;
    const voxhood::Grid loose = finder.split(wall, piece);
    editor.carve(wall, loose);
    add_voxel_body(world, loose, masses[piece], kStoneDensity);
    breakage.loose += voxhood::statistics(loose).voxels;
  }
  add_voxel_body(world, wall, voxhood::mass_properties(wall), 0);
  breakage.standing = voxhood::statistics(wall).voxels;
  return breakage;
}

void add_props(World& world) {
  btRigidBody& ball = world.add(std::make_unique<btSphereShape>(0.25F), pose_at({0.65F, 1.9F, 2}), 0.3F);
  ball.setLinearVelocity({0, 1, -5});
  ball.setRollingFriction(0.1F);
  ball.setSpinningFriction(0.05F);

  const btQuaternion tilt({1, 0, 1}, btRadians(10));
  world.add(std::make_unique<btBoxShape>(btVector3(0.2F, 0.15F, 0.2F)), pose_at({-1.2F, 0.8F, 0.85F}, tilt),
            0.05F);
  world.add(std::make_unique<btCylinderShapeZ>(btVector3(0.2F, 0.2F, 0.12F)),
            pose_at({-0.6F, 0.8F, 0.85F}, btQuaternion({1, 0, 0}, btRadians(80))), 0.05F);
  btRigidBody& capsule =
      world.add(std::make_unique<btCapsuleShapeX>(0.12F, 0.3F), pose_at({0, 0.8F, 0.85F}, tilt), 0.05F);
  capsule.setRollingFriction(0.02F);
  world.add(std::make_unique<btConeShape>(0.15F, 0.3F), pose_at({1.25F, 0.7F, 0.9F}), 0.05F);
}

void add_tower(World& world) {
  constexpr double kHeight = 8 * kVoxelSize;
  voxhood::Grid block = empty_grid();
  voxhood::Editor().add(block, voxhood::Box{{-0.4, 0, -0.4}, {0.4, kHeight, 0.4}}, {1, {215, 185, 130, 255}});
  const voxhood::MassProperties mass = voxhood::mass_properties(block);
  for (int level = 0; level < 10; ++level) {
    const btVector3 position =
        to_bullet({0.04 * std::sin(2.0 * level), kHeight * level, 0.04 * std::cos(5.0 * level)});
    const btQuaternion turn({0, 1, 0}, btRadians(static_cast<btScalar>(level * level)));
    add_voxel_body(world, block, mass, kStoneDensity, pose_at(position, turn));
  }
}

void add_floor(World& world) {
  world.add(std::make_unique<btBoxShape>(btVector3(6, 0.25F, 6)), pose_at({0, -0.25F, 0}), 0);
}
