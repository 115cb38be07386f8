// Sorts the welded rims into loops, and measures each.
#pragma once

#include <cstdint>

#include "voxelize/solid/rim_job.hpp"
#include "voxelize/solid/union_find.hpp"

namespace voxhood::detail {

struct LoopLinkOf {
  Rim* rims;

  VOXHOOD_HD std::uint32_t& operator()(std::uint32_t rim) const { return rims[rim].loop_link; }
};

/// Pairs each rim that arrives at a joint with one that leaves it, sharpest turns first, so that each crack
/// in a network (as T-junctions leave) becomes its own loop. Rims without a partner are all joined. In each
/// group as many windings arrive as leave, which keeps every loop closed.
struct JoinRimsStep : EndStep {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const EndNumber last = end_number(index);
    if (joints.slots[end_at(last).welded_joint].last_end != last) return;
    // Pairing takes cubic time.
    constexpr std::uint32_t kMaxEnds = 96;
    std::uint32_t ends = 0;
    for (EndNumber end = last; end != 0; end = earlier(end)) ++ends;
    for (std::uint32_t pairs = ends <= kMaxEnds ? ends / 2 : 0; pairs > 0; --pairs) {
      const Turn turn = sharpest_turn(last);
      if (turn.arriving == 0) break;
      end_at(turn.arriving).partner = turn.leaving;
      end_at(turn.leaving).partner = turn.arriving;
      join(turn.arriving, turn.leaving);
    }
    EndNumber single = 0;
    for (EndNumber end = last; end != 0; end = earlier(end)) {
      if (end_at(end).partner != 0) continue;
      if (single != 0) join(single, end);
      single = end;
    }
  }

 private:
  struct Turn {
    EndNumber arriving;
    EndNumber leaving;
    double sharpness;
  };

  [[nodiscard]] VOXHOOD_HD EndNumber earlier(EndNumber end) const { return end_at(end).earlier_at_joint; }

  VOXHOOD_HD void join(EndNumber a, EndNumber b) const {
    join_sets(rim_number(a), rim_number(b), LoopLinkOf{rims},
              [](std::uint32_t first, std::uint32_t second) { return first < second; });
  }

  [[nodiscard]] VOXHOOD_HD Turn sharpest_turn(EndNumber last) const {
    Turn sharpest{};
    for (EndNumber arriving = last; arriving != 0; arriving = earlier(arriving)) {
      if (side_of(arriving) == 0 || end_at(arriving).partner != 0) continue;
      for (EndNumber leaving = last; leaving != 0; leaving = earlier(leaving)) {
        if (side_of(leaving) == 1 || end_at(leaving).partner != 0 ||
            rim_of(arriving).windings != rim_of(leaving).windings) {
          continue;
        }
        const Turn turn{arriving, leaving, turn_back(rim_of(arriving), rim_of(leaving), &RimEnd::welded)};
        if (sharpest.arriving == 0 || comes_first(turn, sharpest)) sharpest = turn;
      }
    }
    return sharpest;
  }

  /// Positions break ties, since the order of the lists differs from run to run.
  [[nodiscard]] VOXHOOD_HD bool comes_first(const Turn& a, const Turn& b) const {
    if (a.sharpness != b.sharpness) return a.sharpness > b.sharpness;
    return a.arriving != b.arriving ? rim_of(a.arriving) < rim_of(b.arriving)
                                    : rim_of(a.leaving) < rim_of(b.leaving);
  }
};

/// A step for each rim.
struct RimStep : RimJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return rim_count(); }
  [[nodiscard]] VOXHOOD_HD Loop& loop_of(std::size_t rim) const {
    return rims[find_root(static_cast<std::uint32_t>(rim), LoopLinkOf{rims})].loop;
  }
};

struct MeasureLoopsStep : RimStep {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto& [from, to] = rims[index].ends;
    const auto biased = [](std::int32_t coordinate) {
      return static_cast<std::uint64_t>(std::int64_t{coordinate} + Loop::kBias);
    };
    const std::uint64_t a[3] = {biased(from.welded.x), biased(from.welded.y), biased(from.welded.z)};
    const std::uint64_t b[3] = {biased(to.welded.x), biased(to.welded.y), biased(to.welded.z)};
    Loop& loop = loop_of(index);
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      atomic_add(loop.position_sums[axis], a[axis] + b[axis]);
      atomic_add(loop.shadows[axis], a[axis] * b[(axis + 1) % 3] - b[axis] * a[(axis + 1) % 3]);
    }
    atomic_add(loop.length, static_cast<std::uint64_t>(Rim::distance(from.welded, to.welded)));
    atomic_add(loop.rims, 1U);
    if (from.partner == 0 || to.partner == 0) atomic_or(loop.has_branches, 1U);
  }
};

}  // namespace voxhood::detail
