#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "interop/graphics_context.hpp"
#include "interop/vulkan/device.hpp"
#include "interop/vulkan/importer.hpp"

namespace voxhood::detail {

/// The link to a Vulkan queue. The queue and the stream take turns on one timeline semaphore: each signals
/// the next value when it is done with the buffers, and the other waits for that value.
class VulkanContext final : public GraphicsContext {
 public:
  VulkanContext(const vulkan::Renderer& renderer, const vulkan::InteropSettings& settings);
  ~VulkanContext() override;

  [[nodiscard]] const VulkanDevice& device() const { return device_; }

  /// Not for an interop that copies.
  [[nodiscard]] Importer& importer() const { return *importer_; }

  [[nodiscard]] std::string device_name() const override { return device_.properties().deviceName; }
  [[nodiscard]] StorageLimits storage_limits() const override;
  [[nodiscard]] std::unique_ptr<GraphicsBuffer> create_buffer(std::size_t bytes) override;
  void set_mapped(std::span<const Registration> buffers, bool is_mapped, Stream stream) override;

 private:
  void try_sharing();

  VulkanDevice device_;
  VulkanObject<VkSemaphore> timeline_;
  std::unique_ptr<Importer> importer_;
  std::uint64_t last_signal_ = 0;
};

}  // namespace voxhood::detail
