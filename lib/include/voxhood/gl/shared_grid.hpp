#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "voxhood/gl/interop.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::gl {

/// What a shader can bind of a grid: the table that voxhood.glsl reads, or one of AttributeArrays. Only a
/// field has `velocities`.
enum class Part : std::uint8_t { table, voxels, instance_ids, triangle_ids, normals, colors, velocities };

/// The arguments for glBindBufferRange.
struct BufferRange {
  std::uint32_t buffer = 0;
  std::ptrdiff_t offset = 0;
  std::ptrdiff_t bytes = 0;
};

/// A grid that lives in a GL storage buffer. Move-only.
///
/// At full capacity, the table must fit the driver's limit for a storage block. Otherwise the constructor
/// throws, or the with_mapped call in which the grid grew past the limit. In the second case the grid keeps
/// its voxels, but `range` and `bind` throw.
class SharedGrid : public Shared {
 public:
  /// `settings.backend` must be Backend::automatic or the interop's back end. Waits for the stream.
  SharedGrid(const Interop& interop, const GridSettings& settings, Stream stream = nullptr);

  /// The grid, which you may build, query, grow, add layers to, swap or assign to. Throws outside
  /// Interop::with_mapped. The grid's memory and its views are valid only until that call returns, so to keep
  /// the voxels use Grid::copy_to, not a move.
  [[nodiscard]] Grid& grid();

  /// Where a part lies in the buffer. Valid until the grid grows or is assigned to. Throws if the grid does
  /// not keep the part, or the part exceeds the driver's limit for a storage block.
  [[nodiscard]] BufferRange range(Part part = Part::table) const;

  /// Binds a part's range to a shader storage binding. Call it after each with_mapped.
  void bind(std::uint32_t binding, Part part = Part::table) const;

  /// `range` and `bind` for any layer. A shader may also write the layer, and the next with_mapped sees the
  /// new values.
  [[nodiscard]] BufferRange writable_range(std::string_view name) const;
  void bind_writable(std::uint32_t binding, std::string_view name) const;

 private:
  friend class SharedChain;

  SharedGrid(const Interop& interop, std::uint32_t level_count, const GridSettings& settings, Stream stream);
};

}  // namespace voxhood::gl
