// Closes a mesh: its rims are sorted into loops, and each loop gets a fan of triangles around its middle.
// The result is closed exactly, whatever the loops, so its winding numbers have no streaks.
#pragma once

#include <cstdint>

#include "voxelize/solid/rims.hpp"

namespace voxhood::detail {

/// A union-find in which a rim's leader never has a higher number. Any number of threads may use it at once.
struct LoopStep : RimJob {
  [[nodiscard]] VOXHOOD_HD std::uint32_t loop_of(std::uint32_t rim) const {
    while (true) {
      const std::uint32_t leader = atomic_load(rims[rim].leader);
      const std::uint32_t next = atomic_load(rims[leader].leader);
      if (next == leader) return leader;
      atomic_swap_if(rims[rim].leader, leader, next);
      rim = next;
    }
  }

  VOXHOOD_HD void join(std::uint32_t a, std::uint32_t b) const {
    while (true) {
      a = loop_of(a);
      b = loop_of(b);
      const std::uint32_t later = larger(a, b);
      if (a == b || atomic_swap_if(rims[later].leader, later, smaller(a, b)) == later) return;
    }
  }
};

/// Joins the rims that meet at a vertex; one thread for each end.
///
/// Cracks, such as those at T-junctions, meet in networks that span the mesh, and one fan for all would cut
/// through it. So two rims that turn back on each other are joined apart from the rest. As many windings
/// arrive as leave in each group, which keeps every loop closed.
struct JoinRimsStep : LoopStep {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return std::size_t{2} * rim_count(); }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto own = static_cast<std::uint32_t>(index) + 1;
    const std::uint32_t last = joints[rim_at(own).joints[side_of(own)]].last_end;
    const bool looks_for_cracks = has_few_ends(last);
    const auto partner_of = [&](std::uint32_t end) {
      return looks_for_cracks ? crack_partner(last, end) : 0;
    };
    std::uint32_t other = partner_of(own);
    if (other == 0) {
      other = last;
      while (partner_of(other) != 0) other = earlier(other);
    }
    join((own - 1) / 2, (other - 1) / 2);
  }

 private:
  [[nodiscard]] VOXHOOD_HD const Rim& rim_at(std::uint32_t end) const { return rims[(end - 1) / 2]; }
  VOXHOOD_HD static std::uint32_t side_of(std::uint32_t end) { return (end - 1) % 2; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t earlier(std::uint32_t end) const {
    return rim_at(end).earlier_ends[side_of(end)];
  }

  /// Two need no choice, and too many would take too long to compare.
  [[nodiscard]] VOXHOOD_HD bool has_few_ends(std::uint32_t end) const {
    constexpr std::uint32_t kMostEnds = 24;
    std::uint32_t count = 0;
    for (; end != 0 && count <= kMostEnds; end = earlier(end)) ++count;
    return count > 2 && count <= kMostEnds;
  }

  /// The end that turns back on this one, if neither has another such; else zero.
  [[nodiscard]] VOXHOOD_HD std::uint32_t crack_partner(std::uint32_t last, std::uint32_t end) const {
    const std::uint32_t other = only_turn_back(last, end);
    return other != 0 && only_turn_back(last, other) == end ? other : 0;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t only_turn_back(std::uint32_t last, std::uint32_t end) const {
    std::uint32_t found = 0;
    for (std::uint32_t other = last; other != 0; other = earlier(other)) {
      if (side_of(other) == side_of(end) || !turns_back(rim_at(end), rim_at(other))) continue;
      if (found != 0) return 0;
      found = other;
    }
    return found;
  }

  /// To within some 15 degrees.
  VOXHOOD_HD static bool turns_back(const Rim& a, const Rim& b) {
    const auto along = [](const Rim& rim, std::int32_t Int3::* axis) {
      return std::int64_t{rim.ends[1].*axis - rim.ends[0].*axis};
    };
    const auto dot = [&](auto u) { return along(a, u) * along(b, u); };
    const auto cross = [&](auto u, auto v) {
      return magnitude(along(a, u) * along(b, v) - along(a, v) * along(b, u));
    };
    const std::int64_t aside =
        larger(cross(&Int3::x, &Int3::y), larger(cross(&Int3::y, &Int3::z), cross(&Int3::z, &Int3::x)));
    const std::int64_t ahead = dot(&Int3::x) + dot(&Int3::y) + dot(&Int3::z);
    return a.windings == b.windings && aside < -ahead / 4;
  }
};

/// Makes coordinates positive, so that their mean rounds alike everywhere.
inline constexpr std::int32_t kLoopSumBias = kCoordinateLimit * kUnitsPerVoxel;

struct SumLoopsStep : LoopStep {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return rim_count(); }

  VOXHOOD_HD void operator()(std::size_t index) const {
    Rim& loop = rims[loop_of(static_cast<std::uint32_t>(index))];
    const auto biased = [](std::int32_t coordinate) {
      return static_cast<std::uint64_t>(std::int64_t{coordinate} + kLoopSumBias);
    };
    const auto& [from, to] = rims[index].ends;
    atomic_add(loop.loop_sums[0], biased(from.x) + biased(to.x));
    atomic_add(loop.loop_sums[1], biased(from.y) + biased(to.y));
    atomic_add(loop.loop_sums[2], biased(from.z) + biased(to.z));
    atomic_add(loop.loop_ends, 2U);
  }
};

struct AddCapsStep : LoopStep {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return rim_count(); }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Rim& rim = rims[index];
    const Rim& loop = rims[loop_of(static_cast<std::uint32_t>(index))];
    const auto middle = [&](int axis) {
      return static_cast<std::int32_t>(loop.loop_sums[axis] / loop.loop_ends) - kLoopSumBias;
    };
    const Int3& from = rim.ends[0];
    const Int3& to = rim.ends[1];
    const Sweep cap(
        Triangle{{{to.x, to.y, to.z}, {from.x, from.y, from.z}, {middle(0), middle(1), middle(2)}}});
    const WorkTotal start = build.reserve_work(cap.column_count(), 1);
    build.store(start.sweeps(), cap, start.columns(),
                {build.triangles.count() + rim.first_user, rim.windings});
  }
};

}  // namespace voxhood::detail
