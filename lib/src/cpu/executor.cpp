#include "cpu/jobs.hpp"
#include "voxhood/detail/pack_on_host.hpp"

namespace voxhood::detail {
namespace {

class CpuExecutor final : public Executor {
 public:
  Device& device() override { return host_device(); }
  std::size_t tile_state_bytes(std::uint32_t tiles) override { return host_tile_state_bytes(tiles); }
  void prepare(const BuildJob& job, Stream /*stream*/) override { cpu::prepare(job); }
  void rasterize(const AnyPass& pass, Stream /*stream*/) override { cpu::rasterize(pass); }
  void pack(const BuildJob& job, Stream /*stream*/) override { cpu::pack(job); }
  void run(const ContainsJob& job, Stream /*stream*/) override { cpu::contains(job); }
  void run(const GatherJob& job, Stream /*stream*/) override { cpu::gather(job); }
};

}  // namespace

Executor& cpu_executor() {
  static auto* const executor = new CpuExecutor;
  return *executor;
}

}  // namespace voxhood::detail
