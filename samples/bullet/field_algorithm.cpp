// Feeds Bullet's persistent manifolds from voxhood's contacts.
//
// Bullet's own algorithms gather a manifold over several steps, and reduce it to four points.
// voxhood finds all contacts at once, for several patches with different normals. So each step replaces all
// points, and a pair takes as many manifolds as they fill. The solver does not mind which one holds a point.
#include "field_algorithm.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btConvexConcaveCollisionAlgorithm.h>

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

#include "convert.hpp"
#include "field_contacts.hpp"

namespace {

/// The field is Bullet's body B, because both libraries put the point on it and the normal away from it.
btManifoldPoint manifold_point(const voxhood::FieldContact& contact, const btTransform& field_to_world,
                               const btCollisionObject* a, const btCollisionObject* b) {
  const btVector3 normal = field_to_world.getBasis() * to_bullet(contact.normal);
  const btVector3 on_b = field_to_world * to_bullet(contact.point);
  const btVector3 on_a = on_b + normal * contact.separation;
  btManifoldPoint point(a->getWorldTransform().invXform(on_a), b->getWorldTransform().invXform(on_b), normal,
                        contact.separation);
  point.m_positionWorldOnA = on_a;
  point.m_positionWorldOnB = on_b;
  point.m_combinedFriction = gCalculateCombinedFrictionCallback(a, b);
  point.m_combinedRollingFriction = gCalculateCombinedRollingFrictionCallback(a, b);
  point.m_combinedSpinningFriction = gCalculateCombinedSpinningFrictionCallback(a, b);
  point.m_combinedRestitution = gCalculateCombinedRestitutionCallback(a, b);
  point.m_index1 = static_cast<int>(contact.feature);  // Where a mesh would put its triangle's number.
  return point;
}

/// Starts the solver from the impulse that the same feature had in the last step.
void warm_start(btManifoldPoint& point, const std::vector<btManifoldPoint>& last_points) {
  const auto last = std::ranges::find(last_points, point.m_index1, &btManifoldPoint::m_index1);
  if (last == last_points.end()) return;
  point.m_appliedImpulse = last->m_appliedImpulse;
  point.m_lifeTime = last->m_lifeTime + 1;
}

class FieldAlgorithm : public btCollisionAlgorithm {
 public:
  using btCollisionAlgorithm::btCollisionAlgorithm;
  FieldAlgorithm(const FieldAlgorithm&) = delete;
  FieldAlgorithm& operator=(const FieldAlgorithm&) = delete;

  ~FieldAlgorithm() override {
    for (btPersistentManifold* manifold : manifolds_) m_dispatcher->releaseManifold(manifold);
  }

  void processCollision(const btCollisionObjectWrapper* a, const btCollisionObjectWrapper* b,
                        const btDispatcherInfo& /*info*/, btManifoldResult* /*result*/) override {
    if (as_field(b->getCollisionShape()) == nullptr) std::swap(a, b);
    const FieldShape& field = *as_field(b->getCollisionShape());
    const btTransform field_to_world = field.field_to_world(b->getWorldTransform());
    std::vector<voxhood::FieldContact> contacts =
        contacts_between(field, *a->getCollisionShape(), field_to_world.inverseTimes(a->getWorldTransform()));

    // They come deepest first. A solver whose order follows the depths makes a tall stack sway ever more.
    std::ranges::sort(contacts, {}, &voxhood::FieldContact::feature);

    const std::vector<btManifoldPoint> last_points = take_points();
    while (manifolds_.size() * MANIFOLD_CACHE_SIZE < contacts.size()) {
      manifolds_.push_back(m_dispatcher->getNewManifold(a->getCollisionObject(), b->getCollisionObject()));
      // Bullet takes a point for broken if its gap is wider than this.
      manifolds_.back()->setContactBreakingThreshold(2 * field.contact_margin());
    }
    for (std::size_t number = 0; number < contacts.size(); ++number) {
      btManifoldPoint point =
          manifold_point(contacts[number], field_to_world, a->getCollisionObject(), b->getCollisionObject());
      warm_start(point, last_points);
      manifolds_[number / MANIFOLD_CACHE_SIZE]->addManifoldPoint(point);
    }
  }

  /// The whole step, as for Bullet's own box and sphere algorithms: its dynamics world never asks.
  btScalar calculateTimeOfImpact(btCollisionObject* /*a*/, btCollisionObject* /*b*/,
                                 const btDispatcherInfo& /*info*/, btManifoldResult* /*result*/) override {
    return 1;
  }

  void getAllContactManifolds(btManifoldArray& all) override {
    for (btPersistentManifold* const& manifold : manifolds_) all.push_back(manifold);
  }

 private:
  std::vector<btManifoldPoint> take_points() {
    std::vector<btManifoldPoint> points;
    for (btPersistentManifold* manifold : manifolds_) {
      for (int number = 0; number < manifold->getNumContacts(); ++number) {
        points.push_back(manifold->getContactPoint(number));
      }
      manifold->clearManifold();
    }
    return points;
  }

  std::vector<btPersistentManifold*> manifolds_;
};

// The dispatcher's pool has slots for Bullet's own algorithms, and does not check the size.
static_assert(sizeof(FieldAlgorithm) <= sizeof(btConvexConcaveCollisionAlgorithm));

struct FieldAlgorithmFactory : btCollisionAlgorithmCreateFunc {
  btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                 const btCollisionObjectWrapper* /*a*/,
                                                 const btCollisionObjectWrapper* /*b*/) override {
    return new (info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(FieldAlgorithm))) FieldAlgorithm(info);
  }
};

}  // namespace

void register_field_algorithm(btCollisionDispatcher& dispatcher) {
  static FieldAlgorithmFactory factory;
  for (const int type : kTypesThatMeetFields) {
    dispatcher.registerCollisionCreateFunc(FieldShape::kType, type, &factory);
    dispatcher.registerCollisionCreateFunc(type, FieldShape::kType, &factory);
  }
}
