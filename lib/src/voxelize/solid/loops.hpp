// Sorts the welded rims into loops, and measures each.
#pragma once

#include <cstdint>

#include "voxelize/solid/rim_job.hpp"

namespace voxhood::detail {

/// Pairs each rim that arrives at a joint with one that leaves it, sharpest turns first, so that each crack
/// in a network (as T-junctions leave) becomes its own loop. In a body as many rims arrive as leave, which
/// keeps every loop closed. Where they do not, all are joined, so that no hole is cut in two. One step for
/// each end.
struct JoinRimsStep : RimJob {
  VOXHOOD_HD void operator()(std::uint32_t index) const {
    const EndNumber last = index + 1;
    if (joints.slots[end_at(last).welded_joint].last_end != last) return;
    // Pairing takes at least quadratic time.
    constexpr std::uint32_t kMaxEnds = 48;
    std::uint32_t ends = 0;
    std::uint32_t arriving = 0;
    for (EndNumber end = last; end != 0; end = earlier(end)) {
      ++ends;
      arriving += side_of(end);
    }
    if (ends > kMaxEnds || ends != 2 * arriving) {
      for (EndNumber end = last; end != 0; end = earlier(end)) {
        end_at(end).is_stop = ends % 2 != 0;
        join(last, end);
      }
      return;
    }
    for (EndNumber end = last; end != 0; end = earlier(end)) {
      while (end_at(end).partner == 0) {
        const Turn turn = find_mutual_turn(last, end);
        end_at(turn.arriving).partner = turn.leaving;
        end_at(turn.leaving).partner = turn.arriving;
        join(turn.arriving, turn.leaving);
      }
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
    join_sets(rim_number(a), rim_number(b), LoopLinkOf{rims});
  }

  /// A turn that is the sharpest for both of its ends. Taking these in any order gives the pairs that taking
  /// the sharpest of all first does.
  [[nodiscard]] VOXHOOD_HD Turn find_mutual_turn(EndNumber last, EndNumber end) const {
    EndNumber previous = 0;
    while (true) {
      const Turn turn = sharpest_turn(last, end);
      const EndNumber other = turn.arriving == end ? turn.leaving : turn.arriving;
      if (other == previous) return turn;
      previous = end;
      end = other;
    }
  }

  [[nodiscard]] VOXHOOD_HD Turn sharpest_turn(EndNumber last, EndNumber end) const {
    Turn sharpest{};
    for (EndNumber other = last; other != 0; other = earlier(other)) {
      if (side_of(other) == side_of(end) || end_at(other).partner != 0) continue;
      const EndNumber arriving = side_of(end) == 1 ? end : other;
      const EndNumber leaving = side_of(end) == 1 ? other : end;
      const Turn turn{arriving, leaving, sharpness_of(rim_of(arriving), rim_of(leaving))};
      if (sharpest.arriving == 0 || comes_first(turn, sharpest)) sharpest = turn;
    }
    return sharpest;
  }

  /// Only a crack leads from one part to another. Parts that merely touch keep their own loops, and so do
  /// walls that cross at a shared edge: a wall's rim runs straight on, which ranks just after a crack.
  [[nodiscard]] VOXHOOD_HD double sharpness_of(const Rim& arriving, const Rim& leaving) const {
    constexpr double kCrack = 0.95;
    const double cosine = turn_back(arriving, leaving, &RimEnd::welded);
    if (cosine >= kCrack) return cosine;
    if (find_part(arriving.corner / 3) != find_part(leaving.corner / 3)) return cosine - 2;
    const Normal a = triangle(arriving.corner / 3).normal();
    const Normal b = triangle(leaving.corner / 3).normal();
    const bool runs_on = cosine < -kCrack && dot(a, b) > kCrack * length_of(a) * length_of(b);
    return runs_on ? kCrack : cosine;
  }

  /// Positions break ties, since the order of the lists differs from run to run.
  [[nodiscard]] VOXHOOD_HD bool comes_first(const Turn& a, const Turn& b) const {
    if (a.sharpness != b.sharpness) return a.sharpness > b.sharpness;
    return a.arriving != b.arriving ? rim_of(a.arriving) < rim_of(b.arriving)
                                    : rim_of(a.leaving) < rim_of(b.leaving);
  }
};

/// Also joins the parts that a loop connects. One step for each rim.
struct MeasureLoopsStep : RimJob {
  VOXHOOD_HD void operator()(std::uint32_t index) const {
    const auto& [from, to] = rims[index].ends;
    const auto biased = [](std::int32_t coordinate) {
      return static_cast<std::uint64_t>(std::int64_t{coordinate} + Loop::kBias);
    };
    const std::uint64_t a[3] = {biased(from.welded.x), biased(from.welded.y), biased(from.welded.z)};
    const std::uint64_t b[3] = {biased(to.welded.x), biased(to.welded.y), biased(to.welded.z)};
    Rim& root = rims[loop_root(index)];
    join_parts(rims[index].corner / 3, root.corner / 3);
    Loop& loop = root.loop;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      atomic_add(loop.position_sums[axis], a[axis] + b[axis]);
      atomic_add(loop.shadows[axis], a[axis] * b[(axis + 1) % 3] - b[axis] * a[(axis + 1) % 3]);
    }
    atomic_add(loop.length, static_cast<std::uint64_t>(distance_between(from.welded, to.welded)));
    atomic_add(loop.rims, 1U);
    VOXHOOD_NO_UNROLL
    for (EndNumber end = 2 * index + 1; end <= 2 * index + 2; ++end) {
      if (end_at(end).partner != 0) continue;
      atomic_max(end_at(end).is_stop ? loop.stop : loop.branch, hash_of(end_at(end).position) << 32 | end);
    }
  }
};

}  // namespace voxhood::detail
