// Between Bullet's types and voxhood's.
#pragma once

#include <LinearMath/btTransform.h>

#include "voxhood/shapes.hpp"
#include "voxhood/transform.hpp"

inline btVector3 to_bullet(const voxhood::Double3& vector) {
  return {static_cast<btScalar>(vector.x), static_cast<btScalar>(vector.y), static_cast<btScalar>(vector.z)};
}

inline voxhood::Double3 to_voxhood(const btVector3& vector) { return {vector.x(), vector.y(), vector.z()}; }

inline voxhood::Rotation to_voxhood(const btQuaternion& turn) {
  return {turn.x(), turn.y(), turn.z(), turn.w()};
}

inline voxhood::Transform to_voxhood(const btTransform& pose) {
  voxhood::Transform transform;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) transform.rows[row][column] = pose.getBasis()[row][column];
    transform.rows[row][3] = pose.getOrigin()[row];
  }
  return transform;
}
