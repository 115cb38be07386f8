// Gives Vulkan's memory and semaphores to another API: as file descriptors, or on Windows as NT handles.
#pragma once

#include <array>
#include <cstdint>

#include "interop/vulkan/device.hpp"

namespace voxhood::detail {

/// Owns an exported handle.
class SystemHandle {
 public:
#ifdef _WIN32
  using Native = void*;
  static constexpr Native kNone = nullptr;
#else
  using Native = int;
  static constexpr Native kNone = -1;
#endif

  explicit SystemHandle(Native native) : native_(native) {}
  SystemHandle(const SystemHandle&) = delete;
  SystemHandle& operator=(const SystemHandle&) = delete;
  ~SystemHandle();

  [[nodiscard]] Native get() const { return native_; }

  /// For when an import has taken the handle over.
  void release() { native_ = kNone; }

 private:
  Native native_;
};

using DeviceUuid = std::array<std::uint8_t, VK_UUID_SIZE>;

/// Throws if the device lacks Vulkan 1.2.
DeviceUuid uuid_of(const VulkanDevice& device);

/// Throws, with the cause, unless the device can export buffers and timeline semaphores.
void require_exports(const VulkanDevice& device);

/// These two throw if the device cannot export such an object.
BoundBuffer create_exportable_buffer(const VulkanDevice& device, VkDeviceSize bytes,
                                     VkBufferUsageFlags usage);
VulkanObject<VkSemaphore> create_exportable_timeline(const VulkanDevice& device);

SystemHandle export_memory(const VulkanDevice& device, VkDeviceMemory memory);
SystemHandle export_semaphore(const VulkanDevice& device, VkSemaphore semaphore);

}  // namespace voxhood::detail
