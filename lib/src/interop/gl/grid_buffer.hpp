// A GL buffer sized for a grid: its space and its table in one storage block, followed by its layers. A
// field's block also holds its distances, and a chain's the tables, colours and coverage of all its levels.
#pragma once

#include <cstddef>
#include <span>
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
  /// `levels` is one grid, or a chain. `band` is that of the field whose bricks the grid holds, or else zero.
  /// Throws if the block is past the driver's limit.
  GridBuffer(GlContext& context, std::span<const Grid> levels, double band, bool is_chain);
  GridBuffer(const GridBuffer&) = delete;
  GridBuffer& operator=(const GridBuffer&) = delete;
  ~GridBuffer();

  /// Whether it was made for grids of this space, this size, these layers and this band.
  [[nodiscard]] bool suits(std::span<const Grid> levels, double band) const;

  /// Of the finest level.
  [[nodiscard]] gl::BufferRange range(gl::Part part) const;

  /// The same for a layer, which shaders may write from now on.
  [[nodiscard]] gl::BufferRange layer_range(const Grid& grid, std::string_view name);

  [[nodiscard]] const GlContext::Registration& registration() const { return registration_; }

  /// Copies what the grids use of their memory. Waits for the stream.
  void fill_from(std::span<const Grid> levels, Stream stream);

  /// Where the buffer is a copy: brings back the layers that shaders may have written. Waits for the stream.
  void read_back(Grid& grid, Stream stream);

  /// Replaces the grids' memory with the buffer's, which must be mapped.
  void lend_to(std::span<Grid> levels) const;

 private:
  /// The table, or a layer.
  struct Section {
    LayerInfo layer;
    Channel channel;
    std::size_t bytes;
    std::size_t level;
    std::size_t part;  ///< As GridAccess::part counts.
    std::size_t start = 0;
    bool may_be_written = false;
  };

  static std::vector<Section> sections_of(std::span<const Grid> levels);
  [[nodiscard]] bool is_field() const { return band_ > 0; }
  [[nodiscard]] std::size_t level_count() const { return sections_.back().level + 1; }

  /// Whether voxhood.glsl reads it.
  [[nodiscard]] bool is_in_block(const Section& section) const;

  /// Gives each section its start, and returns the buffer's size.
  std::size_t lay_out();

  /// Writes what tells voxhood.glsl where the sections lie.
  void write_directory() const;

  [[nodiscard]] gl::BufferRange range_of(const Section& section) const;
  void check_block_size(const Section& section, std::size_t bytes) const;

  GlContext* context_;
  GridSpace space_;
  double band_;
  bool is_chain_;
  std::vector<Section> sections_;  ///< In the order of the levels, and of each one's parts.
  std::size_t directory_start_ = 0;
  std::size_t block_end_ = 0;
  GLuint buffer_ = 0;
  GlContext::Registration registration_;
  std::vector<std::byte> host_copy_;
};

}  // namespace voxhood::detail
