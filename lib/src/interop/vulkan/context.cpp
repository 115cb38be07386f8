#include "interop/vulkan/context.hpp"

#include <vector>

#include "interop/vulkan/buffer.hpp"
#include "interop/vulkan/exporter.hpp"

namespace voxhood::detail {

VulkanContext::VulkanContext(const vulkan::Renderer& renderer, const vulkan::InteropSettings& settings)
    : device_(renderer) {
  choose_path(settings.backend, settings.always_copy, [&] { try_sharing(); });
}

VulkanContext::~VulkanContext() { device_.wait_until_idle(); }

void VulkanContext::try_sharing() {
  importer_ = cuda_importer(uuid_of(device_));
  require_exports(device_);
  timeline_ = create_exportable_timeline(device_);
  importer_->import_timeline(export_semaphore(device_, timeline_.get()));
  // Some systems have the extensions, and fail only at the import.
  static_cast<void>(create_buffer(256));
}

StorageLimits VulkanContext::storage_limits() const {
  const VkPhysicalDeviceLimits& limits = device_.properties().limits;
  return {limits.minStorageBufferOffsetAlignment, limits.maxStorageBufferRange};
}

std::unique_ptr<GraphicsBuffer> VulkanContext::create_buffer(std::size_t bytes) {
  // A layer may also be an attribute of instances, one for each voxel.
  return std::make_unique<VulkanBuffer>(
      *this, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
}

void VulkanContext::set_mapped(std::span<const Registration> buffers, bool is_mapped, Stream stream) {
  std::vector<VkCommandBuffer> releases;
  std::vector<VkCommandBuffer> acquires;
  for (const VulkanMapping* buffer : distinct<VulkanMapping>(buffers)) {
    releases.push_back(buffer->release_commands());
    acquires.push_back(buffer->acquire_commands());
  }
  if (releases.empty()) return;
  if (is_mapped) device_.submit(releases, {}, {timeline_.get(), last_signal_ + 1});
  ++last_signal_;
  try {
    if (is_mapped) {
      importer_->enqueue_wait(last_signal_, stream);
      return;
    }
    importer_->enqueue_signal(last_signal_, stream);
  } catch (const Error&) {
    // The queue gets its buffers back, and must not wait for a signal that will never come.
    device_.submit(acquires, {}, {});
    throw;
  }
  device_.submit(acquires, {timeline_.get(), last_signal_}, {});
}

}  // namespace voxhood::detail
