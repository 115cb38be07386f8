// RayWalk::advance, with a ray in each lane. A pool of rays advances in rounds, so that the bricks which they
// need are looked up together, and a ray that ends gives its place to the next. It is compiled for each
// target; see exec/for_each_target.hpp.
#include "table/brick_lanes.hpp"

namespace voxhood::detail::HWY_NAMESPACE {

class RayPool {
 public:
  /// A set of places is a word of bits.
  static constexpr std::uint32_t kPlaces = 64;

  /// A walk whose state the pool can take and give back.
  struct Walk : RayWalk<float> {
    friend class RayPool;
  };

  struct Ended {
    std::uint64_t hit;
    std::uint64_t missed;
  };

  explicit RayPool(const BrickTable& table)
      : table_(table), top_(level_spanning(longest_side(table.lowest_voxel(), table.highest_voxel()))) {}

  [[nodiscard]] std::uint64_t walking() const { return walking_; }

  /// Takes a walk that has not advanced yet.
  void admit(std::uint32_t place, const Walk& walk) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto& lane = walk.lanes_[axis];
      Axis& own = axes_[axis];
      own.mirror[place] = lane.mirror;
      own.position[place] = own.first[place] = lane.position;
      own.offset[place] = lane.offset;
      own.slope[place] = lane.slope;
      own.per_voxel[place] = lane.per_voxel;
      own.to_first_face[place] = lane.to_first_face;
    }
    times_[place] = 0;
    lengths_[place] = walk.length_;
    entry_axes_[place] = walk.axis_;
    levels_[place] = top_;
    walking_ |= std::uint64_t{1} << place;
    finder_.put(wanted_count_, walk.key_at(top_).order());
    wanted_[wanted_count_++] = place;
  }

  /// Moves the walk that was admitted to where it has ended.
  void bring_to_end(std::uint32_t place, Walk& walk) const {
    for (int axis = 0; axis < 3; ++axis) walk.lanes_[axis].position = axes_[axis].position[place];
    walk.time_ = times_[place];
    walk.axis_ = entry_axes_[place];
  }

  HWY_NOINLINE HWY_FLATTEN Ended advance() {
    Ended ended{read_bricks(), 0};
    walking_ &= ~ended.hit;
    for (std::uint32_t first = 0; first < kPlaces; first += kLanes) {
      const auto lanes = static_cast<std::uint32_t>(walking_ >> first) & ((1U << kLanes) - 1);
      if (lanes != 0) {
        advance_lanes(first, (ints(lanes) & shifted_up(ints(1), hn::Iota(kInts, 0))) != ints(0), ended);
      }
    }
    walking_ &= ~(ended.hit | ended.missed);
    return ended;
  }

 private:
  template <class Element>
  using ForPlaces = Element[kPlaces];

  struct Axis {
    ForPlaces<std::uint32_t> mirror;
    ForPlaces<std::int32_t> position;
    ForPlaces<std::int32_t> first;
    ForPlaces<float> offset;
    ForPlaces<float> slope;
    ForPlaces<float> per_voxel;
    ForPlaces<float> to_first_face;
  };

  struct Cells {
    ForPlaces<std::uint32_t> low;
    ForPlaces<std::uint32_t> high;
  };

  /// Returns the places whose brick lies in a full cell.
  HWY_INLINE std::uint64_t read_bricks() {
    const std::uint32_t count = std::exchange(wanted_count_, 0);
    finder_.find(table_, count);
    for (std::uint32_t next = 0; next < count; ++next) {
      Cells& cells = bricks_[finder_.highs[next] >> 28];
      cells.low[wanted_[next]] = static_cast<std::uint32_t>(finder_.masks[next]);
      cells.high[wanted_[next]] = static_cast<std::uint32_t>(finder_.masks[next] >> 32);
    }
    std::uint64_t full = 0;
    for (std::uint32_t next = 0; table_.has_full_cells() && next < count; ++next) {
      if (finder_.masks[next] != 0) continue;
      const BrickKey key = BrickKey::of_order(finder_.order(next));
      if (key.level < top_ || table_.lies_in_full_cell(key)) full |= std::uint64_t{1} << wanted_[next];
    }
    return full;
  }

  /// Each ray's brick at its level.
  [[nodiscard]] HWY_INLINE CellLanes bricks_at(std::uint32_t first, IntLanes levels) const {
    CellLanes cells{load(bricks_[0].low + first), load(bricks_[0].high + first)};
    for (std::uint32_t level = 1; level <= top_; ++level) {
      const LaneMask is_there = levels == ints(level);
      cells = {hn::IfThenElse(is_there, load(bricks_[level].low + first), cells.low),
               hn::IfThenElse(is_there, load(bricks_[level].high + first), cells.high)};
    }
    return cells;
  }

  /// The position's coordinate in cells of a level, not mirrored.
  [[nodiscard]] HWY_INLINE IntLanes cell_along(int axis, std::uint32_t first, IntLanes levels) const {
    return shifted_down(load(axes_[axis].position + first) ^ load(axes_[axis].mirror + first),
                        levels + levels);
  }

  [[nodiscard]] HWY_INLINE IntLanes cell_at(std::uint32_t first, IntLanes levels) const {
    return cell_indices(cell_along(0, first, levels), cell_along(1, first, levels),
                        cell_along(2, first, levels));
  }

  /// Whether a brick has none of some cells, which count from `cell` on and lie in the same half.
  static HWY_INLINE LaneMask has_none(const CellLanes& cells, IntLanes cell, std::int32_t wanted) {
    const IntLanes half = hn::IfThenElse(cell < ints(32), cells.low, cells.high);
    return (shifted_down(half, cell & ints(31)) & ints(wanted)) == ints(0);
  }

  /// As RayWalk::leave, in the lanes that move.
  HWY_INLINE IntLanes leave(std::uint32_t first, IntLanes bits, LaneMask moves) {
    const IntLanes within = shifted_up(ints(1), bits) - ints(1);
    IntLanes ends[3];
    FloatLanes times[3];
    for (int axis = 0; axis < 3; ++axis) {
      const Axis& own = axes_[axis];
      ends[axis] = load(own.position + first) | within;
      times[axis] = hn::MulAdd(hn::ConvertTo(kFloats, ends[axis] - load(own.first + first)),
                               load(own.per_voxel + first), load(own.to_first_face + first));
    }
    const FloatLanes time = hn::Min(times[0], hn::Min(times[1], times[2]));
    const LaneMask steps_x = hn::RebindMask(kInts, times[0] == time);
    const LaneMask steps_y = hn::AndNot(steps_x, hn::RebindMask(kInts, times[1] == time));
    const LaneMask steps[3] = {steps_x, steps_y, hn::Not(hn::Or(steps_x, steps_y))};
    moves = hn::AndNot(hn::RebindMask(kInts, time > load(lengths_ + first)), moves);
    const IntLanes stepped = hn::IfThenElse(steps[2], ints(2), one_where(steps_y));
    store(entry_axes_ + first, hn::IfThenElse(moves, stepped, load(entry_axes_ + first)));
    const FloatLanes before = load(times_ + first);
    store(times_ + first, hn::IfThenElse(hn::RebindMask(kFloats, moves), hn::Max(time, before), before));

    IntLanes changed = ints(0);
    for (int axis = 0; axis < 3; ++axis) {
      Axis& own = axes_[axis];
      const IntLanes position = load(own.position + first);
      const IntLanes reached =
          load(own.first + first) +
          hn::ConvertTo(kInts, hn::MulAdd(load(own.slope + first), time, load(own.offset + first)));
      const IntLanes moved =
          hn::IfThenElse(steps[axis], ends[axis] + ints(1), hn::Min(hn::Max(reached, position), ends[axis]));
      const IntLanes next = hn::IfThenElse(moves, moved, position);
      changed = changed | (next ^ position);
      store(own.position + first, next);
    }
    return changed;
  }

  HWY_INLINE void advance_lanes(std::uint32_t first, LaneMask walks, Ended& ended) {
    constexpr std::int32_t kOctant = 0x0033'0033;
    constexpr std::int32_t kExponentOfOne = 127;
    IntLanes levels = load(levels_ + first);
    const CellLanes cells = bricks_at(first, levels);
    const IntLanes cell = cell_at(first, levels);
    const LaneMask moves = hn::And(walks, has_none(cells, cell, 1));
    const IntLanes doublings = one_where(has_none(cells, cell & ints(0b101010), kOctant));
    const IntLanes changed = leave(first, levels + levels + doublings, moves);

    // A float holds the changed bits exactly, so its exponent is the highest of them.
    const IntLanes highest =
        shifted_down<23>(hn::BitCast(kInts, hn::ConvertTo(kFloats, changed))) - ints(kExponentOfOne);
    levels = hn::Max(levels, hn::ShiftRight<1>(highest));
    const LaneMask misses = hn::And(moves, hn::Or(changed == ints(0), levels == ints(kLevels)));
    walks = hn::AndNot(misses, walks);
    const LaneMask leaves_top = levels > ints(top_);
    levels = hn::Min(levels, ints(top_));

    const LaneMask is_set =
        hn::AndNot(hn::Or(leaves_top, has_none(bricks_at(first, levels), cell_at(first, levels), 1)), walks);
    const LaneMask hits = hn::And(is_set, levels == ints(0));
    const LaneMask descends = hn::AndNot(hits, is_set);
    levels = levels - one_where(descends);
    store(levels_ + first, levels);
    want_bricks(first, levels, hn::Or(descends, hn::And(leaves_top, walks)));
    ended.hit |= std::uint64_t{lanes_where(hits)} << first;
    ended.missed |= std::uint64_t{lanes_where(misses)} << first;
  }

  HWY_INLINE void want_bricks(std::uint32_t first, IntLanes levels, LaneMask wants) {
    const IntLanes above = levels + ints(1);
    const OrderLanes order = order_of(cell_along(0, first, above), cell_along(1, first, above),
                                      cell_along(2, first, above), levels);
    store(&finder_.hashes[wanted_count_], packed(order.hash, wants));
    store(&finder_.highs[wanted_count_], packed(order.high, wants));
    store(wanted_ + wanted_count_, packed(hn::Iota(kInts, 0) + ints(first), wants));
    wanted_count_ += static_cast<std::uint32_t>(hn::CountTrue(kInts, wants));
  }

  alignas(64) Axis axes_[3] = {};
  ForPlaces<float> times_ = {};
  ForPlaces<float> lengths_ = {};
  ForPlaces<std::int32_t> entry_axes_ = {};
  ForPlaces<std::uint32_t> levels_ = {};
  Cells bricks_[kLevels] = {};  ///< Those above each position, by level.

  ForPlaces<std::uint32_t> wanted_ = {};  ///< The places whose bricks the finder is to look up.
  BatchFinder<kPlaces> finder_{};
  std::uint32_t wanted_count_ = 0;

  BrickTable table_;
  std::uint32_t top_;
  std::uint64_t walking_ = 0;
};

template <class Step>
HWY_FLATTEN void walk_in_lanes(const Step& step, std::size_t begin, std::size_t end) {
  const FloatTree tree(step.view, {});
  RayPool pool(tree.table());
  RayPool::Walk walks[RayPool::kPlaces];
  std::size_t rays[RayPool::kPlaces] = {};
  while (true) {
    for (; begin < end && ~pool.walking() != 0; ++begin) {
      const std::uint32_t place = lowest_bit(~pool.walking());
      rays[place] = begin;
      if (step.start(tree, begin, walks[place])) {
        pool.admit(place, walks[place]);
      } else {
        step.finish(tree, begin, walks[place], /*is_hit=*/false);
      }
    }
    if (pool.walking() == 0) return;
    const RayPool::Ended ended = pool.advance();
    for (std::uint64_t left = ended.hit; left != 0; left &= left - 1) {
      const std::uint32_t place = lowest_bit(left);
      pool.bring_to_end(place, walks[place]);
      step.finish(tree, rays[place], walks[place], /*is_hit=*/true);
    }
    for (std::uint64_t left = ended.missed; left != 0; left &= left - 1) {
      step.finish(tree, rays[lowest_bit(left)], walks[lowest_bit(left)], /*is_hit=*/false);
    }
  }
}

}  // namespace voxhood::detail::HWY_NAMESPACE
