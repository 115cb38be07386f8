// Another field as a shape, and the contacts between two fields. The one with the finer voxels is walked, and
// the other is sampled at its voxels.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/other_grid.hpp"
#include "voxhood/detail/field/contact/contacts.hpp"
#include "voxhood/placed_field.hpp"

namespace voxhood::detail::smooth {

/// A rigid transform.
struct Pose {
  const Transform& transform;

  [[nodiscard]] VOXHOOD_HD Doubles row(int number) const {
    return Doubles::from([&](int column) { return transform.rows[number][column]; });
  }
  [[nodiscard]] VOXHOOD_HD Doubles shift() const {
    return Doubles::from([&](int number) { return transform.rows[number][3]; });
  }
  [[nodiscard]] VOXHOOD_HD Doubles turned(const Doubles& vector) const {
    return Doubles::from([&](int number) { return dot(row(number), vector); });
  }
  [[nodiscard]] VOXHOOD_HD Doubles turned_back(const Doubles& vector) const {
    return row(0) * vector.x + row(1) * vector.y + row(2) * vector.z;
  }
  [[nodiscard]] VOXHOOD_HD Float3 turned(const Float3& vector) const {
    return turned(Doubles::of(vector)).narrowed();
  }
};

/// Where a field's voxels lie in the world. Positions are those of Sampler::position_of.
struct FieldInWorld {
  Sampler sampler;
  Pose pose;

  VOXHOOD_HD explicit FieldInWorld(const PlacedField& placed)
      : sampler(sampler_of(placed.field)), pose{placed.transform} {}

  [[nodiscard]] VOXHOOD_HD double voxel_size() const { return sampler.field().space.voxel_size; }
  [[nodiscard]] VOXHOOD_HD Doubles low() const {
    return Doubles::of(sampler.table().bricks().lowest_voxel());
  }
  [[nodiscard]] VOXHOOD_HD Doubles high() const {
    return Doubles::of(sampler.table().bricks().highest_voxel());
  }

  [[nodiscard]] VOXHOOD_HD Doubles to_world(const Doubles& position) const {
    const Doubles own =
        Doubles::of(sampler.field().space.origin) + (position + Doubles::all(0.5)) * voxel_size();
    return pose.turned(own) + pose.shift();
  }
  [[nodiscard]] VOXHOOD_HD Doubles from_world(const Doubles& point) const {
    return sampler.position_of(pose.turned_back(point - pose.shift()));
  }
};

/// See Ball for what the members mean. Its centre and extent are those of the overlap of the fields' bounds.
struct OtherField {
  Floats center;
  Floats half_size;
  NearField field;
  Floats origin;  ///< Where the walked field's local origin lies in this one.
  Axes axes;      ///< This field's, in the walked one.
  float scale;    ///< This field's voxels for each of the walked one's.

  [[nodiscard]] VOXHOOD_HD Floats extent() const { return half_size; }
  [[nodiscard]] VOXHOOD_HD static Floats tangent_to(const Floats& normal) {
    return Axes{}.tangent_to(normal);
  }

  [[nodiscard]] VOXHOOD_HD Floats own_point(const Floats& point) const {
    return origin + axes.into(point) * scale;
  }
  [[nodiscard]] VOXHOOD_HD Floats walked_point(const Floats& own) const {
    return axes.out_of(own - origin) * (1 / scale);
  }

  [[nodiscard]] VOXHOOD_HD Gap gap(const Floats& point, float /*limit*/ = HUGE_VALF) const {
    Gap found = field.gap(own_point(point));
    found.distance = found.is_known || found.distance < 0 ? found.distance / scale : HUGE_VALF;
    found.normal = axes.out_of(found.normal);
    return found;
  }

  /// Distances beyond the band say too little, so this only asks whether the cell meets any brick.
  [[nodiscard]] VOXHOOD_HD Bound bound_at(const Floats& middle, float side) const {
    const Floats widths{axes.x.manhattan_length(), axes.y.manhattan_length(), axes.z.manhattan_length()};
    const Floats reach = widths * (0.5F * (side - 1) * scale) + Floats::all(0.5F);
    const VoxelBox box = VoxelBox::around(field, own_point(middle), reach);
    bool meets = false;
    if (!box.is_empty()) {
      box.for_each_root([&](const BrickKey& key) {
        meets = meets || (field.table().cells_of(key) & box.cells_in(key)) != 0;
      });
    }
    return {meets ? -kLongest : kLongest, {}};
  }
};

/// The candidates that lie beyond another field's band, inside it.
struct Buried {
  static constexpr float kUnit = 1024;

  Seed deepest;

  /// In units, so that the order of the additions does not matter.
  Triple<std::int64_t> normal_sum{};
  std::int64_t count = 0;

  VOXHOOD_HD void add(const Buried& other) {
    deepest.add(other.deepest);
    normal_sum = normal_sum + other.normal_sum;
    count += other.count;
  }

  [[nodiscard]] VOXHOOD_HD Floats mean_normal() const {
    return Floats::of(normal_sum) * (1 / (kUnit * static_cast<float>(count)));
  }
};

/// The contact of a part of the walked field's surface that lies deep in the other.
template <class Team>
VOXHOOD_HD Touch way_out_of(const NearField& field, const OtherField& other, const Buried& buried) {
  const BandVoxel voxel = buried.deepest.voxel;
  const Floats point = voxel.point - field.normal_of(voxel) * field.distance_of(voxel);
  const Touch nearest = touch_of<Team>(other.field, Ball{other.own_point(point), 0}, 0);
  if (nearest.separation > 0) return {};
  // The point's nearest exit may lead through the other body. The overlap shrinks fastest along the mean
  // normal, unless the part is buried on all sides.
  const Floats mean = buried.mean_normal();
  const Floats normal = mean.length() > 0.25F ? mean.unit() : other.axes.out_of(nearest.normal) * -1;
  return {point, normal, nearest.separation / other.scale, kDeepestRole, true};
}

/// A voxel just inside a field's surface, from its first bricks that have one. False for an empty field.
VOXHOOD_HD inline bool finds_inner_voxel(const Sampler& sampler, Int3& voxel) {
  const BrickTable& table = sampler.table().bricks();
  for (std::uint32_t position = 0; position < table.slot_count(); ++position) {
    const BrickSlot slot = table.slot(position);
    for (std::uint32_t cell = 0; slot.voxel_mask() != 0 && cell < kBlockSize; cell += 21) {
      if (sampler.table().stored(table.first_indices()[position] + cell) >= 0) continue;
      voxel = BrickKey::of_order(slot.order).voxel(cell);
      return true;
    }
  }
  return false;
}

template <class Team>
VOXHOOD_HD Deepest deepest_of(const NearField& field, const OtherField& other, const Wanted& wanted) {
  Lowest lowest;
  Buried buried;
  for_each_candidate<Team>(
      field, other, box_around(field, other, wanted), wanted, [&](const Candidate& candidate) {
        if (candidate.to_shape.is_known) {
          lowest.add(field, candidate);
          return;
        }
        const float score = candidate.sum + 0.01F * (candidate.voxel.point - other.center).length();
        buried.add({{score, candidate.voxel},
                    Triple<std::int64_t>::of(field.normal_of(candidate.voxel) * Buried::kUnit),
                    1});
      });
  agree<Team>(lowest);
  agree<Team>(buried);
  const VoxelBox box = lowest.box_in(field);
  Touch deepest = touch_of(field, other, lowest);
  if (buried.count > 0) {
    Touch out = way_out_of<Team>(field, other, buried);
    // Within the band, the seeds' contact is the more accurate.
    if (out && (!deepest.is_facing || out.separation < deepest.separation - 0.25F)) {
      out.separation = smaller(out.separation, deepest.separation);
      return {out, true, box};
    }
  }
  if (Int3 voxel; !deepest && finds_inner_voxel(other.field.sampler(), voxel)) {
    // The surfaces do not meet, but the other field may lie wholly inside.
    deepest = touch_of<Team>(field, Ball{other.walked_point(other.field.point_of(voxel)), 0}, 0);
    deepest.role = kDeepestRole;
    return {deepest.separation < 0 ? deepest : Touch{}, true, box};
  }
  return {deepest, false, box};
}

/// Two fields in the local coordinates of the first. False if their bounds do not meet.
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
  use(NearField(walked.sampler, center.cube), OtherField{center.within,
                                                         Floats::of((high - low) * 0.5),
                                                         {other.sampler, there.cube},
                                                         there.within,
                                                         axes,
                                                         static_cast<float>(scale)});
}

/// Returns the number of contacts in all threads of the team. The first of them writes.
template <class Team>
VOXHOOD_HD std::uint32_t find_contacts(const PlacedField& first, const PlacedField& second, double margin,
                                       FieldContact* contacts, std::uint32_t capacity) {
  if (!is_rigid(first.transform) || !is_rigid(second.transform)) return 0;
  // Sizes play no part in the choice, so that a rebuild does not change the features.
  const bool is_swapped = second.field.space().voxel_size < first.field.space().voxel_size;
  const PlacedField& finer = is_swapped ? second : first;
  const PlacedField& coarser = is_swapped ? first : second;
  const FieldInWorld walked(finer);
  const FieldInWorld sampled(coarser);
  const float voxels = margin_in_voxels(walked.sampler.field(), margin);
  const bool is_empty =
      walked.sampler.table().bricks().slot_count() == 0 || sampled.sampler.table().bricks().slot_count() == 0;
  if (is_empty || !(voxels >= 0)) return 0;

  ContactList list(contacts, Team::rank() == 0 ? capacity : 0);
  with_meeting(walked, sampled, [&](const NearField& field, const OtherField& other) {
    const Wanted wanted{voxels + 1.2F, 0.8F, 1 + voxels};
    const PatchFinder<Team, OtherField> finder(field, other, voxels, wanted);
    finder.find(
        deepest_of<Team>(field, other, wanted), true, [&](const Touch& touch, const Floats& patch_normal) {
          const Floats across = touch.point + touch.normal * touch.separation;
          const FieldContact own = described(finer.field, field, touch, patch_normal);
          const FieldContact others = described(coarser.field, other.field, {other.own_point(across)}, {});
          const Floats relative =
              Floats::of(walked.pose.turned(own.velocity)) - Floats::of(sampled.pose.turned(others.velocity));
          const float side = is_swapped ? -1.0F : 1.0F;
          list.add(
              {walked.to_world(Doubles::of(field.anchor()) + Doubles::of(is_swapped ? across : touch.point))
                   .narrowed(),
               own.separation, walked.pose.turned((touch.normal * side).narrowed()), own.feature,
               (relative * side).narrowed(), is_swapped ? others.instance_id : own.instance_id});
          return true;
        });
  });
  return list.count();
}

}  // namespace voxhood::detail::smooth
