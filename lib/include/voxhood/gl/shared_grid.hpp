#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "voxhood/gl/interop.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::gl {

/// What a shader can bind of a grid: the table that voxhood.glsl reads, or one of AttributeArrays.
enum class Part : std::uint8_t { table, voxels, instance_ids, triangle_ids, normals, colors };

/// As glBindBufferRange takes it.
struct BufferRange {
  std::uint32_t buffer = 0;
  std::ptrdiff_t offset = 0;
  std::ptrdiff_t bytes = 0;
};

/// A grid that lives in a GL storage buffer. Move-only.
///
/// The table for its capacity must fit in one of the driver's storage blocks. If it does not, the constructor
/// throws, or else the with_mapped in which it grew; the grid then keeps its voxels, but `range` and `bind`
/// throw.
class SharedGrid : public Shared {
 public:
  /// Backend::automatic stands for the interop's, and any other must be that. Waits for the stream.
  SharedGrid(const Interop& interop, const GridSettings& settings, Stream stream = nullptr);

  /// To build, query, grow, add layers to, swap or assign to. Throws outside Interop::with_mapped. The grid's
  /// memory, and so its views, are good only until that returns: to keep the voxels, use Grid::copy_to, not a
  /// move.
  [[nodiscard]] Grid& grid();

  /// Where a part lies, until the grid grows or is assigned to. Throws if the grid does not keep it, or it is
  /// past the driver's limit for a storage block.
  [[nodiscard]] BufferRange range(Part part = Part::table) const;

  /// Binds that range to a shader storage binding. Do it after each with_mapped.
  void bind(std::uint32_t binding, Part part = Part::table) const;

  /// The same two for any layer, which a shader may also write. The next with_mapped sees what it wrote.
  [[nodiscard]] BufferRange layer_range(std::string_view name) const;
  void bind_layer(std::uint32_t binding, std::string_view name) const;
};

}  // namespace voxhood::gl
