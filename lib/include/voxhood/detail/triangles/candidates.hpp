// Finds each pair of triangles whose boxes meet, once. Two of one level meet in a list that has both.
// Otherwise the finer one looks the coarser one up, so no thread has to visit all that a huge triangle
// covers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/triangles/index_arrays.hpp"
#include "voxhood/detail/triangles/separation.hpp"

namespace voxhood::detail::triangles {

struct CandidateRules {
  bool skips_same_instance;
  bool keeps_neighbors;
};

/// Whether no earlier two pieces of these triangles meet.
VOXHOOD_HD inline bool meet_first_at(const Pieces& a, std::uint32_t piece_of_a, const Pieces& b,
                                     std::uint32_t piece_of_b) {
  // Going backwards finds an earlier meeting soonest.
  for (std::uint32_t earlier = piece_of_a + 1; earlier-- > 0;) {
    const UnitBox box = a.box(earlier);
    if (!box.meets(b.whole.box)) continue;
    for (std::uint32_t other = earlier == piece_of_a ? piece_of_b : b.whole.pieces; other-- > 0;) {
      if (box.meets(b.box(other))) return false;
    }
  }
  return true;
}

/// For two entries of which at least one is loose, the earlier triangle first.
VOXHOOD_HD VOXHOOD_NO_INLINE inline bool are_loose_candidates(const IndexArrays& index, Entry first,
                                                              Entry second) {
  const std::uint32_t frame =
      larger(index.footprints[first.triangle()].frame, index.footprints[second.triangle()].frame);
  const Pieces a = index.pieces_of(first.triangle(), frame);
  const Pieces b = index.pieces_of(second.triangle(), frame);
  if (!a.box(first.piece()).meets(b.box(second.piece()))) return false;

  const TwoTriangles start = TwoTriangles::of(index.start(), first.triangle(), second.triangle());
  const float margin = index.header->margin;
  VOXHOOD_NO_UNROLL
  for (int axis = -1; axis < 3; ++axis) {
    const Floats direction = axis < 0 ? start.across_lengths() : Floats::of(unit_along(axis));
    const int side = start.side_along(direction, margin);
    if (side == 0) continue;
    if (!index.header->is_step) return false;
    const TwoTriangles end = TwoTriangles::of(index.end(), first.triangle(), second.triangle());
    if (end.side_along(direction, margin) == side) return false;
  }
  return meet_first_at(a, first.piece(), b, second.piece());
}

/// Calls visit(first, second) with the triangles' numbers, the lower first. There is a task for each entry,
/// and then one for each triangle.
template <class Visit>
struct CandidateStep {
  IndexArrays index;
  CandidateRules rules;
  Visit visit;

  [[nodiscard]] std::size_t most_tasks() const {
    return std::size_t{index.entry_capacity} + index.triangle_capacity;
  }

  /// The triangles that must look for coarser ones: all or none.
  [[nodiscard]] VOXHOOD_HD std::uint32_t seekers() const {
    return count_bits(index.header->levels) > 1 ? index.header->triangles : 0;
  }

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return std::size_t{index.header->entries} + seekers();
  }

  VOXHOOD_HD void operator()(std::size_t task) const {
    const std::uint32_t entries = index.header->entries;
    if (task < entries) {
      pair_within_list(index.entries + task);
    } else {
      pair_with_coarser(static_cast<std::uint32_t>(task - entries));
    }
  }

  VOXHOOD_HD void pair_with_coarser(std::uint32_t triangle) const {
    const Footprint whole = load_constant(index.footprints + triangle);
    if (whole.pieces == 0) return;
    for (std::uint32_t ranks = index.header->levels & ~1U << rank_of_level(whole.frame, whole.level);
         ranks != 0; ranks &= ranks - 1) {
      const std::uint32_t frame = lowest_bit(ranks) < kRanksPerFrame ? whole.frame : kMainFrame;
      const Footprint seen = index.pieces_of(triangle, frame).whole;
      for (std::uint32_t piece = 0; piece < seen.pieces; ++piece) {
        const UnitBox box = index.pieces_of(triangle, frame).box(piece);
        for_each_brick_in(box, lowest_bit(ranks) % kRanksPerFrame, [&, this](const BrickKey& brick) {
          const ListSlot list = index.table.find(brick, frame);
          if (list.count == 0) return;
          pair_with({triangle * kMaxPieces + piece, sides_of(box, brick) | Entry::loose_bit_of(seen)},
                    index.entries + list.first, list.count);
        });
      }
    }
  }

  /// Most entries that meet are neighbours, so this test comes first.
  [[nodiscard]] VOXHOOD_HD bool may_pair(const Topology& own, Entry other) const {
    return rules.keeps_neighbors ||
           !own.shares_vertex_with(load_constant(index.topologies + other.triangle()));
  }

  /// The remaining tests, and the visit.
  VOXHOOD_HD void finish_pair(Entry one, Entry other) const {
    const Entry first = one.name < other.name ? one : other;
    const Entry second = one.name < other.name ? other : one;
    if (are_candidates(first, second)) visit(first.triangle(), second.triangle());
  }

 private:
  VOXHOOD_HD void pair_within_list(const Entry* next) const {
    const Entry own = load_constant(next);
    for (std::uint32_t count = own.position(); count > 0; count = load_constant(next).position()) {
      next -= count;
      pair_with(own, next, count);
    }
  }

  VOXHOOD_HD void pair_with(Entry own, const Entry* others, std::uint32_t count) const {
    const Topology topology = load_constant(index.topologies + own.triangle());
    for_each_accepted(
        others, count, EntryFilter::once(own.code),
        [&, this](Entry other) { return may_pair(topology, other); },
        [&, this](Entry other) { finish_pair(own, other); });
  }

  [[nodiscard]] VOXHOOD_HD bool are_candidates(Entry first, Entry second) const {
    const std::uint32_t a = first.triangle();
    const std::uint32_t b = second.triangle();
    if (a == b || (rules.skips_same_instance && index.ids[a].instance_id == index.ids[b].instance_id)) {
      return false;
    }
    if (first.is_loose() || second.is_loose()) {
      // Lending the step's own arrays to a call would move them all to the stack.
      const IndexArrays lent = index;
      return are_loose_candidates(lent, first, second);
    }
    return load_constant(index.footprints + a).box.meets(load_constant(index.footprints + b).box);
  }
};

/// Turns a user's visit(TrianglePair) into a CandidateStep's.
template <class Visit>
struct VisitByIds {
  const TriangleId* ids;
  Visit visit;

  VOXHOOD_HD void operator()(std::uint32_t first, std::uint32_t second) const {
    visit(TrianglePair{ids[first], ids[second]});
  }
};

}  // namespace voxhood::detail::triangles
