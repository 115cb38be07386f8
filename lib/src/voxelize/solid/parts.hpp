// Decides how each part counts. A body is closed, or has small holes; with its caps, it counts in the winding
// numbers. Any other part is a sheet, which only seals space off; see flood.hpp.
#pragma once

#include <cstdint>

#include "exec/add_together.hpp"
#include "voxelize/solid/caps.hpp"

namespace voxhood::detail {

/// A part's caps may take this many times the columns of its faces, and some more. The fan of a long, thin
/// part would take quadratic time.
inline constexpr std::uint64_t kCapColumnsPerColumn = 16;
inline constexpr std::int64_t kSpareCapColumns = 1 << 20;

inline constexpr int kVolumeShift = 14;

/// A triangle's share of six times the volume of a closed surface, shifted: its exact value could take 83
/// bits.
VOXHOOD_HD inline std::uint64_t volume_under(const Triangle& triangle) {
  const std::int64_t shadow = triangle.shadow_area(0, 1);
  const std::int64_t height =
      std::int64_t{triangle.corner[0][2]} + triangle.corner[1][2] + triangle.corner[2][2];
  const std::int64_t rest =
      ((shadow & ((1 << kVolumeShift) - 1)) * height + (1 << (kVolumeShift - 1))) >> kVolumeShift;
  return static_cast<std::uint64_t>(shadow >> kVolumeShift) * static_cast<std::uint64_t>(height) +
         static_cast<std::uint64_t>(rest);
}

struct Role {
  bool is_balanced;  ///< Closed as it was given, and so counted as given.
  bool is_body;
  bool is_inside_out;
  bool has_caps;
  bool is_sound = false;  ///< Balanced, and two-sided only at stray folds.

  VOXHOOD_HD static Role of(const Part& part) {
    // A part that is folded flat has no volume, but snapping gives it one of either sign.
    const bool is_negative =
        static_cast<double>(static_cast<std::int64_t>(part.volume)) * (1 << kVolumeShift) <
        -3 * kSnappingError * static_cast<double>(part.area);
    const auto signed_shadow = [&](int axis) { return static_cast<std::int64_t>(part.shadows[axis]); };
    const double shadow = length_of({{signed_shadow(0), signed_shadow(1), signed_shadow(2)}});
    const bool is_flat = shadow > 0.9999 * static_cast<double>(part.area);
    const bool has_caps = !is_flat && static_cast<std::int64_t>(part.spare_columns) >= -kSpareCapColumns;
    if ((part.faults & kUnbalanced) == 0) {
      // What is two-sided nearly everywhere has no inside to be turned out.
      const bool has_inside = part.area - part.two_sided_area > part.area / 64;
      const bool is_sound = part.two_sided_area <= part.area / 4096;
      return {true, true, is_negative && has_inside, has_caps && !is_sound, is_sound};
    }
    const bool is_oriented = part.two_sided_area / 2 + part.turned_area <= part.area / 3;
    // A cavity has to be a body to count at all, so its holes may be larger.
    const bool is_nearly_closed = part.cap_area <= part.area / (is_negative ? 4 : 16);
    const bool is_body = has_caps && (part.faults & kBranches) == 0 && is_oriented && is_nearly_closed;
    return {false, is_body, is_body && is_negative, has_caps};
  }

  /// A cavity seals nothing, or the flood could not tell what lies in it from what lies around it.
  [[nodiscard]] VOXHOOD_HD Wall wall(bool counts) const {
    if (is_inside_out) return Wall::none;
    return counts ? Wall::of_body : Wall::of_sheet;
  }
};

/// Also notes each face's part, which no later step changes. One step for each face.
struct GatherFaultsStep : FaceJob {
  VOXHOOD_HD void operator()(std::uint32_t number) const {
    Face& face = faces[number];
    face.part_root = find_part(number);
    if (face.faults != 0) atomic_or(part_of(number).faults, face.faults);
  }
};

/// Most faces belong to one part, at whose sums the atomics queue. So a step takes several faces, and adds
/// them up first.
struct MeasureFacesStep : FaceJob {
  std::uint32_t face_count;

  [[nodiscard]] VOXHOOD_HD std::uint32_t steps() const {
    constexpr std::uint32_t kMaxSteps = 1 << 16;
    return smaller(divide_up(face_count, 2U), kMaxSteps);
  }

  VOXHOOD_HD void operator()(std::uint32_t first) const {
    Part sums{};
    Part* part = nullptr;
    for (std::uint32_t number = first; number < face_count; number += steps()) {
      if (!faces[number].takes_part) continue;
      if (part != nullptr && part != &part_of(number)) hand_over(sums, *part);
      part = &part_of(number);
      add_face(number, /*is_as_given=*/(part->faults & kUnbalanced) == 0, sums);
    }
    if (part != nullptr) hand_over(sums, *part);
  }

 private:
  VOXHOOD_HD void add_face(std::uint32_t number, bool is_as_given, Part& sums) const {
    const Face& face = faces[number];
    sums.spare_columns += kCapColumnsPerColumn * build.footprints[number].column_count();
    if (face.is_spare && !is_as_given) return;
    const auto with_sign = [&](std::uint64_t amount) {
      return face.is_turned && !is_as_given ? 0 - amount : amount;
    };
    const std::uint64_t area = twice_area_of(triangle(number));
    sums.area += area;
    sums.two_sided_area += face.is_two_sided ? area : 0;
    sums.turned_area += face.is_turned && !face.is_two_sided ? area : 0;
    sums.volume += with_sign(volume_under(triangle(number)));
    const Normal normal = triangle(number).normal();
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      sums.shadows[axis] += with_sign(static_cast<std::uint64_t>(normal.along[axis]));
    }
  }

  VOXHOOD_HD static void hand_over(Part& sums, Part& part) {
    add_together(part.area, sums.area);
    add_together(part.two_sided_area, sums.two_sided_area);
    add_together(part.turned_area, sums.turned_area);
    add_together(part.volume, sums.volume);
    add_together(part.spare_columns, sums.spare_columns);
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) add_together(part.shadows[axis], sums.shadows[axis]);
    sums = {};
  }
};

/// One step for each cap that a rim can have.
struct MeasureCapsStep : CapStep {
  VOXHOOD_HD void operator()(std::uint32_t number) const {
    Triangle cap{};
    if (!find_cap(number, cap)) return;
    Part& part = part_of(rims[number / kCapsPerEdge].corner / 3);
    atomic_add(part.cap_area, twice_area_of(cap));
    atomic_add(part.spare_columns, 0 - Footprint(cap).column_count());
    if ((part.faults & kUnbalanced) != 0) atomic_add(part.volume, volume_under(cap));
  }
};

/// One step for each face.
struct AssignRolesStep : FaceJob {
  VOXHOOD_HD void operator()(std::uint32_t number) const {
    const Face& face = faces[number];
    if (!face.takes_part) return;
    const Role role = Role::of(part_of(number));
    FootprintOrigin& origin = build.origins[number];
    // A body that counted twice would fill its cavities.
    const bool is_dropped = face.is_repeat && (part_of(number).faults & kNeedsRepeats) == 0;
    if (is_dropped) origin.winding = 0;
    if (!role.is_balanced) {
      origin.winding = face.is_turned ? -1 : 1;
      if (!role.is_body || face.is_spare) origin.winding = 0;
    }
    origin.wall = role.wall(role.is_balanced ? role.is_sound || !face.is_two_sided : role.is_body);
    counters().add(origin.wall);
    if (role.is_sound ? is_dropped : face.is_spare) atomic_add(counters().doubled_triangles, 1U);
    if (role.is_sound) return;
    origin.has_rim = (face.faults & ~kNeedsRepeats) != 0 || face.is_two_sided;
    const Part& part = part_of(number);
    const std::uint64_t one_side = part.area - (role.is_balanced ? part.two_sided_area / 2 : 0);
    origin.is_nearly_flat = role.has_caps && part.cap_area > one_side - one_side / 4;
    if (face.is_turned && !face.is_two_sided) atomic_add(counters().turned_triangles, 1U);
    if (origin.wall == Wall::of_sheet && !face.is_spare) atomic_add(counters().sealing_triangles, 1U);
  }
};

/// One step for each cap that a rim can have.
struct AddCapsStep : CapStep {
  VOXHOOD_HD void operator()(std::uint32_t number) const {
    const std::uint32_t corner = rims[number / kCapsPerEdge].corner;
    const Role role = Role::of(part_of(corner / 3));
    Triangle cap{};
    if (!role.has_caps || !find_cap(number, cap) || atomic_add(counters().caps, 1U) >= cap_limit) return;
    const bool counts = role.is_body && !role.is_balanced;
    const Footprint footprint(cap);
    const WorkTotal start = build.reserve_work(footprint.column_count(), 1);
    build.store(start.footprints(), footprint, start.columns(),
                {build.triangles.count() + kCapsPerEdge * edge_number(corner) + number % kCapsPerEdge,
                 static_cast<std::int8_t>(counts ? 1 : 0), role.wall(counts), !counts});
    counters().add(role.wall(counts));
  }
};

}  // namespace voxhood::detail
