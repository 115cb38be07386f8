// Empties the scratch table, and turns groups of triangles into footprints.
#pragma once

#include <array>

#include "raster/build_job.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kGroupTriangles = 256;

inline void prepare_group(const BuildJob& job, IndexRange triangles) {
  std::array<Footprint, kGroupTriangles> footprints;
  std::array<FootprintOrigin, kGroupTriangles> origins{};
  std::uint32_t count = 0;
  std::uint64_t columns = 0;
  TriangleTotal total{};
  for (std::uint32_t index = triangles.begin; index < triangles.end; ++index) {
    Triangle triangle{};
    if (!job.read_triangle(index, triangle, origins[count])) continue;
    total = total + job.total_of(triangle, origins[count]);
    footprints[count] = Footprint(triangle);
    columns += footprints[count++].column_count();
  }
  job.commit(total);
  const WorkTotal start = job.reserve_work(columns, count);
  std::uint32_t next_column = start.columns();
  for (std::uint32_t index = 0; index < count; ++index) {
    job.store(start.footprints() + index, footprints[index], next_column, origins[index]);
    next_column += static_cast<std::uint32_t>(footprints[index].column_count());
  }
}

inline void prepare(Cpu /*cpu*/, const BuildJob& job) {
  constexpr std::size_t kChunkSlots = 1 << 15;
  const ScratchTable& scratch = job.table.scratch;
  scratch.spill() = {};
  parallel_for(scratch.slot_count(), kChunkSlots,
               [slots = scratch.slots()](std::size_t slot) { slots[slot] = {}; });
  parallel_chunks(job.triangles.count(), kGroupTriangles, [&](std::size_t begin, std::size_t end) {
    prepare_group(job, {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
  });
}

}  // namespace voxhood::detail
