#include "raster/build_steps.hpp"

#include "raster/prepare_cpu.hpp"
#include "voxhood/detail/table/pack.hpp"

#ifdef __CUDACC__
#include "raster/prepare_gpu.cuh"
#endif

namespace voxhood::detail {
namespace {

struct FinishBuildStep {
  BuildJob job;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const { job.finish(); }
};

}  // namespace

std::size_t tile_state_bytes(const Context& context, const TableLimits& limits) {
  return on_backend(context, [&](auto backend) { return tile_state_bytes(backend, tile_count(limits)); });
}

void begin_build(const Context& context, const BuildJob& job) {
  on_backend(context, [&](auto backend) { prepare(backend, job); });
}

void end_build(const Context& context, const BuildJob& job) {
  on_backend(context, [&](auto backend) { pack(backend, job.table); });
  for_each(context, 1, FinishBuildStep{job});
}

}  // namespace voxhood::detail
