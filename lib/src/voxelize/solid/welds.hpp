// Welds the vertices on the two sides of a narrow gap. Without that, a patch with gaps all round would be
// capped by itself, and enclose nothing.
#pragma once

#include <cstdint>

#include "voxelize/solid/rim_job.hpp"

namespace voxhood::detail {

struct WeldLinkOf {
  JointSlot* joints;

  VOXHOOD_HD std::uint32_t& operator()(std::uint32_t joint) const { return joints[joint].weld_link; }
};

/// The lowest position stands for the joints that are welded together. These steps run for each end.
struct JointStep : RimJob {
  [[nodiscard]] VOXHOOD_HD Int3 position_of(std::uint32_t joint) const {
    return position(example_in(joints.slots[joint].tag));
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t root_of(std::uint32_t joint) const {
    return find_root(joint, WeldLinkOf{joints.slots});
  }

  VOXHOOD_HD void weld(std::uint32_t a, std::uint32_t b) const {
    join_sets(a, b, WeldLinkOf{joints.slots}, [&](std::uint32_t first, std::uint32_t second) {
      return position_of(first) < position_of(second);
    });
  }
};

/// Welds an end to the nearest one whose rim runs back beside its own.
struct WeldStep : JointStep {
  VOXHOOD_HD void operator()(std::uint32_t index) const {
    const EndNumber own = index + 1;
    const Int3 here = end_at(own).position;
    Nearest nearest{0, rim_of(own).tolerance(), {}};
    const std::int32_t scale_bits = rim_of(own).scale_bits();
    if (!search_around(here, scale_bits, own, nearest)) search_around(here, scale_bits - 3, own, nearest);
    if (nearest.end != 0) weld(end_at(own).joint, end_at(nearest.end).joint);
  }

 private:
  struct Nearest {
    EndNumber end;
    std::int32_t distance;
    Int3 position;
  };

  /// False, without a search, if the cells are crowded: comparing all their ends would take quadratic time.
  VOXHOOD_HD bool search_around(Int3 here, std::int32_t scale_bits, EndNumber own, Nearest& nearest) const {
    constexpr std::uint32_t kMaxEnds = 24;
    const std::int32_t extent = smaller(nearest.distance, 1 << scale_bits);
    const auto straddles = [&](std::int32_t at) {
      return (at - extent) >> (scale_bits + 1) != (at + extent) >> (scale_bits + 1) ? 1U : 0U;
    };
    const std::uint32_t axes = straddles(here.x) | straddles(here.y) << 1 | straddles(here.z) << 2;
    const auto aside = [&](std::uint32_t is_above) { return is_above != 0 ? extent : -extent; };
    CellLink lists[8];
    std::uint32_t list_count = 0;
    std::uint32_t ends = 0;
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      if ((corner & ~axes) != 0) continue;
      const Int3 within{here.x + aside(corner & 1), here.y + aside(corner & 2), here.z + aside(corner & 4)};
      const CellSlot cell = cells.find(cell_hash(within, scale_bits, 1 - side_of(own)));
      ends += cell.ends;
      if (ends > kMaxEnds) return false;
      lists[list_count++] = cell.last_end;
    }
    for (std::uint32_t list = 0; list < list_count; ++list) search(lists[list], own, nearest);
    return true;
  }

  VOXHOOD_HD void search(CellLink last, EndNumber own, Nearest& nearest) const {
    constexpr double kMinTurnBack = 0.95;
    for (CellLink link = last; link != 0; link = end_at(link / 2).earlier_in_cell[link % 2]) {
      const EndNumber other = link / 2;
      const Int3 there = end_at(other).position;
      const std::int32_t distance = distance_between(end_at(own).position, there);
      const bool is_nearer = distance < nearest.distance ||
                             (distance == nearest.distance && (nearest.end == 0 || there < nearest.position));
      if (is_nearer && side_of(other) != side_of(own) &&
          turn_back(rim_of(own), rim_of(other), &RimEnd::position) > kMinTurnBack &&
          !overshoots(own, other) && !overshoots(other, own)) {
        nearest = {other, distance, there};
      }
    }
  }

  /// Whether an end's face extends well past the place where another's meets it. There is then no gap, and a
  /// weld would enclose the space between the two overhangs.
  [[nodiscard]] VOXHOOD_HD bool overshoots(EndNumber end, EndNumber crossed) const {
    const std::uint32_t corner = rim_of(end).corner;
    const Int3 start = position(corner);
    const Int3 stop = position(next_corner(corner));
    const Int3 there = end_at(crossed).position;
    const Normal normal = triangle(corner / 3).normal();
    const double least_overhang =
        length_of(normal) * length_of(offset_between(start, stop)) * (kUnitsPerVoxel / 2.0);
    if (dot(triangle_of(start, stop, there).normal(), normal) <= least_overhang) return false;
    const double at_rim = dot(normal, offset_between(start, there));
    const double at_tip =
        dot(normal, offset_between(start, position(next_corner(next_corner(rim_of(crossed).corner)))));
    return magnitude(at_rim) <= kSnappingError * length_of(normal) || at_rim * at_tip < 0;
  }
};

/// Moves each end to its welded joint, and lists it there unless its rim collapses.
struct MoveEndsStep : JointStep {
  VOXHOOD_HD void operator()(std::uint32_t index) const {
    const EndNumber own = index + 1;
    RimEnd& end = end_at(own);
    const std::uint32_t root = root_of(end.joint);
    end.welded = position_of(root);
    end.welded_joint = root;
    if (root_of(rim_of(own).ends[1 - side_of(own)].joint) == root) return;
    end.earlier_at_joint = atomic_exchange(joints.slots[root].last_end, own);
  }
};

}  // namespace voxhood::detail
