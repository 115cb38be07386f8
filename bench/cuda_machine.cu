#include "common/cuda_handles.cuh"
#include "machine.hpp"

namespace voxhood::bench {
namespace {

using test::check_cuda;

constexpr std::size_t kThreads = 256;

__global__ void read_kernel(const std::uint32_t* table, std::size_t table_size, std::uint8_t* results,
                            std::size_t reads) {
  const std::size_t read = blockIdx.x * kThreads + threadIdx.x;
  if (read < reads) results[read] = static_cast<std::uint8_t>(__ldg(table + random_index(read, table_size)));
}

__global__ void profiler_mark() {}

class CudaMachine final : public Machine {
 public:
  [[nodiscard]] std::string name() const override {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, 0));
    return properties.name;
  }

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] Stream stream() const override { return stream_.get(); }

  double milliseconds_of(const Work& work) override {
    check_cuda(cudaEventRecord(start_.get(), stream()));
    work();
    check_cuda(cudaEventRecord(end_.get(), stream()));
    check_cuda(cudaEventSynchronize(end_.get()));
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()));
    return milliseconds;
  }

  Work as_graph(const Work& work) override {
    const std::shared_ptr<CUgraphExec_st> graph = test::capture(stream(), work);
    return [this, graph] { check_cuda(cudaGraphLaunch(graph.get(), stream())); };
  }

  void mark_for_profiler() override {
    profiler_mark<<<1, 1, 0, stream()>>>();
    check_cuda(cudaGetLastError());
  }

  void copy(std::span<const std::uint32_t> from, std::span<std::uint32_t> to) override {
    check_cuda(
        cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyDeviceToDevice, stream()));
  }

  void read_randomly(std::span<const std::uint32_t> table, std::span<std::uint8_t> results) override {
    const auto blocks = static_cast<unsigned>((results.size() + kThreads - 1) / kThreads);
    read_kernel<<<blocks, kThreads, 0, stream()>>>(table.data(), table.size(), results.data(),
                                                   results.size());
    check_cuda(cudaGetLastError());
  }

 private:
  test::Owned<CUstream_st> stream_ = test::new_stream();
  test::Owned<CUevent_st> start_ = test::new_event();
  test::Owned<CUevent_st> end_ = test::new_event();
};

}  // namespace

std::unique_ptr<Machine> cuda_machine() { return std::make_unique<CudaMachine>(); }

}  // namespace voxhood::bench
