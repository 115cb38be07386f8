// Every edit and operation starts with this walk. It descends a source and the old table together, level by
// level, and lists the bricks that change with their new masks. It writes to no table. An operation adds its
// source to an empty table. For portable sources.
//
// A child tells its parent whether it has any voxel and whether it is full. Both reports only set bits, and
// the thread that changes a parent propagates the change upwards, so no bottom-up pass is needed.
#pragma once

#include <cstdint>

#include "edit/edit_scratch.hpp"
#include "edit/sources.hpp"
#include "exec/reduce.hpp"

#ifdef __CUDACC__
#include <cooperative_groups.h>
#endif

namespace voxhood::detail {

/// Increments a heavily contended counter, and returns its old value.
VOXHOOD_HD inline std::uint32_t take_number(std::uint32_t& counter) {
#ifdef __CUDA_ARCH__
  const cooperative_groups::coalesced_group lanes = cooperative_groups::coalesced_threads();
  const std::uint32_t first = lanes.thread_rank() == 0 ? atomic_add(counter, lanes.num_threads()) : 0;
  return lanes.shfl(first, 0) + lanes.thread_rank();
#else
  return atomic_add(counter, 1U);
#endif
}

/// The walk's list, in which the levels follow each other from the root down.
struct ChangeList {
  Change* changes;
  std::uint32_t capacity;
  EditCounters* counters;

  static ChangeList in(EditScratch& scratch) {
    return {scratch.changes.data(), static_cast<std::uint32_t>(scratch.changes.size()),
            &scratch.records.data()->counters};
  }

  /// Where a level ends in the list. An end past the capacity means that the walk has overflowed.
  [[nodiscard]] VOXHOOD_HD std::uint64_t end_of(std::uint32_t level) const {
    std::uint64_t end = 0;
    for (; level < kLevels; ++level) end += atomic_load(counters->changes[level]);
    return end;
  }

  [[nodiscard]] VOXHOOD_HD bool fits() const { return end_of(0) <= capacity; }
  [[nodiscard]] VOXHOOD_HD std::size_t size() const { return fits() ? end_of(0) : 0; }
};

/// The list of a source that lays voxels bare; see baring_source.hpp.
struct BareList {
  BareBrick* bricks;
  std::uint32_t capacity;
  std::uint32_t* count;

  static BareList in(EditScratch& scratch) {
    return {scratch.bare_bricks.data(), static_cast<std::uint32_t>(scratch.bare_bricks.size()),
            &scratch.records.data()->counters.bare_bricks};
  }

  [[nodiscard]] VOXHOOD_HD std::size_t size() const { return *count <= capacity ? *count : 0; }
};

template <class Source>
concept LaysBare = requires { &Source::lay_bare; };

struct WalkRules {
  bool adds;
  bool is_solid;   ///< Full bricks are left out.
  bool has_index;  ///< Full bricks that could have attributes are kept.

  /// Whether all of the brush's surface needs bricks, to hold its attributes.
  [[nodiscard]] bool needs_skin() const { return adds && has_index; }
};

template <class Source>
struct Walk {
  Source source;
  GridSource old;
  ChangeList list;
  WalkRules rules;

  /// The bricks of a level whose cells are to be visited. Above the root there is one, with one cell.
  [[nodiscard]] VOXHOOD_HD IndexRange parents_at(std::uint32_t level) const {
    if (level == kLevels) return {0, 1};
    const std::uint64_t end = list.end_of(level);
    if (end > list.capacity) return {};
    return {static_cast<std::uint32_t>(end) - atomic_load(list.counters->changes[level]),
            static_cast<std::uint32_t>(end)};
  }

  /// There are 64 items for each parent.
  [[nodiscard]] VOXHOOD_HD EditTally visit(std::uint32_t level, IndexRange parents, std::size_t item) const {
    const auto cell = static_cast<std::uint32_t>(item % 64);
    const bool is_root = level == kLevels;
    const std::uint32_t parent = is_root ? kNoParent : parents.begin + static_cast<std::uint32_t>(item / 64);
    if (((is_root ? 1 : list.changes[parent].to_visit) >> cell & 1) == 0) return {};
    const BrickKey key =
        is_root ? BrickKey{0, 0, 0, kLevels - 1} : BrickKey::of_order(list.changes[parent].order).child(cell);
    return visit(key, parent, is_root ? 0 : parents.end);
  }

  VOXHOOD_HD void commit(const EditTally& tally) const {
    EditTally& all = list.counters->tally;
    if (tally.voxels != 0) atomic_add(all.voxels, tally.voxels);
    if (tally.full_voxels != 0) atomic_add(all.full_voxels, tally.full_voxels);
    all.bounds.widen(tally.bounds);
  }

 private:
  static constexpr std::uint32_t kNoParent = ~0U;

  /// What happens to a brick. It is final if there are no cells to visit.
  struct Verdict {
    std::uint64_t to_visit;
    std::uint64_t cells;  ///< The set cells among those not to visit.
    bool is_full;         ///< Full, and so left out of the table.
  };

  [[nodiscard]] VOXHOOD_HD Verdict judge(BrickKey key, const Node& was, const Node& brush) const {
    const bool is_untouched = brush.cells == 0 || (rules.adds ? was.is_full : was.cells == 0);
    if (is_untouched) return {0, was.cells, was.is_full};
    if (key.level == 0) return judge_voxels(was, brush);
    if (!rules.adds) {
      if (brush.is_full && was.is_full) return {};
      return {was.cells & brush.cells, was.cells & ~brush.cells, false};
    }
    if (brush.is_full && was.cells == 0 && rules.is_solid && !key.is_root()) return {0, kAllCells, true};
    // Whether it comes out full depends on all of its children.
    const bool may_fill = rules.is_solid && (was.cells | brush.cells) == kAllCells;
    const std::uint64_t to_visit = may_fill ? kAllCells : brush.cells;
    return {to_visit, was.cells & ~to_visit, false};
  }

  [[nodiscard]] VOXHOOD_HD Verdict judge_voxels(const Node& was, const Node& brush) const {
    const std::uint64_t cells = rules.adds ? was.cells | brush.cells : was.cells & ~brush.cells;
    const bool may_leave_out = rules.is_solid && (!rules.has_index || (was.cells == 0 && brush.is_full));
    return {0, cells, cells == kAllCells && may_leave_out};
  }

  /// Bare voxels need indices, so the walk descends to them, and their bricks do not count as full.
  [[nodiscard]] VOXHOOD_HD Verdict with_bare_cells(BrickKey key, const Node& was,
                                                   const Verdict& verdict) const {
    if constexpr (LaysBare<Source>) {
      const std::uint64_t bare = verdict.cells != 0 ? source.lay_bare(key, was, verdict.cells) : 0;
      const std::uint64_t to_visit = key.level > 0 ? bare : 0;
      if (bare != 0) return {verdict.to_visit | to_visit, verdict.cells & ~to_visit, false};
    }
    return verdict;
  }

  [[nodiscard]] VOXHOOD_HD EditTally visit(BrickKey key, std::uint32_t parent,
                                           std::uint32_t first_of_level) const {
    const Node was = old.look(key);
    const Node brush = rules.adds || was.cells != 0 ? source.look(key) : Node{};
    const Verdict verdict = with_bare_cells(key, was, judge(key, was, brush));
    const std::uint64_t old_mask = was.is_full ? 0 : was.cells;
    const std::uint64_t new_mask = verdict.is_full ? 0 : verdict.cells;
    if (verdict.to_visit != 0 || new_mask != old_mask) {
      const std::uint64_t place =
          std::uint64_t{first_of_level} + take_number(list.counters->changes[key.level]);
      const std::uint64_t full_cells = was.is_full && key.level > 0 ? verdict.cells : 0;
      if (place < list.capacity) {
        list.changes[place] = {key.order(), verdict.to_visit, new_mask, full_cells,
                               parent,      slot_of(key),     kNoIndex};
      }
    }
    if (verdict.cells != 0) report(key, parent, verdict.is_full);
    if (verdict.to_visit != 0 || verdict.cells == was.cells) return {};
    const std::uint64_t voxels =
        (std::uint64_t{count_bits(verdict.cells)} - count_bits(was.cells)) * voxels_in_cell(key.level);
    return {voxels, verdict.is_full ? voxels : 0, VoxelBounds::of(key, verdict.cells & ~was.cells)};
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t slot_of(BrickKey key) const {
    return old.header == nullptr ? kNoSlot : BrickTable(old.header).position_of(key.order());
  }

  VOXHOOD_HD void report(BrickKey key, std::uint32_t parent, bool is_full) const {
    for (bool is_first = true; (is_first || is_full) && parent != kNoParent; key = key.parent()) {
      Change& above = list.changes[parent];
      const std::uint64_t bit = key.bit_in_parent();
      if (is_first) is_first = atomic_or(above.cells, bit) == 0;
      if (is_full) is_full = (atomic_or(above.full_cells, bit) | bit) == kAllCells;
      parent = above.parent;
    }
  }
};

template <class Source>
struct WalkLevelStep : Walk<Source> {
  std::uint32_t level;
  IndexRange parents;

  EditTally operator()(std::size_t item) const { return this->visit(level, parents, item); }
};

template <class Source, class MaxAt>
void enqueue_walk(Cpu on, const Walk<Source>& walk, MaxAt /*max_at*/) {
  for (std::uint32_t level = kLevels; level > 0; --level) {
    const IndexRange parents = walk.parents_at(level);
    reduce(on, std::size_t{64} * parents.size(), WalkLevelStep<Source>{walk, level, parents});
  }
}

#ifdef __CUDACC__
/// Walks several levels only when launched as a single block.
template <class Source>
__global__ __launch_bounds__(kStepThreads) void walk_kernel(const Walk<Source> walk, std::uint32_t top,
                                                            std::uint32_t bottom) {
  gpu::await_earlier_kernels();
  EditTally tally{};
  for (std::uint32_t level = top; level >= bottom; --level) {
    const IndexRange parents = walk.parents_at(level);
    for (std::size_t item = gpu::thread_index(); item < std::size_t{64} * parents.size();
         item += gpu::thread_count()) {
      tally = tally + walk.visit(level, parents, item);
    }
    __syncthreads();
  }
  commit_block(walk, tally);
}

template <class Source, class MaxAt>
void enqueue_walk(Gpu on, const Walk<Source>& walk, MaxAt max_at) {
  // The levels at the top have few bricks, and a launch for each would be most of a small edit's time.
  std::uint32_t level = kLevels - 1;
  while (level > 1 && max_at(level - 1) <= 8) --level;
  gpu::launch<gpu::Start::early>("walk the levels", walk_kernel<Source>, {1, kStepThreads}, on.stream, walk,
                                 kLevels, level);
  const std::uint64_t max_blocks = 8 * std::uint64_t{gpu::multiprocessor_count()};
  while (--level > 0) {
    const auto blocks = static_cast<std::uint32_t>(
        smaller(divide_up<std::uint64_t>(max_at(level), kStepThreads / 64), max_blocks));
    gpu::launch<gpu::Start::early>("walk a level", walk_kernel<Source>, {blocks, kStepThreads}, on.stream,
                                   walk, level, level);
  }
}
#endif

/// max_at(level) bounds the bricks that the walk lists at a level.
template <class Source, class MaxAt>
void enqueue_walk(const Context& context, const Walk<Source>& walk, MaxAt max_at) {
  on_backend(context, [&](auto backend) { enqueue_walk(backend, walk, max_at); });
}

/// For a source that may be anywhere.
template <class Source>
void enqueue_walk(const Context& context, const Walk<Source>& walk) {
  enqueue_walk(context, walk, [&](std::uint32_t /*level*/) { return std::uint64_t{walk.list.capacity}; });
}

}  // namespace voxhood::detail
