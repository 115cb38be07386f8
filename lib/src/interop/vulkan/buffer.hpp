// A buffer on the renderer's device, which CUDA has imported or which is copied through a staging buffer.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>

#include "interop/vulkan/context.hpp"

namespace voxhood::detail {

class VulkanMapping final : public Mapping {
 public:
  VulkanMapping(const VulkanContext& context, const BoundBuffer& bound, std::size_t bytes);

  [[nodiscard]] std::span<std::byte> bytes() const override { return {first_.get(), bytes_}; }

  /// These pass the buffer from the renderer's queue family to CUDA, and back.
  [[nodiscard]] VkCommandBuffer release_commands() const { return release_.get(); }
  [[nodiscard]] VkCommandBuffer acquire_commands() const { return acquire_.get(); }

 private:
  std::shared_ptr<std::byte> first_;
  std::size_t bytes_;
  VulkanDevice::Commands release_;
  VulkanDevice::Commands acquire_;
};

class VulkanBuffer final : public GraphicsBuffer {
 public:
  VulkanBuffer(const VulkanContext& context, std::size_t bytes, VkBufferUsageFlags usage);

  /// Frames in flight may be reading the buffer. The queue also waits for the stream's last turn.
  ~VulkanBuffer() override { device_->wait_until_idle(); }

  [[nodiscard]] VkBuffer handle() const { return bound_.buffer.get(); }
  [[nodiscard]] Registration registration() const override { return mapping_; }

  void write(std::size_t start, std::span<const std::byte> source) override;
  void finish_writes() override;
  void read(std::size_t start, std::span<std::byte> destination) override;

 private:
  const VulkanDevice* device_;
  BoundBuffer bound_;
  Registration mapping_;  ///< After `bound_`, so that CUDA lets go of the memory first.

  // Where the interop copies. Each byte has the same place in both buffers.
  std::byte* staged_ = nullptr;
  BoundBuffer staging_;
  std::map<std::size_t, std::size_t> unsent_;  ///< Sizes, by their starts.
};

}  // namespace voxhood::detail
