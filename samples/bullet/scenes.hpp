#pragma once

#include <cstdint>

#include "world.hpp"

/// Where the carved wall's voxels went.
struct Breakage {
  std::uint64_t after_carving = 0;
  std::uint64_t standing = 0;
  std::uint64_t loose = 0;
};

/// Carves a wall, and adds what stands as a static body and each loose piece as a moving one.
Breakage add_carved_wall(World& world);

/// Adds Bullet's own shapes: a ball that flies at the wall, and others that drop on its footing.
void add_props(World& world);

/// Adds ten voxel blocks on top of each other, each a little shifted and turned.
void add_tower(World& world);

/// Adds one of Bullet's boxes, with its top at y = 0.
void add_floor(World& world);
