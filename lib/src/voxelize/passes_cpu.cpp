#include "voxelize/passes_cpu.hpp"

#include <array>
#include <cstdint>
#include <span>

#include "raster/rasterize_cpu.hpp"
#include "table/merge_cpu.hpp"
#include "voxelize/cover_vectors.hpp"

namespace voxhood::detail {
namespace {

static_assert(CoveredBricks::kCapacity <= BatchMerger::kMaxFragments);

template <class Element>
using ForCoveredBricks = std::array<Element, CoveredBricks::kCapacity>;

// NOLINTBEGIN(*-member-init): the arrays are written before they are read.

template <class Cover>
std::uint32_t apply_pass(const SurfacePass<Cover>& /*pass*/, const CoveredBricks& bricks,
                         const BatchMerger& merger) {
  ForCoveredBricks<Fragment> fragments;
  ForCoveredBricks<std::uint32_t> slots;
  for (std::uint32_t index = 0; index < bricks.count; ++index) {
    fragments[index] = {bricks.orders[index], bricks.met[index]};
  }
  return merger.merge({fragments.data(), bricks.count}, slots.data());
}

/// A brick of a batch, as a solid counts it.
struct CountedBrick {
  std::uint32_t index;
  std::int8_t winding;
  bool adds_shell;
};

/// The crossings of a batch. They are listed without a branch, since few bricks have each kind.
class CrossingList {
 public:
  explicit CrossingList(const Windings& windings) : windings_(windings) {}

  void add(const CoveredBricks& bricks, const CountedBrick& brick, std::uint32_t slot) {
    const bool is_turned = brick.winding < 0;
    windings_.prefetch_for(slot);
    add_steps({bricks.entering[brick.index], slot, !is_turned});
    add_steps({bricks.leaving[brick.index], slot, is_turned});
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      const std::uint32_t line = bricks.lines[brick.index] >> 8 * axis;
      const bool enters = ((line & CoveredBricks::kEnters) != 0) != is_turned;
      const bool is_early = (line & CoveredBricks::kIsEarly) != 0;
      lines_[line_count_] = {&windings_[slot].lines[2 * axis + (is_early ? 1 : 0)], enters ? 1U : ~0U};
      line_count_ += line & CoveredBricks::kExists;
    }
  }

  /// `is_alone` is as for a BatchMerger.
  void count(bool is_alone) const {
    for (const CrossedSteps& steps : std::span(steps_).first(step_count_)) {
      std::uint64_t& lowest = windings_[steps.slot].lowest_planes[steps.enters ? 1 : 0];
      if (is_alone && (lowest & steps.cells) == 0) {
        lowest |= steps.cells;
      } else {
        windings_.add(steps.slot, steps.enters, steps.cells, 1);
      }
    }
    for (const CrossedLine& line : std::span(lines_).first(line_count_)) {
      if (is_alone) {
        *line.net += line.change;
      } else {
        atomic_add(*line.net, line.change);
      }
    }
  }

 private:
  struct CrossedSteps {
    std::uint64_t cells;
    std::uint32_t slot;
    bool enters;
  };

  struct CrossedLine {
    std::uint32_t* net;
    std::uint32_t change;
  };

  void add_steps(const CrossedSteps& steps) {
    steps_[step_count_] = steps;
    step_count_ += steps.cells != 0 ? 1U : 0U;
  }

  Windings windings_;
  std::array<CrossedSteps, std::size_t{2} * CoveredBricks::kCapacity> steps_;
  std::array<CrossedLine, std::size_t{3} * CoveredBricks::kCapacity> lines_;
  std::size_t step_count_ = 0;
  std::size_t line_count_ = 0;
};

template <bool kFindsShell>
std::uint32_t apply_pass(const SolidPass<kFindsShell>& pass, const CoveredBricks& bricks,
                         const BatchMerger& merger) {
  const BuildJob& job = pass.job;
  const bool has_index = kFindsShell && job.table.limits.has_index;
  ForCoveredBricks<Fragment> fragments;
  ForCoveredBricks<CountedBrick> counted;
  std::uint32_t count = 0;
  for (std::uint32_t index = 0; index < bricks.count; ++index) {
    const FootprintOrigin origin = job.origins[bricks.footprints[index]];
    const bool adds_shell = kFindsShell && pass.is_filled && !job.is_cap(origin);
    const std::uint64_t met = adds_shell || has_index ? bricks.met[index] : 0;
    const std::uint64_t crossed =
        bricks.entering[index] | bricks.leaving[index] | (bricks.lines[index] & CoveredBricks::kAnyExists);
    fragments[count] = {bricks.orders[index], adds_shell ? met : 0};
    counted[count] = {index, origin.winding, adds_shell};
    count += (met | (origin.winding != 0 ? crossed : 0)) != 0 ? 1U : 0U;
  }
  ForCoveredBricks<std::uint32_t> slots;
  std::uint32_t claimed = merger.merge({fragments.data(), count}, slots.data());
  CrossingList crossings(pass.windings);
  for (std::uint32_t next = 0; next < count; ++next) {
    if (counted[next].winding != 0 && slots[next] != kNoSlot) {
      crossings.add(bricks, counted[next], slots[next]);
    }
  }
  crossings.count(merger.is_alone());

  // As in SolidPass: the outermost voxels need a brick to have an index.
  for (std::uint32_t next = 0; has_index && next < count; ++next) {
    if (counted[next].adds_shell || slots[next] == kNoSlot) continue;
    for_each_beside(BrickKey::of_order(fragments[next].order), bricks.met[counted[next].index],
                    [&](BrickKey other, std::uint64_t /*cells*/) {
                      claimed += job.table.scratch.merge(other, 0).claimed;
                    });
  }
  return claimed;
}

// NOLINTEND(*-member-init)

template <class Cover>
std::uint32_t apply_pass(const PaintPass<Cover>& pass, const CoveredBricks& bricks,
                         const BatchMerger& /*merger*/) {
  for (std::uint32_t index = 0; index < bricks.count; ++index) {
    pass.paint(bricks.footprints[index], BrickKey::of_order(bricks.orders[index]), bricks.met[index]);
  }
  return 0;
}

template <class Pass>
void rasterize_in_lanes(const Pass& pass, Target target, bool wants_voxels = true,
                        bool wants_crossings = false) {
  const CoverColumns cover_columns = vector_cover_columns();
  if (cover_columns == nullptr) {
    rasterize_each_brick(pass);
    return;
  }
  struct Applied {
    const Pass* pass;
    BatchMerger merger;
  };
  const Applied applied{&pass, {pass.job.table.scratch, allowed_threads() == 1}};
  const auto apply = [](const void* erased, const CoveredBricks& bricks) {
    const auto* const own = static_cast<const Applied*>(erased);
    return apply_pass(*own->pass, bricks, own->merger);
  };
  const CoverJob job{&pass.job, pass.work().footprints(), target, wants_voxels, wants_crossings, apply,
                     &applied};
  for_each_column_chunk(pass, [&](IndexRange columns) { return cover_columns(job, columns); });
}

}  // namespace

void rasterize(Cpu /*cpu*/, const SurfacePass<WholeCover<Target::cube>>& pass) {
  rasterize_in_lanes(pass, Target::cube);
}

void rasterize(Cpu /*cpu*/, const SurfacePass<WholeCover<Target::octahedron>>& pass) {
  rasterize_in_lanes(pass, Target::octahedron);
}

void rasterize(Cpu /*cpu*/, const SolidPass<true>& pass) {
  rasterize_in_lanes(pass, Target::cube, /*wants_voxels=*/true, /*wants_crossings=*/true);
}

void rasterize(Cpu /*cpu*/, const SolidPass<false>& pass) {
  rasterize_in_lanes(pass, Target::cube, /*wants_voxels=*/false, /*wants_crossings=*/true);
}

void rasterize(Cpu /*cpu*/, const PaintPass<WholeCover<Target::cube>>& pass) {
  rasterize_in_lanes(pass, Target::cube);
}

void rasterize(Cpu /*cpu*/, const PaintPass<WholeCover<Target::octahedron>>& pass) {
  rasterize_in_lanes(pass, Target::octahedron);
}

}  // namespace voxhood::detail
