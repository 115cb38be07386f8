// The narrow phase: voxhood's contacts between a field and one of Bullet's shapes.
#pragma once

#include <btBulletCollisionCommon.h>

#include <vector>

#include "field_shape.hpp"
#include "voxhood/field_contact.hpp"

inline constexpr int kTypesThatMeetFields[] = {FieldShape::kType, SPHERE_SHAPE_PROXYTYPE, BOX_SHAPE_PROXYTYPE,
                                               CAPSULE_SHAPE_PROXYTYPE, CYLINDER_SHAPE_PROXYTYPE};

/// `other` must have one of the types above. Its pose and the contacts are in the field's own coordinates.
/// The points lie on the field, and the normals point to the other shape.
std::vector<voxhood::FieldContact> contacts_between(const FieldShape& field, const btCollisionShape& other,
                                                    const btTransform& pose);
