// A pass over the candidate bricks. Each thread takes chunks of the numbered columns.
#pragma once

#include <algorithm>

#include "raster/build_job.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

/// Returns how many bricks the columns added.
template <class Pass>
std::uint32_t rasterize_chunk(const Pass& pass, IndexRange columns, std::uint32_t footprint_count) {
  const BuildJob& job = pass.job;
  const std::uint32_t* const starts = job.first_columns;
  auto owner = static_cast<std::uint32_t>(std::upper_bound(starts, starts + footprint_count, columns.begin) -
                                          starts - 1);
  std::uint32_t bricks = 0;
  for (std::uint32_t column = columns.begin; column < columns.end; ++column) {
    if (owner + 1 < footprint_count && starts[owner + 1] == column) ++owner;
    const Footprint& footprint = job.footprints[owner];
    const Candidates candidates = footprint.candidates(column - starts[owner]);
    for (std::uint32_t index = 0; index < candidates.count; ++index) {
      bricks += pass(owner, footprint.triangle(), candidates.brick(index));
    }
  }
  return bricks;
}

template <class Pass>
void rasterize(Cpu /*cpu*/, const Pass& pass) {
  constexpr std::size_t kChunkColumns = 1024;
  const WorkTotal work = pass.work();
  parallel_chunks(work.columns(), kChunkColumns, [&](std::size_t begin, std::size_t end) {
    const IndexRange columns{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    atomic_add(pass.job.table.counters->survey.bricks, rasterize_chunk(pass, columns, work.footprints()));
  });
}

}  // namespace voxhood::detail
