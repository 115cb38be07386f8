// The contacts of a convex shape, from its placement to the caller's array.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/manifold.hpp"
#include "voxhood/detail/field/contact/placement.hpp"
#include "voxhood/detail/field/contact/quick_ball.hpp"
#include "voxhood/field_contact.hpp"
#include "voxhood/field_view.hpp"

namespace voxhood::detail::smooth {

/// A role within a patch, which a cell of directions names. No cell is as wide as the angle between patches.
VOXHOOD_HD inline std::uint32_t feature_of(const Touch& touch, const Floats& patch_normal) {
  const auto cell = [&](int axis) { return static_cast<std::uint32_t>(4.15F * patch_normal[axis] + 5.5F); };
  return touch.role | cell(0) << 12 | cell(1) << 16 | cell(2) << 20;
}

/// In the world space of the view's field.
VOXHOOD_HD inline FieldContact described(const FieldView& view, const NearField& field, const Touch& touch,
                                         const Floats& patch_normal) {
  const Sampler sampler = sampler_of(view);
  const CubePoint point = field.cube_point(touch.point);
  FieldContact contact{sampler.world_point(point), touch.separation * sampler.field().voxel_size,
                       touch.normal.narrowed(), feature_of(touch, patch_normal)};
  const std::uint32_t* const ids = view.attributes().instance_ids;
  if (ids == nullptr && view.velocities() == nullptr) return contact;
  const std::uint32_t index = field.table().index_of(point.voxel());
  if (index != kNoIndex && ids != nullptr) contact.instance_id = ids[index];
  if (index != kNoIndex && view.velocities() != nullptr) contact.velocity = view.velocities()[index];
  return contact;
}

/// Keeps the deepest contacts in a caller's array, in order, and counts all.
class ContactList {
 public:
  VOXHOOD_HD ContactList(FieldContact* contacts, std::uint32_t capacity)
      : contacts_(contacts), capacity_(smaller(capacity, kMaxContacts)) {}

  [[nodiscard]] VOXHOOD_HD std::uint32_t count() const { return count_; }

  VOXHOOD_HD void add(const FieldContact& contact) {
    std::uint32_t place = smaller(count_++, capacity_);
    for (; place > 0 && contacts_[place - 1].separation > contact.separation; --place) {
      if (place < capacity_) contacts_[place] = contacts_[place - 1];
    }
    if (place < capacity_) contacts_[place] = contact;
  }

 private:
  FieldContact* contacts_;
  std::uint32_t capacity_;
  std::uint32_t count_ = 0;
};

/// Calls emit(Touch, the patch's normal) in all threads of the team.
template <class Team, class Shape, class Emit>
VOXHOOD_HD void for_each_touch(const NearField& field, const Shape& shape, float margin, Extent extent,
                               Emit emit) {
  constexpr bool kIsBall = std::same_as<Shape, Ball>;
  const Deepest deepest = deepest_of<Team>(field, shape, margin);
  if constexpr (kIsBall) {
    if (is_only_touch(field, shape, deepest.touch, margin, extent) ||
        shows_one_patch<Team>(field, shape, deepest.touch, margin)) {
      if (deepest.touch.separation <= margin) emit(deepest.touch, deepest.touch.normal);
      return;
    }
  }
  const PatchFinder<Team, Shape> finder(field, shape, margin, wanted_within(margin, shape.radius));
  finder.find(deepest, !kIsBall && extent == Extent::all,
              [&](const Touch& touch, const Floats& patch_normal) {
                emit(touch, patch_normal);
                return extent == Extent::all;
              });
}

/// A margin in voxels; not a number if it is faulty.
VOXHOOD_HD inline float margin_in_voxels(const StoredField& field, double margin) {
  const double voxels = margin * field.voxels_per_length;
  return margin >= 0 && margin <= DBL_MAX ? static_cast<float>(smaller<double>(voxels, kLongest)) : NAN;
}

/// Returns the number of contacts in all threads of the team. The leader writes.
template <class Team, class Shape>
VOXHOOD_HD std::uint32_t find_contacts(const FieldView& view, const Placement<Shape>& placed, float margin,
                                       Extent extent, FieldContact* contacts, std::uint32_t capacity) {
  if (!placed.is_valid() || !(margin >= 0)) return 0;
  const auto meeting = Meeting<Shape>::of(sampler_of(view), placed);
  ContactList list(contacts, is_leader<Team>() ? capacity : 0);
  for_each_touch<Team>(meeting.field, meeting.shape, margin, extent,
                       [&](const Touch& touch, const Floats& patch_normal) {
                         list.add(described(view, meeting.field, touch, patch_normal));
                       });
  return list.count();
}

}  // namespace voxhood::detail::smooth
