#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <span>

#include "voxhood/vulkan/interop.hpp"

namespace voxhood::vulkan {

/// A buffer that the renderer writes and the back end reads, such as a mesh's skinned vertices. CUDA can read
/// only memory that was allocated for export, so this stands in for a buffer of the renderer's own.
class SharedBuffer : public Shared {
 public:
  /// The buffer is in the device's memory, and uninitialised. It can always be the source and the destination
  /// of a transfer. Throws if `bytes` is zero.
  SharedBuffer(const Interop& interop, std::size_t bytes, VkBufferUsageFlags usage);

  /// It stays the same for the object's life.
  [[nodiscard]] VkBuffer buffer() const;

  /// The contents, for a MeshView: in the GPU's memory, or in the host's if the interop copies. Throws
  /// outside Interop::with_mapped, and is valid only until that call returns.
  [[nodiscard]] std::span<const std::byte> bytes() const;
};

}  // namespace voxhood::vulkan
