#pragma once

#include <btBulletCollisionCommon.h>

#include "voxhood/distance_field.hpp"
#include "voxhood/mass.hpp"
#include "voxhood/mesh_extractor.hpp"

/// A distance field as a collision shape, for static and for moving bodies. Call register_field_algorithm
/// (field_algorithm.hpp) to make it collide.
///
/// Bullet wants a shape's origin at its centre of mass, and its axes along the principal axes of inertia.
/// The field keeps its own coordinates, and `principal_frame` says where that frame lies in them.
class FieldShape : public btConcaveShape {
 public:
  /// Bullet has no shape of this type. CUSTOM_CONCAVE_SHAPE_TYPE would be cast to its btSdfCollisionShape.
  static constexpr int kType = FAST_CONCAVE_MESH_PROXYTYPE;

  /// Throws unless the field is on the CPU.
  FieldShape(voxhood::DistanceField field, const voxhood::MassProperties& mass);

  /// A body with this transform lies where the field's own coordinates say.
  [[nodiscard]] const btTransform& principal_frame() const { return principal_frame_; }

  /// From the field's coordinates to the world's, for a body at `pose`.
  [[nodiscard]] btTransform field_to_world(const btTransform& pose) const;

  [[nodiscard]] voxhood::FieldView view() const { return field_.view(); }

  /// In the field's coordinates.
  [[nodiscard]] const voxhood::ExtractedMesh& surface() const { return surface_; }
  [[nodiscard]] btScalar volume() const { return volume_; }

  /// The widest gap at which the solver hears of a contact.
  [[nodiscard]] btScalar contact_margin() const {
    return static_cast<btScalar>(field_.space().voxel_size / 2);
  }

  void getAabb(const btTransform& pose, btVector3& low, btVector3& high) const override;
  void calculateLocalInertia(btScalar mass, btVector3& inertia) const override;

  /// Serves what the field's algorithm does not, such as Bullet's rays and cones. It visits every triangle.
  void processAllTriangles(btTriangleCallback* callback, const btVector3& low,
                           const btVector3& high) const override;

  /// Throws for any scale but 1, because fields are placed rigidly.
  void setLocalScaling(const btVector3& scaling) override;
  [[nodiscard]] const btVector3& getLocalScaling() const override { return scaling_; }
  [[nodiscard]] const char* getName() const override { return "voxhood field"; }

 private:
  voxhood::DistanceField field_;
  voxhood::ExtractedMesh surface_;
  btScalar volume_;
  btTransform principal_frame_;
  btVector3 inertia_per_mass_;
  btVector3 low_{0, 0, 0};  ///< The surface's bounds, in the principal frame.
  btVector3 high_{0, 0, 0};
  btVector3 scaling_{1, 1, 1};
};

/// Null for any other shape.
inline const FieldShape* as_field(const btCollisionShape* shape) {
  return shape->getShapeType() == FieldShape::kType ? static_cast<const FieldShape*>(shape) : nullptr;
}
