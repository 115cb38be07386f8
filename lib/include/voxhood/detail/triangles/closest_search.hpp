// The closest point on an index's triangles: a descent from the root, the nearest brick first.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "voxhood/detail/table/nearest_cell.hpp"
#include "voxhood/detail/triangles/index_arrays.hpp"
#include "voxhood/detail/triangles/nearest.hpp"
#include "voxhood/shapes.hpp"

namespace voxhood::detail::triangles {

struct TriangleDistance {
  float distance;
  Float3 point;
  float u;
  float v;
};

VOXHOOD_HD VOXHOOD_NO_INLINE inline TriangleDistance distance_in_doubles(Pose pose, Doubles center,
                                                                         std::uint32_t triangle) {
  const NearestPoint<double> nearest = nearest_on_triangle(pose.exactly_from(center, triangle));
  return {static_cast<float>(nearest.point.length()), (center + nearest.point).narrowed(),
          static_cast<float>(nearest.u), static_cast<float>(nearest.v)};
}

/// Its own lengths count the longest of the three axes' units.
class ClosestSearch {
 public:
  VOXHOOD_HD ClosestSearch(const IndexArrays& index, const Sphere& around, const InstanceFilter& filter)
      : index_(index),
        pose_(index.start()),
        filter_(filter),
        center_(Doubles::of(around.center)),
        split_center_(SplitPoint::of(center_)),
        found_{static_cast<float>(around.radius), {}, 0, 0} {}

  [[nodiscard]] VOXHOOD_HD TriangleHit run() {
    // The frame that likely has the answer goes first, so that little of the others is searched.
    const IndexHeader& header = *index_.header;
    std::uint32_t first = 0;
    for (; first < header.detail_frames; ++first) {
      enter(first);
      if (squared_gap_to(header.frames[first].inner) < float{kRootUnits} * float{kRootUnits}) break;
    }
    for (std::uint32_t turn = 0; turn <= header.detail_frames; ++turn) {
      const std::uint32_t other = turn == first ? 0 : turn;
      const std::uint32_t frame = header.frame_at(turn == 0 ? first : other);
      if (!header.may_have_lists_in(frame)) continue;
      enter(frame);
      descend();
    }
    if (best_ == kNoId) return {};
    return index_.hit_on(best_, found_.distance, found_.point, found_.u, found_.v);
  }

 private:
  VOXHOOD_HD void enter(std::uint32_t number) {
    constexpr double kFar = 0x1p60;  // Its square is still a float.
    frame_ = number;
    const Frame& frame = index_.header->frames[number];
    const Doubles units = scaled(center_ - Doubles::of(frame.origin), Doubles::of(frame.units_per_length));
    position_ = Floats::from([&](int axis) { return static_cast<float>(clamped(units[axis], -kFar, kFar)); });
    per_length_ = least(frame.units_per_length);
    unit_lengths_ = Floats::from([&, this](int axis) { return per_length_ / frame.units_per_length[axis]; });
    typical_side_ = frame.typical_side;
    narrow();
  }

  VOXHOOD_HD void descend() {
    std::uint64_t unvisited[kRootLevel + 2];
    BrickKey brick{0, 0, 0, kRootLevel + 1};
    std::uint64_t cells = 1;  // The root.
    // Finding the next list in a loop of its own lets a warp's lanes search their lists together.
    while (true) {
      BrickKey child{};
      ListSlot slot{};
      while (slot.count == 0) {
        const std::uint32_t cell = take_nearest(brick, cells);
        if (cell == kNoId) {
          do {
            brick = brick.parent();
          } while (brick.level <= kRootLevel && (cells = unvisited[brick.level]) == 0);
          if (brick.level > kRootLevel) break;
          continue;
        }
        child = brick.child(cell);
        slot = index_.table.find(child, frame_);
        if (slot.children == 0) continue;
        unvisited[brick.level] = cells;
        brick = child;
        cells = slot.children;
      }
      if (slot.count == 0) return;
      search_list(child, slot);
    }
  }

  /// Doubles are for a triangle so large or so far out that floats would lose the distance, and for extreme
  /// scales.
  [[nodiscard]] VOXHOOD_HD TriangleDistance measure(std::uint32_t triangle) const {
    const Corners corners = pose_.seen_from(split_center_, triangle);
    const float farthest = greatest(Bounds<float>::around(corners.at).magnitudes());
    const NearestPoint<float> nearest = nearest_on_triangle(corners);
    const float distance = nearest.point.length();
    const bool suits_floats = farthest > 0x1p-40F && farthest < 0x1p40F &&
                              farthest <= 2 * distance + 16 * typical_side_ &&
                              greatest(split_center_.noise()) <= (distance + typical_side_) * 0x1p-17F;
    if (!suits_floats) return distance_in_doubles(pose_, center_, triangle);
    return {distance, split_center_.moved_by(nearest.point), nearest.u, nearest.v};
  }

  VOXHOOD_HD void offer(std::uint32_t triangle) {
    if (!filter_.passes_all() && !filter_.passes(index_.ids[triangle].instance_id)) return;
    const TriangleDistance own = measure(triangle);
    if (own.distance < found_.distance || (own.distance == found_.distance && triangle < best_)) {
      best_ = triangle;
      found_ = own;
      narrow();
    }
  }

  VOXHOOD_HD void narrow() {
    // With this allowance for rounding, no triangle that could tie is skipped, whatever the lists' order.
    const float radius = found_.distance * (1 + 0x1p-19F) + typical_side_ * 0x1p-16F;
    radius_ = radius * per_length_;
    const Floats radii = index_.header->frames[frame_].units_per_length * radius;
    box_ = units_in(Bounds<float>{position_, position_}.widened(radii));
  }

  [[nodiscard]] VOXHOOD_HD float squared_gap_to(const Bounds<float>& box) const {
    const Floats gaps = upper_of(upper_of(box.low - position_, position_ - box.high), Floats{});
    const Floats lengths = scaled(gaps, unit_lengths_);
    return dot(lengths, lengths);
  }

  /// Also drops the cells that are out of range. Returns kNoId if none is left.
  VOXHOOD_HD std::uint32_t take_nearest(const BrickKey& brick, std::uint64_t& cells) const {
    if (cells == 0) return kNoId;
    const Ints first = first_unit_of(brick);
    const std::uint32_t shift = brick_shift(brick.level - 1);
    const auto cell_of = [&](const Ints& unit) {
      return Ints::from([&](int axis) { return clamped((unit[axis] - first[axis]) >> shift, 0, 3); });
    };
    const Ints low = cell_of(box_.low);
    const Ints high = cell_of(box_.high);
    cells &=
        cells_between<0>(low.x, high.x) & cells_between<1>(low.y, high.y) & cells_between<2>(low.z, high.z);

    const auto side = static_cast<float>(brick_units(brick.level - 1));
    if (constexpr std::uint32_t kFewCells = 6; count_bits(cells) > kFewCells) {
      const NearestCell found = nearest_cell(cells, Floats::of(first), side, position_, unit_lengths_);
      if (found.squared_distance > radius_ * radius_) return kNoId;
      cells ^= std::uint64_t{1} << found.cell;
      return found.cell;
    }
    std::uint32_t nearest = kNoId;
    float least_gap = HUGE_VALF;
    for_each_cell(cells, [&, this](std::uint32_t cell) {
      const Floats corner = Floats::of(first) + Floats::of(cell_offset(cell)) * side;
      const float gap = squared_gap_to({corner, corner + Floats::all(side)});
      if (gap > radius_ * radius_) {
        cells ^= std::uint64_t{1} << cell;
      } else if (gap < least_gap) {
        least_gap = gap;
        nearest = cell;
      }
    });
    if (nearest != kNoId) cells ^= std::uint64_t{1} << nearest;
    return nearest;
  }

  VOXHOOD_HD void search_list(const BrickKey& brick, const ListSlot& list) {
    const Ints first = first_unit_of(brick);
    const UnitBox own{first, first + Ints::all(brick_units(brick.level) - 1)};
    if (!box_.meets(own)) return;
    // A box that goes on towards the query is measured in a nearer brick.
    const Ints unit = unit_at(position_);
    const std::uint32_t towards_query = sides_of(own.joined({unit, unit}), brick);
    const float eighth = static_cast<float>(brick_units(brick.level)) / 8;
    const EntryFilter filter(sides_of(box_, brick), towards_query);
    const auto gap_to = [&, this](Entry entry) {
      const Bounds<float> eighths = entry.eighths();
      return squared_gap_to(
          {Floats::of(first) + eighths.low * eighth, Floats::of(first) + eighths.high * eighth});
    };
    for_each_accepted(
        index_.entries + list.first, list.count, filter,
        [&, this](Entry entry) { return gap_to(entry) <= radius_ * radius_ && entry.triangle() != best_; },
        [&](Entry entry) { offer(entry.triangle()); });
  }

  const IndexArrays& index_;
  Pose pose_;
  InstanceFilter filter_;
  Doubles center_;
  SplitPoint split_center_;
  std::uint32_t best_ = kNoId;
  TriangleDistance found_;  ///< Until there is a best, it holds the radius.

  // In the frame that is being searched.
  std::uint32_t frame_ = kMainFrame;
  Floats position_{};
  Floats unit_lengths_{};
  float per_length_ = 0;
  float typical_side_ = 0;
  float radius_ = 0;  ///< Nothing beyond it can win.
  UnitBox box_{};     ///< Around that radius.
};

VOXHOOD_HD inline TriangleHit closest_hit(const IndexArrays& index, const Sphere& around,
                                          const InstanceFilter& filter) {
  const bool is_valid =
      all_at_most(Doubles::of(around.center).absolute(), Doubles::all(FLT_MAX)) && around.radius >= 0;
  if (!is_valid || index.header->levels == 0) return {};
  return ClosestSearch(index, around, filter).run();
}

}  // namespace voxhood::detail::triangles
