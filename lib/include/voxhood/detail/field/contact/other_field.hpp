// Another field as a shape, and its deepest contact with the field that is walked.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/deepest.hpp"
#include "voxhood/detail/field/contact/nearby_blocks.hpp"

namespace voxhood::detail::smooth {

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

  /// Half the size of the box, in this field, that holds the voxel centres of one of the walked field's
  /// cells.
  [[nodiscard]] VOXHOOD_HD Floats reach_of(float side) const {
    const Floats widths{axes.x.manhattan_length(), axes.y.manhattan_length(), axes.z.manhattan_length()};
    return widths * (0.5F * (side - 1) * scale);
  }

  [[nodiscard]] VOXHOOD_HD Gap walked_gap(Gap own) const {
    own.distance = own.is_known || own.distance < 0 ? own.distance / scale : HUGE_VALF;
    own.normal = axes.out_of(own.normal);
    return own;
  }

  [[nodiscard]] VOXHOOD_HD Gap gap(const Floats& point) const {
    return walked_gap(field.gap(own_point(point)));
  }
};

/// Distances beyond the band say too little, so this only asks whether the cell meets any brick.
VOXHOOD_HD inline Bound bound_of(const OtherField& other, const Floats& middle, float side) {
  const VoxelBox box =
      VoxelBox::around(other.field, other.own_point(middle), other.reach_of(side) + Floats::all(0.5F));
  bool meets = false;
  if (!box.is_empty()) {
    box.for_each_root([&](const BrickKey& key) {
      meets = meets || (other.field.table().cells_of(key) & box.cells_in(key)) != 0;
    });
  }
  return {meets ? -HUGE_VALF : HUGE_VALF, {}};
}

template <class Team, class LimitOf, class Visit>
VOXHOOD_HD void for_each_gap(const OtherField& other, BlockCells block, LimitOf /*limit_of*/, Visit visit) {
  const Floats middle = other.own_point(block.first_point + Floats::all(1.5F));
  const Floats reach = other.reach_of(4) + Floats::all(0.25F);
  const NearbyBlocks<Team> nearby(other.field, middle - reach, middle + reach);
  while (block.cells != 0) {
    const std::uint32_t cell = take_cell<Team>(block.cells);
    const BandVoxel voxel = block.voxel(cell % kNoCell);
    const Gap own = nearby.gap(other.own_point(voxel.point));
    if (cell != kNoCell) visit(voxel, other.walked_gap(own));
  }
}

/// The part of the walked field's surface that lies inside the other.
struct Buried {
  static constexpr float kUnit = 1024;

  Seed deepest;  ///< Of the candidates that lie beyond the other's band.

  /// In units, so that the order of the additions does not matter.
  Triple<std::int64_t> normal_sum{};
  std::int64_t weight = 0;

  VOXHOOD_HD void add(const Buried& other) {
    deepest.add(other.deepest);
    normal_sum = normal_sum + other.normal_sum;
    weight += other.weight;
  }

  VOXHOOD_HD void add(const NearField& field, const Floats& middle, const Candidate& candidate) {
    if (!candidate.to_shape.is_known) {
      deepest.add({candidate.sum + 0.01F * (candidate.voxel.point - middle).length(), candidate.voxel});
    }
    // Faces that coincide have no weight.
    const float distance = field.distance_of(candidate.voxel);
    const float depth = smaller(distance, 0.0F) - candidate.to_shape.distance;
    if (depth < 0.05F || std::fabs(distance) > 0.75F) return;
    const float share = kUnit * smaller(depth, 1.0F);
    normal_sum = normal_sum + Triple<std::int64_t>::of(field.normal_of(candidate.voxel) * share);
    weight += static_cast<std::int64_t>(share);
  }

  /// Along which the overlap shrinks fastest; zero if the part is buried on all sides.
  [[nodiscard]] VOXHOOD_HD Floats way_out() const {
    const Floats sum = Floats::of(normal_sum);
    return sum.length() > 0.25F * static_cast<float>(weight) ? sum.unit() : Floats{};
  }
};

/// The contact of a part of the walked field's surface that lies deep in the other.
template <class Team>
VOXHOOD_HD Touch way_out_of(const NearField& field, const OtherField& other, const Buried& buried) {
  const BandVoxel voxel = buried.deepest.voxel;
  const Floats point = voxel.point - field.normal_of(voxel) * field.distance_of(voxel);
  const Touch nearest = touch_of<Team>(other.field, Ball{other.own_point(point), 0}, 0);
  if (nearest.separation > 0) return {};
  // The point's nearest exit may lead through the other body.
  const Floats mean = buried.way_out();
  const Floats normal = mean.length() > 0 ? mean : other.axes.out_of(nearest.normal) * -1;
  return {point, normal, nearest.separation / other.scale, kDeepestRole, true};
}

/// A voxel just inside a field's surface, from its first bricks that have one. False for an empty field.
VOXHOOD_HD inline bool finds_inner_voxel(const BlockTable& blocks, Int3& voxel) {
  const BrickTable& table = blocks.bricks();
  for (std::uint32_t position = 0; position < table.slot_count(); ++position) {
    const BrickSlot slot = table.slot(position);
    for (std::uint32_t cell = 0; slot.voxel_mask() != 0 && cell < kBlockSize; cell += 21) {
      if (blocks.stored(table.first_indices()[position] + cell) >= 0) continue;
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
  for_each_candidate<Team>(field, other, box_around(field, other, wanted), wanted,
                           [&](const Candidate& candidate) {
                             if (candidate.to_shape.is_known) lowest.add(field, candidate);
                             buried.add(field, other.center, candidate);
                           });
  agree<Team>(lowest);
  agree<Team>(buried);
  const VoxelBox box = lowest.box_in(field);
  Touch deepest = touch_of(field, other, lowest);
  if (buried.deepest) {
    Touch out = way_out_of<Team>(field, other, buried);
    // Within the band, the seeds' contact is the more accurate.
    if (out && (!deepest.is_facing || out.separation < deepest.separation - 0.25F)) {
      out.separation = smaller(out.separation, deepest.separation);
      return {out, true, box};
    }
  }
  if (!deepest.is_facing && deepest.separation < 0 && dot(deepest.normal, buried.way_out()) < 0) {
    // Bodies that nearly coincide would be pushed together.
    deepest.normal = buried.way_out();
    return {deepest, true, box};
  }
  if (Int3 voxel; !deepest && finds_inner_voxel(other.field.blocks(), voxel)) {
    // The surfaces do not meet, but the other field may lie wholly inside.
    deepest = touch_of<Team>(field, Ball{other.walked_point(other.field.point_of(voxel)), 0}, 0);
    deepest.role = kDeepestRole;
    return {deepest.separation < 0 ? deepest : Touch{}, true, box};
  }
  return {deepest, false, box};
}

}  // namespace voxhood::detail::smooth
