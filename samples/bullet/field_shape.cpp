#include "field_shape.hpp"

#include <LinearMath/btAabbUtil2.h>

#include <stdexcept>
#include <utility>

#include "convert.hpp"

FieldShape::FieldShape(voxhood::DistanceField field, const voxhood::MassProperties& mass)
    : field_(std::move(field)),
      surface_(voxhood::extract_mesh(field_)),
      volume_(static_cast<btScalar>(mass.volume)) {
  if (field_.backend() != voxhood::Backend::cpu) {
    throw std::invalid_argument("Bullet needs a field on the CPU");
  }
  if (mass.volume <= 0) throw std::invalid_argument("a field shape needs a volume");
  m_shapeType = kType;

  btMatrix3x3 tensor;
  for (int row = 0; row < 3; ++row) {
    const auto& [x, y, z] = mass.inertia[row];
    tensor[row] = to_bullet({x, y, z}) / volume_;
  }
  btMatrix3x3 axes;
  tensor.diagonalize(axes, /*threshold=*/1e-6F, /*maxSteps=*/20);
  inertia_per_mass_ = {tensor[0][0], tensor[1][1], tensor[2][2]};
  principal_frame_ = btTransform(axes, to_bullet(mass.center_of_mass));

  for (const voxhood::Double3& vertex : surface_.vertices) {
    const btVector3 local = principal_frame_.invXform(to_bullet(vertex));
    low_.setMin(local);
    high_.setMax(local);
  }
}

btTransform FieldShape::field_to_world(const btTransform& pose) const {
  return pose * principal_frame_.inverse();
}

void FieldShape::getAabb(const btTransform& pose, btVector3& low, btVector3& high) const {
  btTransformAabb(low_, high_, contact_margin(), pose, low, high);
}

void FieldShape::calculateLocalInertia(btScalar mass, btVector3& inertia) const {
  inertia = inertia_per_mass_ * mass;
}

void FieldShape::processAllTriangles(btTriangleCallback* callback, const btVector3& low,
                                     const btVector3& high) const {
  const auto corner = [&](std::size_t index) {
    return principal_frame_.invXform(to_bullet(surface_.vertices[surface_.indices[index]]));
  };
  for (std::size_t first = 0; first < surface_.indices.size(); first += 3) {
    btVector3 corners[3] = {corner(first), corner(first + 1), corner(first + 2)};
    if (TestTriangleAgainstAabb2(corners, low, high)) {
      callback->processTriangle(corners, 0, static_cast<int>(first / 3));
    }
  }
}

void FieldShape::setLocalScaling(const btVector3& scaling) {
  if (scaling != scaling_) throw std::invalid_argument("a field shape cannot be scaled");
}
