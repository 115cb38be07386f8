// From stored triangles to bricks with lists: place, insert, allocate, scatter. Only the order within a list
// depends on the threads, and no query's answer depends on that.
#pragma once

#include <cstddef>
#include <cstdint>

#include "exec/add_together.hpp"
#include "exec/equal_lanes.hpp"
#include "table/distinct_counter.hpp"
#include "triangles/build/placement.hpp"
#include "voxhood/triangle_index.hpp"

namespace voxhood::detail::triangles {

inline constexpr TriangleCapacity kMaxListCapacity{.bricks = 1U << 30, .entries = 1U << 31};

/// An entry on its way to its list.
struct alignas(16) PendingEntry {
  std::uint64_t place;  ///< First its brick's tag, and then slot << 32 | position in the list.
  Entry entry;
};

struct TableTotals {
  std::uint32_t bricks;
  std::uint32_t levels;
  std::uint32_t longest_list;

  VOXHOOD_HD friend TableTotals operator+(const TableTotals& a, const TableTotals& b) {
    return {a.bricks + b.bricks, a.levels | b.levels, larger(a.longest_list, b.longest_list)};
  }
};

/// All zeros when a build starts.
struct BuildTallies {
  Survey survey;
  SizeClasses sizes;
  std::uint64_t entries;
  std::uint64_t allocated;
  TableTotals table;
  std::uint32_t has_dropped_bricks;
  DistinctCounter dropped_bricks;
};

struct ListJob {
  IndexArrays index;
  PendingEntry* pending;
  BuildTallies* tallies;
  TriangleIndexStatus* status;

  [[nodiscard]] VOXHOOD_HD std::size_t pending_count() const {
    return smaller<std::uint64_t>(tallies->entries, index.entry_capacity);
  }

  /// Counts a brick that is not stored, and those above it, for the capacity that would do.
  VOXHOOD_HD void drop(BrickKey brick, std::uint32_t frame) const {
    atomic_store(tallies->has_dropped_bricks, 1U);
    for (; brick.level <= kRootLevel; brick = brick.parent()) {
      tallies->dropped_bricks.add(ListSlot::tag_of(brick, frame));
    }
  }
};

/// For one thread.
struct FrameStep {
  ListJob job;
  BuildFacts facts;

  VOXHOOD_HD void operator()(std::size_t /*task*/) const {
    IndexHeader& header = *job.index.header;
    static_cast<BuildFacts&>(header) = facts;
    if (!job.tallies->survey.is_empty()) {
      choose_frames(job.tallies->survey, job.tallies->sizes, job.index.start(), header);
    }
  }
};

/// For each triangle.
struct PlaceStep {
  static constexpr std::uint32_t kResidentBlocks = 8;

  ListJob job;

  VOXHOOD_HD void operator()(std::size_t task) const {
    const auto triangle = static_cast<std::uint32_t>(task);
    const Pieces pieces = place(triangle);
    job.index.footprints[triangle] = pieces.whole;
    if (pieces.whole.pieces > 1) job.index.piece_lines[triangle] = pieces.line;

    const std::uint32_t level = pieces.whole.level;
    std::uint32_t count = 0;
    for (std::uint32_t piece = 0; piece < pieces.whole.pieces; ++piece) {
      const BrickKey low = brick_at(pieces.box(piece).low, level);
      const BrickKey high = brick_at(pieces.box(piece).high, level);
      count += (high.x - low.x + 1) * (high.y - low.y + 1) * (high.z - low.z + 1);
    }
    std::uint64_t next = reserve_together(job.tallies->entries, count);
    const std::uint32_t loose_bit = Entry::loose_bit_of(pieces.whole);
    for (std::uint32_t piece = 0; piece < pieces.whole.pieces; ++piece) {
      const UnitBox box = pieces.box(piece);
      for_each_brick_in(box, level, [&](const BrickKey& brick) {
        if (next < job.index.entry_capacity) {
          job.pending[next++] = {ListSlot::tag_of(brick, pieces.whole.frame),
                                 {triangle * kMaxPieces + piece, sides_of(box, brick) | loose_bit}};
        } else {
          job.drop(brick, pieces.whole.frame);
        }
      });
    }
  }

 private:
  [[nodiscard]] VOXHOOD_HD Pieces place(std::uint32_t triangle) const {
    const IndexHeader& header = *job.index.header;
    if (job.index.stored_start.leading[triangle].at[0].x == kFaultyCoordinate) return {};
    MovingTriangle moving = seen_in(header.frames[kMainFrame], triangle);
    std::uint16_t frame = kMainFrame;
    const bool is_small = greatest(moving.swept().extent()) < kMaxDetailUnits + 2 * kSlackUnits;
    for (std::uint32_t detail = 0; is_small && detail < header.detail_frames; ++detail) {
      const MovingTriangle magnified = seen_in(header.frames[detail], triangle);
      if (!header.frames[detail].inner.contains(magnified.swept())) continue;
      job.index.main_boxes[triangle] = units_in(moving.swept());
      moving = magnified;
      frame = static_cast<std::uint16_t>(detail);
      break;
    }
    return moving.place(header.frames[frame], frame);
  }

  [[nodiscard]] VOXHOOD_HD MovingTriangle seen_in(const Frame& frame, std::uint32_t triangle) const {
    const auto in_units = [&](const Pose& pose) {
      Corners corners = pose.seen_from({frame.origin, {}}, triangle);
      VOXHOOD_UNROLL
      for (Floats& corner : corners.at) corner = scaled(corner, frame.units_per_length);
      return corners;
    };
    const IndexHeader& header = *job.index.header;
    const Corners start = in_units(job.index.start());
    const Floats padding = frame.units_per_length * (header.margin / 2) + Floats::all(kSlackUnits);
    return {start, header.is_step ? in_units(job.index.end()) : start, padding};
  }
};

/// For each pending entry. The thread that adds a brick also links it to the one above.
struct InsertStep {
  ListJob job;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return job.pending_count(); }

  VOXHOOD_HD void operator()(std::size_t task) const {
    std::uint64_t& place = job.pending[task].place;
    const std::uint64_t tag = place;
    // Nearby triangles often follow each other, so a warp's entries lie in few bricks.
    const EqualLanes lanes(tag);
    Insertion insertion = lanes.is_first() ? insert(tag) : Insertion{kNoId, false};
    const std::uint32_t listed =
        insertion.slot != kNoId ? atomic_add(job.index.table.slots[insertion.slot].count, lanes.count()) : 0;
    place = lanes.from_first(std::uint64_t{insertion.slot} << 32 | listed) + lanes.rank();
    for (BrickKey brick = ListSlot::brick_in(tag); insertion.is_new && brick.level < kRootLevel;
         brick = brick.parent()) {
      insertion = insert(ListSlot::tag_of(brick.parent(), ListSlot::frame_in(tag)));
      if (insertion.slot != kNoId) {
        atomic_or(job.index.table.slots[insertion.slot].children, brick.bit_in_parent());
      }
    }
  }

 private:
  struct Insertion {
    std::uint32_t slot;  ///< kNoId if the table is full.
    bool is_new;
  };

  [[nodiscard]] VOXHOOD_HD Insertion insert(std::uint64_t tag) const {
    // A half-empty table has a run this long once in 1e20 slots.
    constexpr std::uint32_t kMaxProbes = 256;
    constexpr std::uint32_t kMaxProbesAfterDrop = 16;
    const ListTable& table = job.index.table;
    std::uint32_t slot = table.home_of(tag);
    for (std::uint32_t probe = 0; probe < kMaxProbes; ++probe, slot = table.after(slot)) {
      std::uint64_t held = atomic_load(table.slots[slot].tag);
      if (held == 0) held = atomic_swap_if(table.slots[slot].tag, 0, tag);
      if (held == 0 || held == tag) return {slot, held == 0};
      if (probe == kMaxProbesAfterDrop && atomic_load(job.tallies->has_dropped_bricks) != 0) break;
    }
    job.drop(ListSlot::brick_in(tag), ListSlot::frame_in(tag));
    return {kNoId, false};
  }
};

/// For each slot.
struct AllocateStep {
  ListJob job;

  VOXHOOD_HD TableTotals operator()(std::size_t task) const {
    ListSlot& slot = job.index.table.slots[task];
    const std::uint32_t count = slot.count;
    if (count == 0) return {slot.tag != 0 ? 1U : 0U, 0, 0};
    slot.first = static_cast<std::uint32_t>(reserve_together(job.tallies->allocated, count));
    return {1, 1U << rank_of_level(ListSlot::frame_in(slot.tag), ListSlot::brick_in(slot.tag).level), count};
  }

  VOXHOOD_HD void commit(const TableTotals& part) const {
    TableTotals& total = job.tallies->table;
    atomic_add(total.bricks, part.bricks);
    atomic_or(total.levels, part.levels);
    atomic_max(total.longest_list, part.longest_list);
  }
};

/// Task 0 ends the build, and each other one moves a pending entry into its list.
struct ScatterStep {
  ListJob job;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return 1 + (has_overflowed() ? 0 : job.pending_count());
  }

  VOXHOOD_HD void operator()(std::size_t task) const {
    if (task == 0) {
      finish();
      return;
    }
    const PendingEntry pending = load_constant<Caching::once>(job.pending + task - 1);
    const auto position = static_cast<std::uint32_t>(pending.place);
    job.index.entries[job.index.table.slots[pending.place >> 32].first + position] = {
        pending.entry.name, pending.entry.code | smaller(position, Entry::kMaxPosition)
                                                     << Entry::kPositionShift};
  }

 private:
  [[nodiscard]] VOXHOOD_HD bool has_overflowed() const {
    return job.tallies->has_dropped_bricks != 0 || job.tallies->table.bricks > job.index.table.size / 2;
  }

  VOXHOOD_HD void finish() const {
    const BuildTallies& tallies = *job.tallies;
    IndexHeader& header = *job.index.header;
    TriangleIndexStatus status;
    const std::uint64_t bricks =
        tallies.table.bricks +
        (tallies.has_dropped_bricks != 0 ? tallies.dropped_bricks.upper_estimate() : 0);
    status.needed_capacity = {
        static_cast<std::uint32_t>(smaller<std::uint64_t>(bricks, kMaxListCapacity.bricks)),
        static_cast<std::uint32_t>(smaller<std::uint64_t>(tallies.entries, kMaxListCapacity.entries))};
    status.overflowed = has_overflowed();
    status.too_large = bricks > kMaxListCapacity.bricks || tallies.entries > kMaxListCapacity.entries;
    if (!tallies.survey.is_empty()) status.brick_size = header.frames[kMainFrame].typical_brick().narrowed();
    if (tallies.survey.skipped > 0) {
      status.skipped_triangles = tallies.survey.skipped;
      status.first_skipped = job.index.ids[tallies.survey.first_skipped()].triangle;
      status.first_skipped_instance = job.index.topologies[tallies.survey.first_skipped()].instance;
      status.first_fault = tallies.survey.first_fault();
    }
    header.lacks_triangles = status.overflowed || status.skipped_triangles > 0;
    if (!status.overflowed) {
      status.longest_list = tallies.table.longest_list;
      header.entries = static_cast<std::uint32_t>(tallies.entries);
      header.levels = tallies.table.levels;
    }
    *job.status = status;
  }
};

}  // namespace voxhood::detail::triangles
