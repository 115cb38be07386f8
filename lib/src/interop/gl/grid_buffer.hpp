// A GL buffer sized for a grid: its space and its table in one storage block, followed by its layers. A
// field's block also holds its distances.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "interop/gl/context.hpp"
#include "voxhood/gl/shared_grid.hpp"

namespace voxhood::detail {

/// What errors call the owner of a table with this band.
inline std::string noun_for(double band) { return band > 0 ? "field" : "grid"; }

class GridBuffer {
 public:
  /// `band` is that of the field whose bricks the grid holds, or else zero. Throws if the block is past the
  /// driver's limit.
  GridBuffer(GlContext& context, const Grid& grid, double band);
  GridBuffer(const GridBuffer&) = delete;
  GridBuffer& operator=(const GridBuffer&) = delete;
  ~GridBuffer();

  /// Whether it was made for a grid of this space, this size, these layers and this band.
  [[nodiscard]] bool suits(const Grid& grid, double band) const;

  [[nodiscard]] gl::BufferRange range(gl::Part part) const;

  /// The same for a layer, which shaders may write from now on.
  [[nodiscard]] gl::BufferRange layer_range(const Grid& grid, std::string_view name);

  [[nodiscard]] const GlContext::Registration& registration() const { return registration_; }

  /// Copies what the grid uses of its memory. Waits for the stream.
  void fill_from(const Grid& grid, Stream stream);

  /// Where the buffer is a copy: brings back the layers that shaders may have written. Waits for the stream.
  void read_back(Grid& grid, Stream stream);

  /// Replaces the grid's memory with the buffer's, which must be mapped.
  void lend_to(Grid& grid) const;

 private:
  /// The table, or a layer.
  struct Section {
    LayerInfo layer;
    Channel channel;
    std::size_t bytes;
    std::size_t start = 0;
    bool may_be_written = false;
  };

  static std::vector<Section> sections_of(const Grid& grid);
  [[nodiscard]] bool is_field() const { return band_ > 0; }

  /// Gives each section its start, and returns the buffer's size.
  std::size_t lay_out();

  /// The end of what voxhood.glsl reads.
  [[nodiscard]] std::size_t block_end() const;

  [[nodiscard]] gl::BufferRange range_of(const Section& section) const;
  void check_block_size(const Section& section, std::size_t bytes) const;

  GlContext* context_;
  GridSpace space_;
  double band_;
  std::vector<Section> sections_;  ///< In the order of the grid's parts.
  GLuint buffer_ = 0;
  GlContext::Registration registration_;
  std::vector<std::byte> host_copy_;
};

}  // namespace voxhood::detail
