// Welds the vertices on the two sides of a narrow gap. Without that, a patch with gaps all round would be
// capped by itself, and enclose nothing.
#pragma once

#include <cstdint>

#include "voxelize/solid/rim_job.hpp"
#include "voxelize/solid/union_find.hpp"

namespace voxhood::detail {

struct WeldLinkOf {
  JointSlot* joints;

  VOXHOOD_HD std::uint32_t& operator()(std::uint32_t joint) const { return joints[joint].weld_link; }
};

/// The lowest position stands for the joints that are welded together.
struct JointStep : EndStep {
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
  VOXHOOD_HD void operator()(std::size_t index) const {
    const EndNumber own = end_number(index);
    const Int3 here = end_at(own).position;
    const std::int32_t scale_bits = rim_of(own).scale_bits();
    const auto aside = [&](std::uint32_t is_above) {
      return is_above != 0 ? 1 << scale_bits : -(1 << scale_bits);
    };
    Nearest nearest{0, rim_of(own).tolerance(), {}};
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      const Int3 within{here.x + aside(corner & 1), here.y + aside(corner & 2), here.z + aside(corner & 4)};
      search(cells.find(cell_hash(within, scale_bits)), own, nearest);
    }
    if (nearest.end != 0) weld(end_at(own).joint, end_at(nearest.end).joint);
  }

 private:
  struct Nearest {
    EndNumber end;
    std::int32_t distance;
    Int3 position;
  };

  VOXHOOD_HD void search(const CellSlot& cell, EndNumber own, Nearest& nearest) const {
    // Comparing all the ends of a crowded cell would take quadratic time.
    constexpr std::uint32_t kMaxEnds = 1024;
    constexpr double kMinTurnBack = 0.95;
    for (CellLink link = cell.ends <= kMaxEnds ? cell.last_end : 0; link != 0;
         link = end_at(link / 2).earlier_in_cell[link % 2]) {
      const EndNumber other = link / 2;
      const Int3 there = end_at(other).position;
      const std::int32_t distance = Rim::distance(end_at(own).position, there);
      const bool is_nearer = distance < nearest.distance ||
                             (distance == nearest.distance && (nearest.end == 0 || there < nearest.position));
      if (is_nearer && side_of(other) != side_of(own) &&
          turn_back(rim_of(own), rim_of(other), &RimEnd::position) > kMinTurnBack) {
        nearest = {other, distance, there};
      }
    }
  }
};

/// Moves each end to its welded joint, and lists it there unless its rim collapses.
struct MoveEndsStep : JointStep {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const EndNumber own = end_number(index);
    RimEnd& end = end_at(own);
    const std::uint32_t root = root_of(end.joint);
    end.welded = position_of(root);
    end.welded_joint = root;
    if (root_of(rim_of(own).ends[1 - side_of(own)].joint) == root) return;
    end.earlier_at_joint = atomic_exchange(joints.slots[root].last_end, own);
  }
};

}  // namespace voxhood::detail
