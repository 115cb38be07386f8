// Finds the faces that repeat others, or lie back to back with them.
#pragma once

#include <cstdint>

#include "voxelize/solid/face_job.hpp"
#include "voxelize/solid/normals.hpp"

namespace voxhood::detail {

/// Below this many units, snapping alone makes edges coincide and slivers fold over.
inline constexpr std::int32_t kShortEdge = 8;

/// Whether two faces that use an edge in opposite directions lie back to back. The two sides of a bent
/// polygon may be cut along different diagonals, so at an edge with further faces a narrow wedge counts too.
VOXHOOD_HD inline bool is_fold(const FaceJob& job, std::uint32_t corner, std::uint32_t other,
                               bool has_further_faces) {
  constexpr double kNarrowWedge = 0.9;  // A cosine.
  const Normal a = job.triangle(corner / 3).normal();
  const Normal b = job.triangle(other / 3).normal();
  const double along = dot(a, b);
  if (along >= 0) return false;
  const Int3 start = job.position(corner);
  const double edge = length_of(offset_between(start, job.position(next_corner(corner))));
  if (smaller(length_of(a), length_of(b)) < kShortEdge * edge) return false;
  if (has_further_faces) return -along > kNarrowWedge * length_of(a) * length_of(b);
  const auto lies_in = [&](const Normal& plane, std::uint32_t use) {
    const Int3 tip = job.position(next_corner(next_corner(use)));
    return magnitude(dot(plane, offset_between(start, tip))) <= kSnappingError * length_of(plane);
  };
  return lies_in(a, other) || lies_in(b, corner);
}

/// Whether an edge's only two faces lie on each other, facing one way: as two cuts of one polygon do.
VOXHOOD_HD inline bool is_overlap(const FaceJob& job, const EdgeUses& uses) {
  constexpr double kAligned = 0.999;  // A cosine.
  if (uses.count != 2 || job.position(uses.first) != job.position(uses.other)) return false;
  const Normal a = job.triangle(uses.first / 3).normal();
  const Normal b = job.triangle(uses.other / 3).normal();
  return dot(a, b) > kAligned * length_of(a) * length_of(b);
}

/// Of the faces with the same corners, one stands for all. Of two layers that are cut differently, the one
/// that faces a fixed direction does. One step for each irregular face.
struct FindDoublesStep : FaceJob {
  VOXHOOD_HD void operator()(std::uint32_t index) const {
    const std::uint32_t number = irregular_faces[index];
    Face& face = faces[number];
    const FaceSlot& slot = face_slots.slots[face.slot];
    const bool has_twin = slot.has_both_sides();
    const bool is_folded = !has_twin && has_fold(number);
    constexpr Normal kOblique{{1021, 353, 127}};
    face.is_two_sided = has_twin || is_folded;
    face.is_repeat = ~slot.first_triangles[face.is_backwards ? 1 : 0] != triangle_number(number);
    face.is_spare = face.is_repeat || (has_twin && face.is_backwards) ||
                    (is_folded && dot(triangle(number).normal(), kOblique) < 0);
  }

 private:
  [[nodiscard]] VOXHOOD_HD bool has_fold(std::uint32_t face) const {
    constexpr std::uint32_t kMaxUses = 16;  // Each is compared with each.
    VOXHOOD_NO_UNROLL
    for (std::uint32_t corner = 3 * face; corner < 3 * face + 3; ++corner) {
      if (is_plain(corner)) continue;
      const std::uint32_t last = last_use(corner);
      std::uint32_t uses = 0;
      for (std::uint32_t use = last; use != 0 && uses <= kMaxUses; use = earlier_use(use)) ++uses;
      for (std::uint32_t use = uses <= kMaxUses ? last : 0; use != 0; use = earlier_use(use)) {
        // A twin has its own face to lie against.
        if (position(use - 1) != position(corner) && is_fold(*this, corner, use - 1, uses > 3) &&
            !face_slots.slots[faces[(use - 1) / 3].slot].has_both_sides()) {
          return true;
        }
      }
    }
    return false;
  }
};

}  // namespace voxhood::detail
