#include <algorithm>
#include <array>

#include "cpu/jobs.hpp"
#include "voxelize/passes.hpp"
#include "voxhood/detail/pack_on_host.hpp"

namespace voxhood::detail::cpu {
namespace {

constexpr std::uint32_t kGroupTriangles = 256;
constexpr std::uint32_t kChunkColumns = 1024;

void empty_scratch(const ScratchTable& scratch) {
  scratch.spill() = {};
#pragma omp parallel for schedule(static)
  for (std::uint32_t slot = 0; slot < scratch.slot_count(); ++slot) scratch.slots()[slot] = {};
}

void prepare_group(const BuildJob& job, IndexRange triangles) {
  std::array<Sweep, kGroupTriangles> sweeps;
  std::array<SweepOrigin, kGroupTriangles> origins{};
  std::uint32_t count = 0;
  std::uint64_t columns = 0;
  TriangleTotal total{};
  for (std::uint32_t index = triangles.begin; index < triangles.end; ++index) {
    Triangle triangle{};
    if (!job.read_triangle(index, triangle, origins[count])) continue;
    total = total + job.total_of(triangle, origins[count]);
    sweeps[count] = Sweep(triangle);
    columns += sweeps[count++].column_count();
  }
  job.commit(total);
  const WorkTotal start = job.reserve_work(columns, count);
  std::uint32_t next_column = start.columns();
  for (std::uint32_t index = 0; index < count; ++index) {
    job.store(start.sweeps() + index, sweeps[index], next_column, origins[index]);
    next_column += static_cast<std::uint32_t>(sweeps[index].column_count());
  }
}

/// Returns how many bricks the columns added.
template <class Pass>
std::uint32_t rasterize_chunk(const Pass& pass, IndexRange columns, std::uint32_t sweep_count) {
  const BuildJob& job = pass.job;
  const std::uint32_t* const starts = job.first_columns;
  auto owner =
      static_cast<std::uint32_t>(std::upper_bound(starts, starts + sweep_count, columns.begin) - starts - 1);
  std::uint32_t bricks = 0;
  for (std::uint32_t column = columns.begin; column < columns.end; ++column) {
    if (owner + 1 < sweep_count && starts[owner + 1] == column) ++owner;
    const Sweep& sweep = job.sweeps[owner];
    const Candidates candidates = sweep.candidates(column - starts[owner]);
    for (std::uint32_t index = 0; index < candidates.count; ++index) {
      bricks += pass(owner, sweep.triangle(), candidates.brick(index));
    }
  }
  return bricks;
}

template <class Pass>
void rasterize_all(const Pass& pass) {
  const WorkTotal work = pass.work();
  const std::uint32_t columns = work.columns();
  std::uint32_t bricks = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : bricks)
  for (std::uint32_t first = 0; first < columns; first += kChunkColumns) {
    bricks += rasterize_chunk(pass, {first, std::min(first + kChunkColumns, columns)}, work.sweeps());
  }
  pass.job.table.counters->survey.bricks += bricks;
}

}  // namespace

void prepare(const BuildJob& job) {
  empty_scratch(job.table.scratch);
  const std::uint32_t triangles = job.triangles.count();
#pragma omp parallel for schedule(static)
  for (std::uint32_t first = 0; first < triangles; first += kGroupTriangles) {
    prepare_group(job, {first, std::min(first + kGroupTriangles, triangles)});
  }
}

void rasterize(const AnyPass& pass) {
  std::visit([](const auto& chosen) { rasterize_all(chosen); }, pass.pass);
}

void pack(const BuildJob& job) {
  pack_on_host(job.table);
  job.finish();
}

}  // namespace voxhood::detail::cpu
