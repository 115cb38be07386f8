// A pass over the candidate bricks. Each thread takes chunks of the numbered columns.
#pragma once

#include <algorithm>

#include "raster/build_job.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

/// The footprint that a column belongs to.
inline std::uint32_t owner_of(const BuildJob& job, std::uint32_t column, std::uint32_t footprint_count) {
  const std::uint32_t* const starts = job.first_columns;
  return static_cast<std::uint32_t>(std::upper_bound(starts, starts + footprint_count, column) - starts - 1);
}

/// Returns how many bricks the columns added.
template <class Pass>
std::uint32_t rasterize_chunk(const Pass& pass, IndexRange columns, std::uint32_t footprint_count) {
  const BuildJob& job = pass.job;
  const std::uint32_t* const starts = job.first_columns;
  std::uint32_t owner = owner_of(job, columns.begin, footprint_count);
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

/// visit(columns) returns how many bricks it added.
template <class Pass, class Visit>
void for_each_column_chunk(const Pass& pass, Visit visit) {
  constexpr std::size_t kChunkColumns = 2048;
  parallel_chunks(pass.work().columns(), kChunkColumns, [&](std::size_t begin, std::size_t end) {
    const IndexRange columns{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    atomic_add(pass.job.table.counters->survey.bricks, visit(columns));
  });
}

template <class Pass>
void rasterize_each_brick(const Pass& pass) {
  const std::uint32_t footprints = pass.work().footprints();
  for_each_column_chunk(pass, [&](IndexRange columns) { return rasterize_chunk(pass, columns, footprints); });
}

template <class Pass>
void rasterize(Cpu /*cpu*/, const Pass& pass) {
  rasterize_each_brick(pass);
}

}  // namespace voxhood::detail
