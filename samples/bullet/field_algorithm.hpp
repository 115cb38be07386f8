#pragma once

#include <btBulletCollisionCommon.h>

/// Makes a FieldShape collide with other fields, spheres, boxes, capsules and cylinders through voxhood's
/// contacts. Any other convex shape meets its triangles, through Bullet's own algorithm.
void register_field_algorithm(btCollisionDispatcher& dispatcher);
