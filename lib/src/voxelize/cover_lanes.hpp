// Queues pairs of a triangle and a brick, and tests a vector of them at a time. It is compiled for each
// target; see exec/for_each_target.hpp.

// Each of these needs those before it.
// clang-format off
#include "table/brick_lanes.hpp"
#include "raster/mask_lanes.hpp"
#include "voxelize/solid/crossing_lanes.hpp"
#include "voxelize/large_triangle_lanes.hpp"
// clang-format on

namespace voxhood::detail::HWY_NAMESPACE {

class CoverQueue {
 public:
  // NOLINTNEXTLINE(*-member-init): the arrays are written before they are read.
  explicit CoverQueue(const CoverJob& job) : job_(job) { covered_.count = 0; }

  /// Takes some of a footprint's columns.
  HWY_INLINE void add(std::uint32_t number, IndexRange columns) {
    const Footprint& footprint = job_.build->footprints[number];
    const Triangle& triangle = footprint.triangle();
    const Ints first = Ints::from([&](int axis) { return triangle.lowest(axis) >> kBrickShift; });
    const Ints sides =
        Ints::from([&](int axis) { return (triangle.highest(axis) >> kBrickShift) - first[axis] + 1; });
    if (sides.largest() <= kMaxBoxSide) {
      if (columns.begin == 0) add_box(number, triangle, first, sides);
      return;
    }
    // The brick only has to keep the corners within their words.
    const LocalTriangle whole(triangle, first);
    if (whole.has_short_edges && whole.has_small_normal()) {
      add_candidates(number, footprint, columns);
    } else {
      cover_large(number, footprint, columns);
    }
  }

  /// Returns how many bricks the pass has added.
  std::uint32_t finish() {
    test_queued();
    apply();
    return added_;
  }

 private:
  /// To sift all bricks of so small a box costs less than to find its candidates column by column.
  static constexpr std::int32_t kMaxBoxSide = 5;

  static constexpr std::uint32_t kBatch = 128;
  static constexpr std::uint32_t kCapacity = kBatch + 128 + kLanes;
  static_assert(kMaxBoxSide * kMaxBoxSide * kMaxBoxSide <= 128);
  static_assert(kBatch + kCapacity + kLanes <= CoveredBricks::kCapacity);

  /// For the small numbers of a box.
  static HWY_INLINE IntLanes quotients(IntLanes numbers, std::int32_t divisor) {
    constexpr std::int32_t kInverses[kMaxBoxSide + 1] = {0, 65536, 32768, 21846, 16384, 13108};
    return shifted_down<16>(numbers * ints(kInverses[divisor]));
  }

  HWY_INLINE void add_box(std::uint32_t number, const Triangle& triangle, const Ints& first,
                          const Ints& sides) {
    // Most bricks of a larger box lie off the plane. This test counts in bricks, and rounding only keeps
    // more.
    constexpr float kReach = 0.501F;
    const Normal exact = triangle.normal();
    const Floats normal = Floats::from([&](int axis) { return static_cast<float>(exact.along[axis]); });
    const Floats corner =
        Floats::of(Ints::of(triangle.position(0)) - first * kUnitsPerBrick) * (1.0F / kUnitsPerBrick);
    const FloatLanes first_height = floats(dot(normal, Floats::all(0.5F) - corner));
    const FloatLanes reach = floats(kReach * normal.manhattan_length());

    const auto count = static_cast<std::uint32_t>(sides.x * sides.y * sides.z);
    std::uint32_t end = queued_;
    for (std::uint32_t done = 0; done < count; done += kLanes) {
      const IntLanes index = hn::Iota(kInts, 0) + ints(done);
      const IntLanes row = quotients(index, sides.x);
      const IntLanes layer = quotients(row, sides.y);
      const IntLanes offset[3] = {index - row * ints(sides.x), row - layer * ints(sides.y), layer};
      FloatLanes height = first_height;
      for (int axis = 0; axis < 3; ++axis) {
        height = height + floats(normal[axis]) * hn::ConvertTo(kFloats, offset[axis]);
      }
      const LaneMask kept = hn::And(index < ints(count), hn::RebindMask(kInts, hn::Abs(height) <= reach));
      for (int axis = 0; axis < 3; ++axis) {
        store(bricks_[axis] + end, ints(first[axis]) + packed(offset[axis], kept));
      }
      end += static_cast<std::uint32_t>(hn::CountTrue(kInts, kept));
    }
    queue_until(end, number, triangle);
  }

  /// Gives a triangle to the bricks that have been written.
  HWY_INLINE void queue_until(std::uint32_t end, std::uint32_t number, const Triangle& triangle) {
    for (std::uint32_t place = queued_; place < end; place += kLanes) put_triangle(place, number, triangle);
    queued_ = end;
    if (end >= kBatch) test_queued();
  }

  HWY_NOINLINE HWY_FLATTEN void add_candidates(std::uint32_t number, const Footprint& footprint,
                                               IndexRange columns) {
    for (std::uint32_t column = columns.begin; column < columns.end;) {
      std::uint32_t end = queued_;
      for (; column < columns.end && end < kBatch; ++column) {
        const Candidates candidates = footprint.candidates(column);
        for (std::uint32_t index = 0; index < kMaxBricksInColumn; ++index) {
          const Int3 brick = candidates.brick(index);
          bricks_[0][end + index] = brick.x;
          bricks_[1][end + index] = brick.y;
          bricks_[2][end + index] = brick.z;
        }
        end += candidates.count;
      }
      queue_until(end, number, footprint.triangle());
    }
  }

  HWY_INLINE void put_triangle(std::uint32_t place, std::uint32_t number, const Triangle& triangle) {
    store(footprints_ + place, ints(number));
    for (int corner = 0; corner < 3; ++corner) {
      for (int axis = 0; axis < 3; ++axis) {
        store(corners_[corner][axis] + place, ints(triangle.corner[corner][axis]));
      }
    }
  }

  HWY_NOINLINE HWY_FLATTEN void cover_large(std::uint32_t number, const Footprint& footprint,
                                            IndexRange columns) {
    const LargeTriangle large(footprint.triangle());
    for (std::uint32_t column = columns.begin; column < columns.end; ++column) {
      const Candidates candidates = footprint.candidates(column);
      const bool is_covered = candidates.count > 0 && large.covers(candidates);
      for (std::uint32_t index = 0; index < candidates.count; ++index) {
        const LocalTriangle local(footprint.triangle(), candidates.brick(index));
        std::uint64_t met = 0;
        if (job_.wants_voxels) {
          met = job_.target == Target::cube ? large.mask_in<Target::cube>(local, is_covered)
                                            : large.mask_in<Target::octahedron>(local, is_covered);
        }
        add_covered(number, candidates.brick(index), met,
                    job_.wants_crossings ? large.crossings_in(local, is_covered) : Crossings{});
      }
      if (covered_.count >= kBatch) apply();
    }
  }

  void add_covered(std::uint32_t number, Int3 brick, std::uint64_t met, const Crossings& crossings) {
    const std::uint32_t place = covered_.count;
    covered_.orders.put(place, BrickKey::of_brick(brick).order());
    covered_.met.put(place, met);
    covered_.footprints[place] = number;
    covered_.entering.put(place, crossings.entering);
    covered_.leaving.put(place, crossings.leaving);
    const auto byte_of = [](LineCrossing line) {
      return (line.exists ? CoveredBricks::kExists : 0) | (line.enters ? CoveredBricks::kEnters : 0) |
             (line.is_early ? CoveredBricks::kIsEarly : 0);
    };
    covered_.lines[place] =
        byte_of(crossings.lines[0]) | byte_of(crossings.lines[1]) << 8 | byte_of(crossings.lines[2]) << 16;
    covered_.count += met != 0 || crossings.any() ? 1U : 0U;
  }

  HWY_NOINLINE HWY_FLATTEN void test_queued() {
    if (queued_ == 0) return;
    // The last vector's spare lanes repeat the last pair.
    for (auto& along : bricks_) store(along + queued_, ints(along[queued_ - 1]));
    put_triangle(queued_, 0, job_.build->footprints[footprints_[queued_ - 1]].triangle());
    for (std::uint32_t first = 0; first < queued_; first += kLanes) test_lanes(first);
    queued_ = 0;
    apply();
  }

  /// Puts the kept lanes after the covered bricks.
  HWY_INLINE void append(std::uint32_t* words, IntLanes lanes, LaneMask kept) const {
    store(words + covered_.count, packed(lanes, kept));
  }

  HWY_INLINE void append(CoveredBricks::Pairs& pairs, IntLanes low, IntLanes high, LaneMask kept) const {
    append(pairs.low, low, kept);
    append(pairs.high, high, kept);
  }

  HWY_INLINE void test_lanes(std::uint32_t first) {
    TriangleLanes local{};
    IntLanes key[3];
    for (int axis = 0; axis < 3; ++axis) {
      const IntLanes brick = load(bricks_[axis] + first);
      key[axis] = brick + ints(kCoordinateLimit / 4);
      for (int corner = 0; corner < 3; ++corner) {
        local.corner[corner][axis] = load(corners_[corner][axis] + first) - hn::ShiftLeft<kBrickShift>(brick);
      }
    }
    find_normal(local);
    CellLanes cells{ints(0), ints(0)};
    if (job_.wants_voxels) {
      cells = job_.target == Target::cube ? brick_masks<Target::cube>(local)
                                          : brick_masks<Target::octahedron>(local);
    }
    const LaneMask is_queued = hn::FirstN(kInts, smaller(queued_ - first, kLanes));
    LaneMask kept = hn::AndNot((cells.low | cells.high) == ints(0), is_queued);
    if (job_.wants_crossings) {
      const auto [crossed, behind, lines] = crossings_in(local);
      const IntLanes any = hn::Or3(crossed.low, crossed.high, lines & ints(CoveredBricks::kAnyExists));
      kept = hn::Or(kept, hn::AndNot(any == ints(0), is_queued));
      append(covered_.entering, crossed.low & behind.low, crossed.high & behind.high, kept);
      append(covered_.leaving, hn::AndNot(behind.low, crossed.low), hn::AndNot(behind.high, crossed.high),
             kept);
      append(covered_.lines, lines, kept);
    }
    const OrderLanes order = order_of(key[0], key[1], key[2], ints(0));
    append(covered_.orders, order.high, order.hash, kept);
    append(covered_.met, cells.low, cells.high, kept);
    append(covered_.footprints, load(footprints_ + first), kept);
    covered_.count += static_cast<std::uint32_t>(hn::CountTrue(kInts, kept));
  }

  void apply() {
    added_ += job_.apply(job_.pass, covered_);
    covered_.count = 0;
  }

  alignas(64) std::int32_t corners_[3][3][kCapacity];
  std::int32_t bricks_[3][kCapacity];
  std::uint32_t footprints_[kCapacity];
  CoveredBricks covered_;
  CoverJob job_;
  std::uint32_t queued_ = 0;
  std::uint32_t added_ = 0;
};

HWY_FLATTEN inline std::uint32_t cover_columns(const CoverJob& job, IndexRange columns) {
  CoverQueue queue(job);
  const std::uint32_t* const starts = job.build->first_columns;
  for (std::uint32_t owner = owner_of(*job.build, columns.begin, job.footprints); columns.size() > 0;
       ++owner) {
    const std::uint32_t end =
        owner + 1 < job.footprints ? smaller(starts[owner + 1], columns.end) : columns.end;
    queue.add(owner, {columns.begin - starts[owner], end - starts[owner]});
    columns.begin = end;
  }
  return queue.finish();
}

}  // namespace voxhood::detail::HWY_NAMESPACE
