// The tiles are packed, then one thread writes the header and the status.
#include "gpu/jobs.cuh"
#include "voxelize/build_job.hpp"
#include "voxhood/detail/pack_on_gpu.cuh"

namespace voxhood::detail::gpu {
namespace {

__global__ void finish_kernel(const BuildJob job) {
  await_earlier_kernels();
  job.finish();
}

}  // namespace

void pack(const BuildJob& job, Stream stream) {
  pack_on_gpu(job.table, stream);
  launch<Start::early>("finish the table", finish_kernel, {1, 1}, stream, job);
}

}  // namespace voxhood::detail::gpu
