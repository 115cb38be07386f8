#include <cstring>
#include <string>

#include "interop/vulkan/importer.hpp"
#include "voxhood/detail/exec/place.hpp"

#ifdef VOXHOOD_WITH_CUDA
#include "voxhood/detail/exec/cuda_check.hpp"

namespace voxhood::detail {
namespace {

// CUDA takes a file descriptor over if the import succeeds. An NT handle always stays the caller's.
#ifdef _WIN32
constexpr auto kCudaMemoryHandle = cudaExternalMemoryHandleTypeOpaqueWin32;
constexpr auto kCudaTimelineHandle = cudaExternalSemaphoreHandleTypeTimelineSemaphoreWin32;
constexpr bool kImportTakesHandle = false;

template <class Description>
void set_handle(Description& description, const SystemHandle& handle) {
  description.handle.win32.handle = handle.get();
}
#else
constexpr auto kCudaMemoryHandle = cudaExternalMemoryHandleTypeOpaqueFd;
constexpr auto kCudaTimelineHandle = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
constexpr bool kImportTakesHandle = true;

template <class Description>
void set_handle(Description& description, const SystemHandle& handle) {
  description.handle.fd = handle.get();
}
#endif

/// CUDA wants all unused bytes zero, and {} would set only the first member of each union.
template <class Struct>
void set_to_zero(Struct& value) {
  std::memset(&value, 0, sizeof value);
}

class CudaImporter final : public Importer {
 public:
  ~CudaImporter() override {
    if (timeline_ == nullptr) return;
    const DeviceScope scope(place_);
    gpu::succeeded(cudaDestroyExternalSemaphore(timeline_));
  }

  std::shared_ptr<std::byte> import_memory(SystemHandle handle, std::size_t bytes) override {
    const DeviceScope scope(place_);
    cudaExternalMemoryHandleDesc description;
    set_to_zero(description);
    description.type = kCudaMemoryHandle;
    set_handle(description, handle);
    description.size = bytes;
    description.flags = cudaExternalMemoryDedicated;
    cudaExternalMemory_t memory = nullptr;
    gpu::check(cudaImportExternalMemory(&memory, &description),
               ("import " + std::to_string(bytes) + " bytes of Vulkan's memory").c_str());
    if (kImportTakesHandle) handle.release();

    cudaExternalMemoryBufferDesc whole;
    set_to_zero(whole);
    whole.size = bytes;
    void* first = nullptr;
    const cudaError_t result = cudaExternalMemoryGetMappedBuffer(&first, memory, &whole);
    if (result != cudaSuccess) cudaDestroyExternalMemory(memory);
    gpu::check(result, "map Vulkan's memory");
    return {static_cast<std::byte*>(first), [memory, place = place_](std::byte* mapped) {
              const DeviceScope on_its_device(place);
              gpu::succeeded(cudaFree(mapped));
              gpu::succeeded(cudaDestroyExternalMemory(memory));
            }};
  }

  void import_timeline(SystemHandle handle) override {
    cudaExternalSemaphoreHandleDesc description;
    set_to_zero(description);
    description.type = kCudaTimelineHandle;
    set_handle(description, handle);
    cudaExternalSemaphore_t timeline = nullptr;
    gpu::check(cudaImportExternalSemaphore(&timeline, &description), "import Vulkan's timeline semaphore");
    if (kImportTakesHandle) handle.release();
    timeline_ = timeline;
  }

  void enqueue_wait(std::uint64_t value, Stream stream) override {
    cudaExternalSemaphoreWaitParams wait;
    set_to_zero(wait);
    wait.params.fence.value = value;
    gpu::check(cudaWaitExternalSemaphoresAsync(&timeline_, &wait, 1, stream), "wait for Vulkan's semaphore");
  }

  void enqueue_signal(std::uint64_t value, Stream stream) override {
    cudaExternalSemaphoreSignalParams signal;
    set_to_zero(signal);
    signal.params.fence.value = value;
    gpu::check(cudaSignalExternalSemaphoresAsync(&timeline_, &signal, 1, stream),
               "signal Vulkan's semaphore");
  }

 private:
  Place place_ = place_for(Backend::cuda);
  cudaExternalSemaphore_t timeline_ = nullptr;
};

}  // namespace

std::unique_ptr<Importer> cuda_importer(const DeviceUuid& uuid) {
  int count = 0;
  gpu::check(cudaGetDeviceCount(&count), "count its devices");
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    gpu::check(cudaGetDeviceProperties(&properties, device), "describe a device");
    if (std::memcmp(properties.uuid.bytes, uuid.data(), uuid.size()) != 0) continue;
    gpu::check(cudaSetDevice(device), "use the renderer's device");
    return std::make_unique<CudaImporter>();
  }
  throw Error("it is another GPU: no CUDA device has its UUID");
}

}  // namespace voxhood::detail
#else
std::unique_ptr<voxhood::detail::Importer> voxhood::detail::cuda_importer(const DeviceUuid& /*uuid*/) {
  throw Error(std::string(why_no_cuda()));
}
#endif
