// Empties the scratch table, and turns groups of triangles into footprints.
#pragma once

#include <array>

#include "raster/build_job.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kGroupTriangles = 256;

/// Up to kGroupTriangles footprints, which take their place in the build together.
class FootprintGroup {
 public:
  explicit FootprintGroup(const BuildJob& job) : job_(&job) {}

  void add(std::uint32_t number) {
    Triangle triangle{};
    FootprintOrigin origin{};
    if (job_->read_triangle(number, triangle, origin)) add(Footprint(triangle), origin);
  }

  void add(const Footprint& footprint, FootprintOrigin origin) {
    total_ = total_ + job_->total_of(footprint.triangle(), origin);
    columns_ += footprint.column_count();
    footprints_[count_] = footprint;
    origins_[count_++] = origin;
  }

  void commit() const {
    job_->commit(total_);
    const WorkTotal start = job_->reserve_work(columns_, count_);
    std::uint32_t next_column = start.columns();
    for (std::uint32_t index = 0; index < count_; ++index) {
      job_->store(start.footprints() + index, footprints_[index], next_column, origins_[index]);
      next_column += static_cast<std::uint32_t>(footprints_[index].column_count());
    }
  }

 private:
  std::array<Footprint, kGroupTriangles> footprints_;
  std::array<FootprintOrigin, kGroupTriangles> origins_{};
  const BuildJob* job_;
  TriangleTotal total_{};
  std::uint64_t columns_ = 0;
  std::uint32_t count_ = 0;
};

inline void prepare_group(const BuildJob& job, IndexRange triangles) {
  FootprintGroup group(job);
  for (std::uint32_t number = triangles.begin; number < triangles.end; ++number) group.add(number);
  group.commit();
}

using PrepareGroup = void (*)(const BuildJob& job, IndexRange triangles);

/// Null without vector instructions.
PrepareGroup vector_prepare_group();

inline void prepare(Cpu /*cpu*/, const BuildJob& job) {
  constexpr std::size_t kChunkSlots = 1 << 15;
  const ScratchTable& scratch = job.table.scratch;
  scratch.spill() = {};
  parallel_for(scratch.slot_count(), kChunkSlots,
               [slots = scratch.slots()](std::size_t slot) { slots[slot] = {}; });
  const PrepareGroup tuned = vector_prepare_group();
  const PrepareGroup prepare_one = tuned != nullptr ? tuned : prepare_group;
  parallel_chunks(job.triangles.count(), kGroupTriangles, [&](std::size_t begin, std::size_t end) {
    prepare_one(job, {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
  });
}

}  // namespace voxhood::detail
