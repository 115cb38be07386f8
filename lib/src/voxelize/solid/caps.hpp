// Gives each loop a cap. That closes a body exactly, whatever the loops are, so a winding number is the
// same along every path to a voxel.
#pragma once

#include <cstdint>

#include "voxelize/solid/loops.hpp"

namespace voxhood::detail {

/// A loop's cap is a fan around its centre, unless the loop is a slit, whose fan could cut through the solid.
/// One thread closes a slit by ear clipping, shortest cut first.
struct ZipSlitsStep : RimJob {
  VOXHOOD_HD void operator()(std::uint32_t index) const {
    const Loop& loop = rims[index].loop;
    if (!loop.is_slit()) return;
    std::uint32_t at = lowest_rim(index);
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

/// Each rim has up to kCapsPerEdge caps. Two lead to where it was welded, and the others are its share of its
/// loop's cap.
struct CapStep : RimJob {
  /// False if the rim has no such cap, or if it has collapsed.
  VOXHOOD_HD bool find_cap(std::uint32_t number, Triangle& cap) const {
    const Rim& rim = rims[number / kCapsPerEdge];
    const auto& [from, to] = rim.ends;
    const std::uint32_t kind = number % kCapsPerEdge;
    if (kind == 0) {
      cap = triangle_of(to.position, from.position, from.welded);
    } else if (kind == 1) {
      cap = triangle_of(to.position, from.welded, to.welded);
    } else if (const Loop& loop = rims[loop_root(number / kCapsPerEdge)].loop; loop.stop != 0) {
      cap = cap_of_chain(rim, loop, /*is_second=*/kind == 3);
    } else if (kind == 3) {
      return false;
    } else if (loop.is_slit()) {
      cap = triangle_of(rim.cap_base, from.welded, rim.cap_tip);
    } else {
      cap = triangle_of(to.welded, from.welded, loop.middle());
    }
    return cap.position(0) != cap.position(1) && cap.position(1) != cap.position(2) &&
           cap.position(2) != cap.position(0);
  }

 private:
  /// A chain is a loop that stops, as a hole's rim does at an inner wall. A fan around one end also covers
  /// the gap to the other. The second cap joins that other end to where it was welded. Or else, since the gap
  /// may as well lie at a branch, it is part of a fan around one.
  [[nodiscard]] VOXHOOD_HD Triangle cap_of_chain(const Rim& rim, const Loop& loop, bool is_second) const {
    const auto& [from, to] = rim.ends;
    const Int3 apex = end_at(static_cast<EndNumber>(loop.stop)).position;
    if (!is_second) return triangle_of(to.welded, from.welded, apex);
    const RimEnd& other = from.is_stop && from.position != apex ? from : to;
    if (other.is_stop && other.position != other.welded) {
      return triangle_of(other.position, other.welded, apex);
    }
    if (loop.branch == 0) return {};
    return triangle_of(to.welded, from.welded, end_at(static_cast<EndNumber>(loop.branch)).position);
  }
};

}  // namespace voxhood::detail
