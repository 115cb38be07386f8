#pragma once

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

#include "field_algorithm.hpp"

/// Bullet's usual world and solver, and the bodies in it. Units are metres, and y is up.
class World {
 public:
  struct Body {
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btRigidBody> rigid;
  };

  World() {
    register_field_algorithm(dispatcher_);
    world_.setGravity({0, -9.81F, 0});
    // Under the default 10 iterations a tall stack leans, even one of Bullet's own boxes.
    btContactSolverInfo& solver = world_.getSolverInfo();
    solver.m_numIterations = 50;
    solver.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
  }

  /// A mass of zero makes a static body. No body ever sleeps, so whatever rests is held by its contacts.
  btRigidBody& add(std::unique_ptr<btCollisionShape> shape, const btTransform& pose, btScalar mass) {
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape.get());
    if (mass > 0) shape->calculateLocalInertia(mass, info.m_localInertia);
    info.m_startWorldTransform = pose;
    info.m_friction = 0.8F;
    btRigidBody& body =
        *bodies_.emplace_back(Body{std::move(shape), std::make_unique<btRigidBody>(info)}).rigid;
    if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
    world_.addRigidBody(&body);
    return body;
  }

  void step() { world_.stepSimulation(1.0F / 120, /*maxSubSteps=*/0); }

  [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }
  [[nodiscard]] const btCollisionDispatcher& dispatcher() const { return dispatcher_; }

 private:
  std::vector<Body> bodies_;  ///< First, because the world's destructor still uses them.
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};
