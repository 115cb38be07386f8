// Gives each loop a cap. That closes the mesh exactly, whatever the loops are, so a winding number is the
// same along every path to a voxel.
#pragma once

#include <cstdint>

#include "voxelize/solid/loops.hpp"

namespace voxhood::detail {

/// A loop's cap is a fan around its centre, unless the loop is a slit, whose fan could cut through the solid.
/// One thread closes a slit by ear clipping, shortest cut first.
struct ZipSlitsStep : RimStep {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const Loop& loop = rims[index].loop;
    if (!loop.is_slit()) return;
    std::uint32_t at = lowest_rim(static_cast<std::uint32_t>(index));
    std::uint32_t left = loop.rims;
    for (std::uint64_t longest_cut = loop.length / loop.rims + 1; left > 2;
         longest_cut += longest_cut / 2 + 1) {
      const double most = static_cast<double>(longest_cut) * static_cast<double>(longest_cut);
      for (std::uint32_t to_visit = left; to_visit > 0 && left > 2;) {
        const std::int64_t cut = cut_before(at);
        if (static_cast<double>(cut) > most || cut > cut_before(previous(at)) || cut > cut_before(next(at))) {
          at = next(at);
          --to_visit;
        } else {
          // A cut changes its neighbours' cuts.
          at = previous(cut_off(at));
          --left;
          to_visit += 2;
        }
      }
    }
    rims[at].cap_base = start(at);
    rims[next(at)].cap_base = start(next(at));
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t previous(std::uint32_t rim) const {
    return rim_number(rims[rim].ends[0].partner);
  }
  [[nodiscard]] VOXHOOD_HD std::uint32_t next(std::uint32_t rim) const {
    return rim_number(rims[rim].ends[1].partner);
  }
  [[nodiscard]] VOXHOOD_HD Int3 start(std::uint32_t rim) const { return rims[rim].ends[0].welded; }

  /// A start that is the same on every run.
  [[nodiscard]] VOXHOOD_HD std::uint32_t lowest_rim(std::uint32_t first) const {
    std::uint32_t lowest = first;
    for (std::uint32_t rim = next(first); rim != first; rim = next(rim)) {
      if (rims[rim] < rims[lowest]) lowest = rim;
    }
    return lowest;
  }

  /// The squared length of the cut that takes a rim's start off the loop.
  [[nodiscard]] VOXHOOD_HD std::int64_t cut_before(std::uint32_t rim) const {
    const Int3 a = start(previous(rim));
    const Int3 b = start(next(rim));
    const auto squared = [](std::int64_t along) { return along * along; };
    return squared(a.x - b.x) + squared(a.y - b.y) + squared(a.z - b.z);
  }

  /// Takes a rim off the loop with that corner as its cap, and returns the one before it.
  [[nodiscard]] VOXHOOD_HD std::uint32_t cut_off(std::uint32_t rim) const {
    const std::uint32_t before = previous(rim);
    const std::uint32_t after = next(rim);
    rims[rim].cap_base = start(after);
    rims[rim].cap_tip = start(before);
    rims[before].ends[1].partner = rims[rim].ends[1].partner;
    rims[after].ends[0].partner = rims[rim].ends[0].partner;
    return before;
  }
};

/// Two triangles lead from a rim to where it was welded, and a third is its share of the loop's cap.
struct AddCapsStep : RimStep {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const Rim& rim = rims[index];
    const Loop& loop = loop_of(index);
    const auto& [from, to] = rim.ends;
    add_cap(rim, 0, to.position, from.position, from.welded);
    add_cap(rim, 1, to.position, from.welded, to.welded);
    const bool is_zipped = loop.is_slit();
    add_cap(rim, 2, is_zipped ? rim.cap_base : to.welded, from.welded,
            is_zipped ? rim.cap_tip : loop.middle());
  }

 private:
  VOXHOOD_HD void add_cap(const Rim& rim, std::uint32_t part, Int3 a, Int3 b, Int3 c) const {
    if (a == b || b == c || c == a) return;
    const Footprint cap(Triangle{{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}});
    const WorkTotal start = build.reserve_work(cap.column_count(), 1);
    build.store(start.footprints(), cap, start.columns(),
                {build.triangles.count() + kCapsPerEdge * rim.first_user + part, rim.windings});
  }
};

}  // namespace voxhood::detail
