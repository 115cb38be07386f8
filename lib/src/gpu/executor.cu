#include "gpu/jobs.cuh"
#include "voxhood/detail/cuda_device.cuh"
#include "voxhood/detail/pack_on_gpu.cuh"

namespace voxhood::detail {
namespace {

class CudaExecutor final : public Executor {
 public:
  Device& device() override { return gpu::cuda_device(); }
  std::size_t tile_state_bytes(std::uint32_t tiles) override { return gpu::tile_state_bytes(tiles); }

  void prepare(const BuildJob& job, Stream stream) override { gpu::prepare(job, stream); }
  void rasterize(const AnyPass& pass, Stream stream) override { gpu::rasterize(pass, stream); }
  void pack(const BuildJob& job, Stream stream) override { gpu::pack(job, stream); }
  void run(const ContainsJob& job, Stream stream) override { gpu::contains(job, stream); }
  void run(const GatherJob& job, Stream stream) override { gpu::gather(job, stream); }
};

}  // namespace

Executor& cuda_executor() {
  static auto* const executor = new CudaExecutor;
  return *executor;
}

std::string_view find_cuda_obstacle() { return gpu::cuda_obstacle<Executor>(); }

}  // namespace voxhood::detail
