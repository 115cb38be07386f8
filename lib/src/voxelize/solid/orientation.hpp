// Turns faces so that neighbours agree. A patch is connected through edges with two uses, and takes the
// orientation that most of its area has. Each face has two sides, numbered from twice its own number; the
// sides that belong together are joined. A one-sided patch, such as a Moebius strip, stays as it is.
#pragma once

#include <cstdint>

#include "exec/add_together.hpp"
#include "voxelize/solid/doubles.hpp"

namespace voxhood::detail {

/// Most meshes have no neighbours that disagree, and skip the other steps. One step for each corner of an
/// irregular face.
struct FindTwistsStep : FaceJob {
  VOXHOOD_HD void operator()(std::uint32_t corner) const {
    const EdgeUses uses = uses_of_edge(corner);
    if (uses.count == 2 && uses.balance != 0) atomic_or(counters().has_twists, 1U);
  }
};

struct SideLinkOf {
  Sides* sides;

  VOXHOOD_HD std::uint32_t& operator()(std::uint32_t side) const { return sides[side / 2].links[side % 2]; }
};

/// One step for each corner.
struct JoinSidesStep : FaceJob {
  VOXHOOD_HD void operator()(std::uint32_t corner) const {
    const EdgeUses uses = uses_of_edge(corner);
    if (uses.count != 2 || is_overlap(*this, uses)) return;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t side = 0; side < 2; ++side) {
      join_sets(uses.first / 3 * 2 + side, uses.other / 3 * 2 + (uses.balance == 0 ? side : 1 - side),
                SideLinkOf{sides});
    }
  }
};

/// A hash breaks a tie, so that the order of the triangles does not. One step for each face.
struct VoteStep : FaceJob {
  VOXHOOD_HD void operator()(std::uint32_t face) const {
    if (!faces[face].takes_part || faces[face].is_spare) return;
    const std::uint32_t root = find_root(2 * face, SideLinkOf{sides});
    const std::uint64_t area = faces[face].is_two_sided ? 0 : twice_area_of(triangle(face));
    const std::uint64_t hash = sidedness_of(triangle(face).openness());
    add_together(sides[root / 2].area_vote, root % 2 == 0 ? area : 0 - area);
    add_together(sides[root / 2].hash_vote, root % 2 == 0 ? hash : 0 - hash);
  }
};

/// One step for each face.
struct TurnStep : FaceJob {
  VOXHOOD_HD void operator()(std::uint32_t face) const {
    const std::uint32_t root = find_root(2 * face, SideLinkOf{sides});
    if (root == find_root(2 * face + 1, SideLinkOf{sides})) return;
    const Sides& patch = sides[root / 2];
    const auto vote = static_cast<std::int64_t>(patch.area_vote != 0 ? patch.area_vote : patch.hash_vote);
    faces[face].is_turned = (root % 2 != 0) != (vote < 0);
  }
};

}  // namespace voxhood::detail
