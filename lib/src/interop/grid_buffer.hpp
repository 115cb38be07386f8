// A shader block in a buffer on the renderer's device.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "interop/block_layout.hpp"
#include "interop/graphics_context.hpp"

namespace voxhood::detail {

class GridBuffer {
 public:
  /// Throws if the first range is past the driver's limit.
  GridBuffer(GraphicsContext& context, const ShaderContents& contents);

  [[nodiscard]] const BlockLayout& layout() const { return layout_; }
  [[nodiscard]] const GraphicsBuffer& storage() const { return *storage_; }

  /// These two throw if the range is past the driver's limit.
  [[nodiscard]] ByteRange table_range() const { return range_of(layout_.sections().front()); }
  [[nodiscard]] ByteRange range_of(const BlockSection& section) const;

  /// The same for a layer of level 0, which shaders may write from now on.
  [[nodiscard]] ByteRange writable_range_of(const BlockSection& section);

  /// Copies what the grids use of their memory. Waits for the stream.
  void fill_from(std::span<const Grid> levels, Stream stream);

  /// Where the buffer is a copy: brings back the layers that shaders may have written. Waits for the stream.
  void read_back(Grid& grid, Stream stream);

 private:
  GraphicsContext* context_;
  BlockLayout layout_;
  std::vector<bool> may_be_written_;  ///< For each section.
  std::unique_ptr<GraphicsBuffer> storage_;
  std::vector<std::byte> host_copy_;
};

}  // namespace voxhood::detail
