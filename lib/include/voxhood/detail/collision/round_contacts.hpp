// The contacts of a sphere or a capsule with one voxel.
#pragma once

#include "voxhood/detail/collision/contact_finder.hpp"

namespace voxhood::detail {

template <class Core>
class RoundContacts : public ContactFinder<Core::kMaxContactsInPlane> {
 public:
  VOXHOOD_HD RoundContacts(const ContactFinder<Core::kMaxContactsInPlane>& finder, const Round<Core>& shape)
      : ContactFinder<Core::kMaxContactsInPlane>(finder), shape_(shape) {}

  VOXHOOD_HD void add(Int3 voxel, const Gap& gap) {
    if (!is_outside(gap)) {
      add_pierced(voxel);
    } else if constexpr (Core::kMaxContactsInPlane == 1) {
      add_ball(voxel, shape_.core.center, 0);
    } else {
      add_ball(voxel, shape_.core.start, 0);
      add_ball(voxel, shape_.core.end, 1);
      add_side(voxel, gap.normal);
    }
  }

  /// For a sphere, and a voxel that is known to be open towards it.
  VOXHOOD_HD void add_open(Int3 voxel) {
    const Aabb box = Cube{voxel, 0}.box();
    const Gap gap = shape_.gap_to(box);
    if (!is_outside(gap)) {
      add_pierced(voxel);
    } else if (gap.distance <= this->margin) {
      this->manifold.add(this->entry(voxel, shape_.point_shared_with(box), gap, 0, gap.normal));
    }
  }

 private:
  /// Whether the shape's core is outside the voxel.
  [[nodiscard]] VOXHOOD_HD bool is_outside(const Gap& gap) const {
    return gap.distance > 1e-9 - shape_.radius;
  }

  VOXHOOD_HD void add_ball(Int3 voxel, const Vec& center, std::uint32_t part) {
    const Round<PointCore> ball{{center}, shape_.radius};
    const Aabb box = Cube{voxel, 0}.box();
    const Gap gap = ball.gap_to(box);
    if (!is_outside(gap) || gap.distance > this->margin || !this->is_open(voxel, gap.normal)) return;
    if (part < kFirstOtherPart) {
      this->manifold.add(this->entry(voxel, ball.point_shared_with(box), gap, part, gap.normal));
    } else {
      this->add_by_voxel(voxel, ball.point_shared_with(box), gap, part);
    }
  }

  /// A capsule that lies along a face rests on both of the face's ends.
  VOXHOOD_HD void add_side(Int3 voxel, const Vec& normal) {
    const SegmentCore& core = shape_.core;
    const Aabb box = Cube{voxel, 0}.box();
    const Vec run = core.end - core.start;
    const Int3 sides = step_along(normal);
    const Interval over =
        interval_within(column_of(part_facing(box, normal), corner_of(sides)), core.start, core.end, 0);
    const bool is_over_face = magnitude(sides.x) + magnitude(sides.y) + magnitude(sides.z) == 1;
    if (is_over_face && std::fabs(dot(run, normal)) <= kFlat * largest(absolute(run)) && over.exist()) {
      add_ball(voxel, core.start + run * over.first, kFirstOtherPart);
      add_ball(voxel, core.start + run * over.last, kFirstOtherPart + 1);
    } else {
      add_ball(voxel, core.nearest_to(box), kFirstOtherPart);
    }
  }

  /// The core intersects the voxel, so the contact is on the face that the shape penetrates least.
  VOXHOOD_HD void add_pierced(Int3 voxel) {
    const Aabb box = Cube{voxel, 0}.box();
    const Vec center = shape_.middle();
    Gap best{-DBL_MAX, {}};
    for (int face = 0; face < 6; ++face) {
      const Vec normal = face_normal(face);
      const double gap = dot(center - box.center(), normal) - 0.5 - shape_.extent_along(normal);
      if (gap > best.distance && this->can_push(voxel, normal, center)) best = {gap, normal};
    }
    if (best.distance == -DBL_MAX) return;
    this->add_by_voxel(voxel, part_facing(box, best.normal).nearest_to(shape_.point_shared_with(box)), best,
                       kFirstOtherPart + 2);
  }

  Round<Core> shape_;
};

}  // namespace voxhood::detail
