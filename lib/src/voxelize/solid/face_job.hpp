// A mesh's faces and edges, as the steps of its repair share them; repair.cpp has their order. A face is the
// footprint of a triangle, and its corners are numbered from three times its number. A corner also stands for
// the face's use of the edge that starts there.
//
// An edge is plain if two faces use it, in opposite directions, and meet at less than a right angle. A face
// with three plain edges is regular: it has no double, no fold and no rim. Most steps visit only the other
// faces.
#pragma once

#include <cstdint>

#include "exec/union_find.hpp"
#include "raster/build_job.hpp"
#include "voxelize/solid/tag_table.hpp"

namespace voxhood::detail {

VOXHOOD_HD constexpr std::uint32_t next_corner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/// The faces with the same three corners. The example is a face.
struct FaceSlot {
  std::uint64_t tag;
  std::uint32_t first_triangles[2];  ///< For each way round that they run. Inverted, for a maximum.

  [[nodiscard]] VOXHOOD_HD bool has_both_sides() const {
    return first_triangles[0] != 0 && first_triangles[1] != 0;
  }
};

/// An edge, or a quad that suspects.hpp has met. The example is a corner.
struct EdgeSlot {
  std::uint64_t tag;
};

/// Sums over a part: a set of faces that edges or welds connect. Integers make them the same in any order.
struct Part {
  // Twice the areas, in units.
  std::uint64_t area;
  std::uint64_t two_sided_area;
  std::uint64_t turned_area;
  std::uint64_t cap_area;
  std::uint64_t shadows[3];  ///< Signed.

  std::uint64_t volume;         ///< Signed; see volume_under.
  std::uint64_t spare_columns;  ///< Signed: what its caps may cost the rasteriser, less what they do.
  std::uint32_t faults;         ///< The bits below.
};

inline constexpr std::uint32_t kUnbalanced = 1;  ///< As given, an edge is used more often one way.
inline constexpr std::uint32_t kBranches = 2;    ///< So it is after the repair, and the edge is no boundary.
/// Without the repeats, an edge would be unbalanced: as where two closed bodies share a face.
inline constexpr std::uint32_t kNeedsRepeats = 4;

/// Starts zeroed. In the lists of an edge's uses, a use is 1 + a corner, and zero ends the list.
struct alignas(64) Face {
  std::uint32_t slot;
  std::uint32_t examples[3];  ///< The corner that stands for each edge. It is the first in the edge's list.
  std::uint32_t earlier_uses[3];
  std::uint32_t last_uses[3];  ///< In an example; zero if it is the edge's only use.
  std::uint32_t part_root;
  std::uint32_t faults;
  bool is_plain_pair[3];  ///< In an example: whether the edge was plain at its second use.
  bool takes_part;        ///< It encloses, and has three different corners.
  bool is_irregular;
  bool is_two_sided;  ///< Another face lies back to back with it.
  bool is_repeat;     ///< An earlier face has the same corners, in the same order.
  bool is_spare;      ///< Another face stands for it.
  bool is_turned;
  bool is_backwards;  ///< Which way round it runs, in an order that only its corners' positions decide.
};

/// What orientation.hpp keeps for each face. Starts zeroed.
struct alignas(8) Sides {
  std::uint32_t links[2];

  // In the root of a patch: sums over the faces that run as the root does, less those over the rest.
  std::uint64_t area_vote;
  std::uint64_t hash_vote;
};

/// The uses of an edge by the faces that are not spare, as they run once they are turned.
struct EdgeUses {
  std::uint32_t count = 0;
  std::int32_t balance = 0;
  std::int32_t given_balance = 0;    ///< Of all uses, as given.
  std::int32_t repeats_balance = 0;  ///< Of the repeats, as given.
  std::uint32_t first = 0;           ///< The corner of the triangle with the lowest number.
  std::uint32_t other = 0;           ///< If there are two.
};

struct PartLinkOf {
  std::uint32_t* links;

  VOXHOOD_HD std::uint32_t& operator()(std::uint32_t face) const { return links[face]; }
};

struct FaceJob {
  BuildJob build;
  TagTable<FaceSlot> face_slots;
  TagTable<EdgeSlot> edges;
  Face* faces;
  std::uint32_t* irregular_faces;
  Sides* sides;
  std::uint32_t* part_links;  ///< Starts zeroed.
  Part* parts;                ///< For each face that is the root of a part.

  [[nodiscard]] VOXHOOD_HD RepairCounters& counters() const { return build.counters->repair; }
  [[nodiscard]] VOXHOOD_HD const Triangle& triangle(std::uint32_t face) const {
    return build.footprints[face].triangle();
  }
  [[nodiscard]] VOXHOOD_HD Int3 position(std::uint32_t corner) const {
    return triangle(corner / 3).position(corner % 3);
  }
  [[nodiscard]] VOXHOOD_HD std::uint32_t triangle_number(std::uint32_t face) const {
    return build.origins[face].number;
  }

  /// Whether a use runs from the edge's lower end to its higher, as given.
  [[nodiscard]] VOXHOOD_HD bool rises(std::uint32_t corner) const {
    return position(corner) < position(next_corner(corner));
  }

  [[nodiscard]] VOXHOOD_HD bool runs_between(std::uint32_t corner, Int3 a, Int3 b) const {
    const Int3 start = position(corner);
    const Int3 end = position(next_corner(corner));
    return (start == a && end == b) || (start == b && end == a);
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t example_of(std::uint32_t corner) const {
    return faces[corner / 3].examples[corner % 3];
  }

  /// Where the list of a corner's edge starts.
  [[nodiscard]] VOXHOOD_HD std::uint32_t last_use(std::uint32_t corner) const {
    const std::uint32_t example = example_of(corner);
    const std::uint32_t last = faces[example / 3].last_uses[example % 3];
    return last != 0 ? last : example + 1;
  }

  [[nodiscard]] VOXHOOD_HD bool is_plain(std::uint32_t corner) const {
    const std::uint32_t example = example_of(corner);
    return faces[example / 3].is_plain_pair[example % 3] && earlier_use(last_use(corner)) == example + 1;
  }

  /// The use that was listed before another. Both count from 1.
  [[nodiscard]] VOXHOOD_HD std::uint32_t earlier_use(std::uint32_t use) const {
    return faces[(use - 1) / 3].earlier_uses[(use - 1) % 3];
  }

  /// One corner answers for each edge, and the others get no uses. It is an irregular face's, if there is
  /// one.
  [[nodiscard]] VOXHOOD_HD EdgeUses uses_of_edge(std::uint32_t corner) const {
    EdgeUses uses;
    if (!faces[corner / 3].takes_part) return uses;
    const std::uint32_t last = last_use(corner);
    if (corner != (faces[(last - 1) / 3].is_irregular ? last - 1 : example_of(corner))) return uses;
    for (std::uint32_t use = last; use != 0; use = earlier_use(use)) {
      const std::uint32_t face = (use - 1) / 3;
      uses.given_balance += rises(use - 1) ? 1 : -1;
      if (faces[face].is_repeat) uses.repeats_balance += rises(use - 1) ? 1 : -1;
      if (faces[face].is_spare) continue;
      uses.balance += rises(use - 1) != faces[face].is_turned ? 1 : -1;
      const bool is_first = uses.count++ == 0 || triangle_number(face) < triangle_number(uses.first / 3);
      uses.other = is_first ? uses.first : use - 1;
      if (is_first) uses.first = use - 1;
    }
    return uses;
  }

  /// Not in a step that joins parts.
  [[nodiscard]] VOXHOOD_HD std::uint32_t find_part(std::uint32_t face) const {
    return find_settled_root(face, PartLinkOf{part_links});
  }

  /// Only from GatherFaultsStep on.
  [[nodiscard]] VOXHOOD_HD Part& part_of(std::uint32_t face) const { return parts[faces[face].part_root]; }

  VOXHOOD_HD void join_parts(std::uint32_t a, std::uint32_t b) const {
    join_sets(a, b, PartLinkOf{part_links});
  }
};

/// Runs a step for each corner of the irregular faces.
template <class Step>
struct AtIrregularCorners {
  Step step;

  VOXHOOD_HD void operator()(std::uint32_t index) const {
    step(3 * step.irregular_faces[index / 3] + index % 3);
  }
};

}  // namespace voxhood::detail
