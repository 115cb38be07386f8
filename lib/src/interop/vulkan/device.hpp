// The renderer's device: its functions, found through the renderer's loader, and the few things that the
// library does with them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include "voxhood/error.hpp"
#include "voxhood/vulkan/interop.hpp"

namespace voxhood::detail {

void check_vulkan(VkResult result, const std::string& doing);

/// Owns a Vulkan object, which may be null.
template <class Handle>
class VulkanObject {
 public:
  VulkanObject() = default;
  VulkanObject(Handle handle, std::function<void(Handle)> destroy)
      : handle_(handle), destroy_(std::move(destroy)) {}

  VulkanObject(VulkanObject&& other) noexcept { *this = std::move(other); }

  /// The other one gets this one's object, and destroys it in turn.
  VulkanObject& operator=(VulkanObject&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }

  ~VulkanObject() {
    if (handle_ != VK_NULL_HANDLE) destroy_(handle_);
  }

  [[nodiscard]] Handle get() const { return handle_; }

 private:
  Handle handle_ = VK_NULL_HANDLE;
  std::function<void(Handle)> destroy_;
};

/// A buffer with an allocation of its own.
struct BoundBuffer {
  VulkanObject<VkDeviceMemory> memory;
  VulkanObject<VkBuffer> buffer;
  VkDeviceSize allocated_bytes = 0;  ///< The driver may want more than the buffer's size.
};

/// A point on a timeline semaphore; none if the semaphore is null.
struct TimelinePoint {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  std::uint64_t value = 0;
};

class VulkanDevice {
 public:
  using Commands = VulkanObject<VkCommandBuffer>;

  explicit VulkanDevice(const vulkan::Renderer& renderer);
  VulkanDevice(const VulkanDevice&) = delete;
  VulkanDevice& operator=(const VulkanDevice&) = delete;
  ~VulkanDevice() = default;

  [[nodiscard]] const vulkan::Renderer& renderer() const { return renderer_; }
  [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }

  /// Whether the device was made with the version or the extension that has this function.
  [[nodiscard]] bool has_function(const char* name) const {
    return find_for_device_(renderer_.device, name) != nullptr;
  }

  /// These two throw if there is no such function.
  template <class Function>
  [[nodiscard]] Function instance_function(const char* name) const {
    return reinterpret_cast<Function>(required(renderer_.load(renderer_.instance, name), name));
  }

  template <class Function>
  [[nodiscard]] Function function(const char* name) const {
    return reinterpret_cast<Function>(required(find_for_device_(renderer_.device, name), name));
  }

  /// In the device's memory. With a handle type, the memory can be exported, and is a dedicated allocation.
  [[nodiscard]] BoundBuffer create_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage,
                                          VkExternalMemoryHandleTypeFlags handle_type) const;

  /// For transfers, in coherent host memory that stays mapped at `mapped`.
  [[nodiscard]] BoundBuffer create_staging(VkDeviceSize bytes, std::byte*& mapped) const;

  /// An exportable timeline semaphore at zero.
  [[nodiscard]] VulkanObject<VkSemaphore> create_timeline(
      VkExternalSemaphoreHandleTypeFlags handle_type) const;

  /// Commands that pass a buffer from one queue family to another. They can be pending many times at once.
  [[nodiscard]] Commands record_handover(VkBuffer buffer, std::uint32_t from, std::uint32_t to) const;

  void submit(std::span<const VkCommandBuffer> commands, TimelinePoint wait, TimelinePoint signal) const;

  /// Runs after the queue's earlier commands, and waits.
  void copy(VkBuffer source, VkBuffer destination, std::span<const VkBufferCopy> regions) const;

  /// For destructors. A lost device counts as idle.
  void wait_until_idle() const noexcept { wait_for_queue_(renderer_.queue); }

 private:
  static PFN_vkVoidFunction required(PFN_vkVoidFunction function, const char* name);

  template <class Handle>
  [[nodiscard]] VulkanObject<Handle> owned(Handle handle, const char* destroyer) const;

  /// `extras` is the pNext of the buffer, and below of the allocation.
  [[nodiscard]] BoundBuffer create_unbound(VkDeviceSize bytes, VkBufferUsageFlags usage,
                                           const void* extras) const;

  /// Takes a memory type with `wanted` and `preferred` if there is one.
  void allocate(BoundBuffer& bound, VkMemoryPropertyFlags wanted, VkMemoryPropertyFlags preferred,
                const void* extras) const;
  [[nodiscard]] Commands record(const std::function<void(VkCommandBuffer)>& write) const;

  vulkan::Renderer renderer_;
  PFN_vkGetDeviceProcAddr find_for_device_ = nullptr;
  PFN_vkQueueSubmit submit_ = nullptr;
  PFN_vkQueueWaitIdle wait_for_queue_ = nullptr;
  VkPhysicalDeviceProperties properties_{};
  VkPhysicalDeviceMemoryProperties memory_{};
  VulkanObject<VkCommandPool> pool_;
};

}  // namespace voxhood::detail
