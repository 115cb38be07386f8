// The contacts between two placed fields. The one with the finer voxels is walked, and the other is sampled
// at its voxels.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/other_grid.hpp"
#include "voxhood/detail/field/contact/contacts.hpp"
#include "voxhood/detail/field/contact/other_field.hpp"

namespace voxhood::detail::smooth {

/// A rigid transform.
struct Pose {
  const Transform* transform;

  [[nodiscard]] VOXHOOD_HD Doubles row(int number) const {
    return Doubles::from([&, this](int column) { return transform->rows[number][column]; });
  }
  [[nodiscard]] VOXHOOD_HD Doubles shift() const {
    return Doubles::from([&](int number) { return transform->rows[number][3]; });
  }
  [[nodiscard]] VOXHOOD_HD Doubles turned(const Doubles& vector) const {
    return Doubles::from([&, this](int number) { return dot(row(number), vector); });
  }
  [[nodiscard]] VOXHOOD_HD Doubles turned_back(const Doubles& vector) const {
    return row(0) * vector.x + row(1) * vector.y + row(2) * vector.z;
  }
  [[nodiscard]] VOXHOOD_HD Float3 turned(const Float3& vector) const {
    return turned(Doubles::of(vector)).narrowed();
  }
};

/// A PlacedField by reference, which keeps it off a GPU's stack. Positions are those of Sampler::position_of.
struct FieldInWorld {
  const FieldView* view;
  Pose pose;

  [[nodiscard]] VOXHOOD_HD Sampler sampler() const { return sampler_of(*view); }
  [[nodiscard]] VOXHOOD_HD bool is_empty() const { return sampler().table().bricks().slot_count() == 0; }
  [[nodiscard]] VOXHOOD_HD double voxel_size() const { return view->space().voxel_size; }
  [[nodiscard]] VOXHOOD_HD Doubles low() const {
    return Doubles::of(sampler().table().bricks().lowest_voxel());
  }
  [[nodiscard]] VOXHOOD_HD Doubles high() const {
    return Doubles::of(sampler().table().bricks().highest_voxel());
  }

  [[nodiscard]] VOXHOOD_HD Doubles to_world(const Doubles& position) const {
    const Doubles own = Doubles::of(view->space().origin) + (position + Doubles::all(0.5)) * voxel_size();
    return pose.turned(own) + pose.shift();
  }
  [[nodiscard]] VOXHOOD_HD Doubles from_world(const Doubles& point) const {
    return sampler().position_of(pose.turned_back(point - pose.shift()));
  }
};

/// Calls use(NearField, OtherField) if the fields' bounds meet.
template <class Use>
VOXHOOD_HD void with_meeting(const FieldInWorld& walked, const FieldInWorld& other, Use use) {
  const auto axis_of = [&](int axis) {
    return Floats::of(walked.pose.turned_back(other.pose.turned(Doubles::of(unit_along(axis)))));
  };
  const Axes axes{axis_of(0), axis_of(1), axis_of(2)};
  const double scale = walked.voxel_size() / other.voxel_size();
  const Doubles middle = walked.from_world(other.to_world((other.low() + other.high()) * 0.5));
  const Doubles reach = Doubles::of(axes.extent_of(Floats::of(other.high() - other.low()))) * (0.5 / scale);
  const auto low =
      Doubles::from([&](int axis) { return larger(walked.low()[axis], middle[axis] - reach[axis]); });
  const auto high =
      Doubles::from([&](int axis) { return smaller(walked.high()[axis], middle[axis] + reach[axis]); });
  if (!(low.x <= high.x && low.y <= high.y && low.z <= high.z)) return;

  const CubePoint center = CubePoint::of((low + high) * 0.5);
  const Doubles origin = other.from_world(walked.to_world(Doubles::of(center.cube)));
  if (!Sampler::is_in_range(origin)) return;
  const CubePoint there = CubePoint::of(origin);
  use(NearField(walked.sampler(), center.cube), OtherField{center.within,
                                                           Floats::of((high - low) * 0.5),
                                                           {other.sampler(), there.cube},
                                                           there.within,
                                                           axes,
                                                           static_cast<float>(scale)});
}

/// In the common world space. `is_swapped` says that the walked field is the caller's second.
VOXHOOD_HD inline FieldContact described(const FieldInWorld& walked, const FieldInWorld& sampled,
                                         bool is_swapped, const NearField& field, const OtherField& other,
                                         const Touch& touch, const Floats& patch_normal) {
  const Floats across = touch.point + touch.normal * touch.separation;
  const FieldContact own = described(*walked.view, field, touch, patch_normal);
  const FieldContact others = described(*sampled.view, other.field, {other.own_point(across)}, {});
  const Floats relative =
      Floats::of(walked.pose.turned(own.velocity)) - Floats::of(sampled.pose.turned(others.velocity));
  const float side = is_swapped ? -1.0F : 1.0F;
  return {walked.to_world(Doubles::of(field.anchor()) + Doubles::of(is_swapped ? across : touch.point))
              .narrowed(),
          own.separation,
          walked.pose.turned((touch.normal * side).narrowed()),
          own.feature,
          (relative * side).narrowed(),
          is_swapped ? others.instance_id : own.instance_id};
}

/// Returns the number of contacts in all threads of the team. The leader writes.
template <class Team>
VOXHOOD_HD std::uint32_t find_contacts(const FieldInWorld& first, const FieldInWorld& second, double margin,
                                       FieldContact* contacts, std::uint32_t capacity) {
  if (!is_rigid(*first.pose.transform) || !is_rigid(*second.pose.transform)) return 0;
  // The bodies' sizes play no part in the choice, so that a rebuild does not change the features.
  const bool is_swapped = second.voxel_size() < first.voxel_size();
  const FieldInWorld walked{is_swapped ? second.view : first.view,
                            {is_swapped ? second.pose.transform : first.pose.transform}};
  const FieldInWorld sampled{is_swapped ? first.view : second.view,
                             {is_swapped ? first.pose.transform : second.pose.transform}};
  const float voxels = margin_in_voxels(walked.sampler().field(), margin);
  if (walked.is_empty() || sampled.is_empty() || !(voxels >= 0)) return 0;

  ContactList list(contacts, is_leader<Team>() ? capacity : 0);
  with_meeting(walked, sampled, [&](const NearField& field, const OtherField& other) {
    const Wanted wanted{voxels + 1.2F, 0.8F, 1 + voxels};
    const PatchFinder<Team, OtherField> finder(field, other, voxels, wanted);
    finder.find(deepest_of<Team>(field, other, wanted), true,
                [&](const Touch& touch, const Floats& patch_normal) {
                  list.add(described(walked, sampled, is_swapped, field, other, touch, patch_normal));
                  return true;
                });
  });
  return list.count();
}

}  // namespace voxhood::detail::smooth
