#include "interop/vulkan/buffer.hpp"

#include <array>
#include <cstring>
#include <vector>

#include "interop/vulkan/exporter.hpp"

namespace voxhood::detail {

VulkanMapping::VulkanMapping(const VulkanContext& context, const BoundBuffer& bound, std::size_t bytes)
    : first_(context.importer().import_memory(export_memory(context.device(), bound.memory.get()),
                                              bound.allocated_bytes)),
      bytes_(bytes) {
  const VulkanDevice& device = context.device();
  const std::uint32_t family = device.renderer().queue_family;
  release_ = device.record_handover(bound.buffer.get(), family, VK_QUEUE_FAMILY_EXTERNAL);
  acquire_ = device.record_handover(bound.buffer.get(), VK_QUEUE_FAMILY_EXTERNAL, family);
}

VulkanBuffer::VulkanBuffer(const VulkanContext& context, std::size_t bytes, VkBufferUsageFlags usage)
    : device_(&context.device()) {
  usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  if (context.is_copying()) {
    bound_ = device_->create_buffer(bytes, usage, 0);
    staging_ = device_->create_staging(bytes, staged_);
  } else {
    bound_ = create_exportable_buffer(*device_, bytes, usage);
    mapping_ = std::make_shared<VulkanMapping>(context, bound_, bytes);
  }
}

void VulkanBuffer::write(std::size_t start, std::span<const std::byte> source) {
  std::memcpy(staged_ + start, source.data(), source.size());
  unsent_[start] = source.size();
}

void VulkanBuffer::finish_writes() {
  std::vector<VkBufferCopy> regions;
  regions.reserve(unsent_.size());
  for (const auto& [start, bytes] : unsent_) regions.push_back({start, start, bytes});
  unsent_.clear();
  device_->copy(staging_.buffer.get(), handle(), regions);
}

void VulkanBuffer::read(std::size_t start, std::span<std::byte> destination) {
  device_->copy(handle(), staging_.buffer.get(), std::array{VkBufferCopy{start, start, destination.size()}});
  std::memcpy(destination.data(), staged_ + start, destination.size());
}

}  // namespace voxhood::detail
