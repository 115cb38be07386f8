#include "report.hpp"

#include <BulletCollision/CollisionShapes/btShapeHull.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "convert.hpp"
#include "field_shape.hpp"

namespace {

/// In world space, and without normals.
voxhood::ExtractedMesh surface_of(const World::Body& body) {
  voxhood::ExtractedMesh mesh;
  btTransform to_world = body.rigid->getWorldTransform();
  if (const FieldShape* field = as_field(body.shape.get())) {
    mesh = field->surface();
    mesh.normals.clear();
    to_world = field->field_to_world(to_world);
  } else {
    btShapeHull hull(static_cast<const btConvexShape*>(body.shape.get()));
    hull.buildHull(/*margin=*/0, /*highres=*/1);
    for (int corner = 0; corner < hull.numVertices(); ++corner) {
      mesh.vertices.push_back(to_voxhood(hull.getVertexPointer()[corner]));
    }
    mesh.indices.assign(hull.getIndexPointer(), hull.getIndexPointer() + hull.numIndices());
    mesh.colors.assign(mesh.vertices.size(), {110, 150, 200, 255});
  }
  for (voxhood::Double3& vertex : mesh.vertices) vertex = to_voxhood(to_world * to_bullet(vertex));
  return mesh;
}

/// How far a vertex of any body lies below the floor or inside another body's field. It asks for no
/// contacts, so it also sees any that the solver missed.
double deepest_penetration(const World& world) {
  double deepest = 0;
  for (const World::Body& body : world.bodies()) {
    if (body.rigid->isStaticObject()) continue;
    const std::vector<voxhood::Double3> vertices = surface_of(body).vertices;
    for (const voxhood::Double3& vertex : vertices) deepest = std::max(deepest, -vertex.y);
    for (const World::Body& other : world.bodies()) {
      const FieldShape* field = as_field(other.shape.get());
      if (field == nullptr || &other == &body) continue;
      const btTransform to_field = field->field_to_world(other.rigid->getWorldTransform()).inverse();
      const voxhood::FieldView view = field->view();
      for (const voxhood::Double3& vertex : vertices) {
        deepest = std::max<double>(deepest, -view.sample(to_voxhood(to_field * to_bullet(vertex))).distance);
      }
    }
  }
  return deepest;
}

bool is_piece(const btCollisionObject* body) {
  return !body->isStaticObject() && as_field(body->getCollisionShape()) != nullptr;
}

/// How many pieces are pushed upwards by another.
std::size_t count_stacked(const btCollisionDispatcher& dispatcher) {
  std::set<const btCollisionObject*> stacked;
  for (int index = 0; index < dispatcher.getNumManifolds(); ++index) {
    const btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(index);
    if (!is_piece(manifold.getBody0()) || !is_piece(manifold.getBody1())) continue;
    for (int number = 0; number < manifold.getNumContacts(); ++number) {
      const btManifoldPoint& point = manifold.getContactPoint(number);
      const btScalar up = point.m_normalWorldOnB.y();
      if (point.getAppliedImpulse() > 0 && btFabs(up) > 0.7F) {
        stacked.insert(up > 0 ? manifold.getBody0() : manifold.getBody1());
      }
    }
  }
  return stacked.size();
}

}  // namespace

std::vector<btVector3> positions_in(const World& world) {
  std::vector<btVector3> positions;
  positions.reserve(world.bodies().size());
  for (const World::Body& body : world.bodies()) positions.push_back(body.rigid->getCenterOfMassPosition());
  return positions;
}

void print_figures(const World& world, const std::vector<btVector3>& start) {
  int pieces = 0;
  btScalar travel = 0;
  btScalar speed = 0;
  btScalar spin = 0;
  for (std::size_t number = 0; number < start.size(); ++number) {
    const btRigidBody& body = *world.bodies()[number].rigid;
    speed = std::max(speed, body.getLinearVelocity().length());
    spin = std::max(spin, body.getAngularVelocity().length());
    if (!is_piece(&body)) continue;
    ++pieces;
    travel = std::max(travel, body.getCenterOfMassPosition().distance(start[number]));
  }
  std::printf("loose pieces: %d\n", pieces);
  std::printf("pieces on other pieces: %zu\n", count_stacked(world.dispatcher()));
  std::printf("farthest move of a piece: %.2f mm\n", 1000 * travel);
  std::printf("highest speed: %.2f mm/s\n", 1000 * speed);
  std::printf("highest spin: %.2f degrees/s\n", btDegrees(spin));
  std::printf("deepest penetration: %.2f mm\n", 1000 * deepest_penetration(world));
}

voxhood::ExtractedMesh mesh_of(const World& world) {
  voxhood::ExtractedMesh all;
  for (const World::Body& body : world.bodies()) {
    const voxhood::ExtractedMesh mesh = surface_of(body);
    const auto first = static_cast<std::uint32_t>(all.vertices.size());
    for (const std::uint32_t index : mesh.indices) all.indices.push_back(first + index);
    all.vertices.insert(all.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
    all.colors.insert(all.colors.end(), mesh.colors.begin(), mesh.colors.end());
  }
  return all;
}
