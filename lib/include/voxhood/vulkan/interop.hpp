// Shares buffers between a Vulkan device and a back end. docs/vulkan.md is the manual.
//
// Constructors, destructors and with_mapped use the renderer's queue, so no other thread may use it, or this
// interop, during those calls. Destroy the interop and all its objects before the device.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "voxhood/backend.hpp"

namespace voxhood::detail {
class Resident;
class VulkanContext;
}  // namespace voxhood::detail

namespace voxhood::vulkan {

/// The device extensions through which CUDA shares memory on this system. Enable those that the device has,
/// and with them the feature timelineSemaphore of Vulkan 1.2. Without them the interop copies.
std::span<const char* const> device_extensions();

/// The renderer's own objects.
struct Renderer {
  PFN_vkGetInstanceProcAddr load = nullptr;  ///< vkGetInstanceProcAddr: the linked one, volk's, or SDL's.
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;  ///< The queue whose commands use the shared buffers.
  std::uint32_t queue_family = 0;
};

/// What a SharedGrid, a SharedField and a SharedBuffer have in common. Move-only. Its destructor waits until
/// the renderer's queue is idle.
class Shared {
 public:
  Shared(Shared&& other) noexcept;
  Shared& operator=(Shared&& other) noexcept;
  ~Shared();

 protected:
  explicit Shared(std::shared_ptr<detail::Resident> resident);
  [[nodiscard]] detail::Resident& resident() const;

 private:
  friend class Interop;

  std::shared_ptr<detail::Resident> resident_;
};

struct InteropSettings {
  Backend backend = Backend::automatic;

  /// Copy through host memory even where CUDA could work in Vulkan's buffers.
  bool always_copy = false;
};

/// The link between a Vulkan queue and a back end. Copies share one link.
class Interop {
 public:
  /// If the physical device is a CUDA device too, it becomes the thread's current device. Throws if a member
  /// of `renderer` is null or out of range, or if CUDA is asked for by name and cannot be used.
  explicit Interop(const Renderer& renderer, const InteropSettings& settings = {});

  /// Backend::cpu or Backend::cuda.
  [[nodiscard]] Backend backend() const;

  /// Why data is copied through host memory; empty if CUDA works in Vulkan's buffers.
  [[nodiscard]] std::string_view why_copying() const;

  /// Hands grids, fields and buffers to the back end, calls `work`, and returns them to Vulkan, even if
  /// `work` throws. What `work` enqueues on the stream runs after the commands submitted to the queue so far,
  /// and before those submitted later; the renderer needs no barrier or semaphore for that. The call waits
  /// only if data is copied through the host, or a grid or field has grown.
  void with_mapped(const std::vector<std::reference_wrapper<Shared>>& objects,
                   const std::function<void()>& work, Stream stream = nullptr) const;

 private:
  friend class SharedBuffer;
  friend class SharedField;
  friend class SharedGrid;

  /// Throws if the interop has been moved from.
  [[nodiscard]] const std::shared_ptr<detail::VulkanContext>& context() const;

  std::shared_ptr<detail::VulkanContext> context_;
};

}  // namespace voxhood::vulkan
