#include "field_contacts.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "convert.hpp"
#include "voxhood/field_collision.hpp"

namespace {

voxhood::Sphere sphere_of(const btSphereShape& sphere, const btTransform& pose) {
  return {to_voxhood(pose.getOrigin()), sphere.getRadius()};
}

voxhood::OrientedBox box_of(const btBoxShape& box, const btTransform& pose) {
  return {to_voxhood(pose.getOrigin()), to_voxhood(box.getHalfExtentsWithMargin()),
          to_voxhood(pose.getRotation())};
}

voxhood::Capsule capsule_of(const btCapsuleShape& capsule, const btTransform& pose) {
  const btVector3 half = pose.getBasis().getColumn(capsule.getUpAxis()) * capsule.getHalfHeight();
  return {to_voxhood(pose.getOrigin() - half), to_voxhood(pose.getOrigin() + half), capsule.getRadius()};
}

voxhood::Cylinder cylinder_of(const btCylinderShape& cylinder, const btTransform& pose) {
  const int axis = cylinder.getUpAxis();
  const btQuaternion y_to_axis = shortestArcQuat({0, 1, 0}, btMatrix3x3::getIdentity()[axis]);
  return {to_voxhood(pose.getOrigin()), cylinder.getRadius(), cylinder.getHalfExtentsWithMargin()[axis],
          to_voxhood(pose.getRotation() * y_to_axis)};
}

}  // namespace

std::vector<voxhood::FieldContact> contacts_between(const FieldShape& field, const btCollisionShape& other,
                                                    const btTransform& pose) {
  voxhood::FieldContact found[voxhood::kMaxContacts];
  const auto find = [&](const auto& first, const auto& second) {
    const std::uint32_t count =
        voxhood::find_contacts(first, second, field.contact_margin(), found, voxhood::kMaxContacts);
    return std::vector(found, found + std::min(count, voxhood::kMaxContacts));
  };
  switch (other.getShapeType()) {
    case FieldShape::kType: {
      const FieldShape& second = *as_field(&other);
      return find(voxhood::PlacedField{field.view()},
                  voxhood::PlacedField{second.view(), to_voxhood(second.field_to_world(pose))});
    }
    case SPHERE_SHAPE_PROXYTYPE:
      return find(field.view(), sphere_of(static_cast<const btSphereShape&>(other), pose));
    case BOX_SHAPE_PROXYTYPE:
      return find(field.view(), box_of(static_cast<const btBoxShape&>(other), pose));
    case CAPSULE_SHAPE_PROXYTYPE:
      return find(field.view(), capsule_of(static_cast<const btCapsuleShape&>(other), pose));
    case CYLINDER_SHAPE_PROXYTYPE:
      return find(field.view(), cylinder_of(static_cast<const btCylinderShape&>(other), pose));
    default:
      throw std::invalid_argument(std::string("there are no contacts between a field and a ") +
                                  other.getName());
  }
}
