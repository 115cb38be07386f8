// A GL buffer with room for a grid: its space and its table in one storage block, and then its channels.
#pragma once

#include <array>
#include <cstddef>

#include "gl/context.hpp"
#include "voxhood/gl/shared_grid.hpp"

namespace voxhood::detail {

class GridBuffer {
 public:
  static constexpr std::size_t kParts = 6;

  /// Throws if the table is past the driver's limit.
  GridBuffer(GlContext& context, const Grid& grid);
  GridBuffer(const GridBuffer&) = delete;
  GridBuffer& operator=(const GridBuffer&) = delete;
  ~GridBuffer();

  /// Whether it was made for a grid of this space and these sizes.
  [[nodiscard]] bool suits(const Grid& grid) const;

  [[nodiscard]] gl::BufferRange range(gl::Part part) const;
  [[nodiscard]] const GlContext::Registration& registration() const { return registration_; }

  /// Copies what the grid uses of its memory. Waits for the stream.
  void fill_from(const Grid& grid, Stream stream);

  /// Replaces the grid's memory with the buffer's, which must be mapped.
  void house(Grid& grid) const;

 private:
  GlContext* context_;
  GridSpace space_;
  std::array<std::size_t, kParts> sizes_{};
  std::array<std::size_t, kParts> starts_{};
  GLuint buffer_ = 0;
  GlContext::Registration registration_;
  std::vector<std::byte> host_copy_;
};

}  // namespace voxhood::detail
