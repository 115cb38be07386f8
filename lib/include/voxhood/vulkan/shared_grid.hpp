// Grids, chains and fields that live in Vulkan storage buffers.
//
// One that grows, changes its layers or is assigned to moves to a new buffer, and the old one is destroyed.
// So ask for the ranges after each with_mapped, and submit no commands that were recorded with earlier ones.
//
// At full capacity, range() must fit the device's maxStorageBufferRange. Otherwise the constructor throws, or
// the with_mapped call in which the object grew past the limit. In the second case it keeps its contents, but
// has no ranges.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>

#include "voxhood/distance_field.hpp"
#include "voxhood/level_chain.hpp"
#include "voxhood/vulkan/interop.hpp"

namespace voxhood::vulkan {

class SharedGrid : public Shared {
 public:
  /// `settings.backend` must be Backend::automatic or the interop's back end. Waits for the stream.
  SharedGrid(const Interop& interop, const GridSettings& settings, Stream stream = nullptr);

  /// The grid, which you may build, query, grow, add layers to, swap or assign to. Throws outside
  /// Interop::with_mapped. The grid's memory and its views are valid only until that call returns, so to keep
  /// the voxels use Grid::copy_to, not a move.
  [[nodiscard]] Grid& grid();

  /// What voxhood.glsl and voxhood.hlsl read.
  [[nodiscard]] VkDescriptorBufferInfo range() const;

  /// A layer or a channel, for shaders to read. Throws if the grid has none of that name.
  [[nodiscard]] VkDescriptorBufferInfo range(std::string_view layer) const;

  /// The same for shaders that also write the layer. The next with_mapped sees the new values.
  [[nodiscard]] VkDescriptorBufferInfo writable_range(std::string_view layer) const;

 private:
  friend class SharedChain;

  SharedGrid(const Interop& interop, std::uint32_t level_count, const GridSettings& settings, Stream stream);
};

/// As a SharedGrid it is its finest level, but range() also holds the tables, colours and coverage of all
/// levels.
class SharedChain : public SharedGrid {
 public:
  /// The settings are the finest level's. Waits for the stream.
  SharedChain(const Interop& interop, const GridSettings& settings, std::uint32_t level_count,
              Stream stream = nullptr);

  /// The chain, under the rules of SharedGrid::grid.
  [[nodiscard]] LevelChain& chain();
};

/// Shaders number it among the grids.
class SharedField : public Shared {
 public:
  /// `settings.backend` must be Backend::automatic or the interop's back end. Waits for the stream.
  SharedField(const Interop& interop, const FieldSettings& settings, Stream stream = nullptr);

  /// The field, under the rules of SharedGrid::grid.
  [[nodiscard]] DistanceField& field();

  /// The table and the distances.
  [[nodiscard]] VkDescriptorBufferInfo range() const;

  /// A channel, such as "colors" or "velocities", for shaders to read.
  [[nodiscard]] VkDescriptorBufferInfo range(std::string_view channel) const;
};

}  // namespace voxhood::vulkan
