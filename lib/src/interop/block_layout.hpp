// The layout of a shader block: the space and the table in one range, followed by the layers. A field's first
// range also holds its distances, and a chain's the tables, colours and coverage of all its levels.
// docs/design.md has the bytes, which are frozen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "voxhood/grid.hpp"
#include "voxhood/shader_layout.hpp"

namespace voxhood::detail {

/// A level's table, or one of its layers.
struct BlockSection {
  LayerInfo layer;
  Channel channel;
  std::size_t bytes;  ///< At full capacity.
  std::size_t level;
  std::size_t part;  ///< As GridAccess::part counts.
  std::size_t start = 0;
};

class BlockLayout {
 public:
  /// Receives a place in the block, and the host bytes that belong there.
  using Write = std::function<void(std::size_t start, std::span<const std::byte> bytes)>;

  BlockLayout(const ShaderContents& contents, std::size_t alignment);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] bool is_field() const { return band_ > 0; }
  [[nodiscard]] bool is_chain() const { return is_chain_; }

  /// In the order of the levels, and of each one's parts.
  [[nodiscard]] std::span<const BlockSection> sections() const { return sections_; }

  /// A layer of level 0; null if there is none.
  [[nodiscard]] const BlockSection* find(std::string_view name) const;

  /// Throws if there is none, or if it has no elements.
  [[nodiscard]] const BlockSection& section_named(std::string_view name) const;

  /// For the first section, all that the shader code reads.
  [[nodiscard]] ByteRange range_of(const BlockSection& section) const;

  [[nodiscard]] bool suits(const ShaderContents& contents) const;

  /// These two write the directory, and what the grids use of their memory. The layout must suit the grids.
  /// The first waits for the stream, and for the second the grids' threads must be able to reach the block.
  void write_from_host(std::span<const Grid> levels, Stream stream, std::vector<std::byte>& scratch,
                       const Write& write) const;
  void enqueue_copy(std::span<const Grid> levels, std::byte* block, Stream stream) const;

  /// Replaces the grids' memory with the block's.
  void lend_to(std::span<Grid> levels, std::byte* block) const;

  /// Whether all of each grid lies where lend_to put it.
  [[nodiscard]] bool is_lent_to(const ShaderContents& contents, const std::byte* block) const;

 private:
  /// Words that tell the shader code where the sections lie.
  struct Signpost {
    std::size_t start;
    std::vector<std::uint64_t> words;
  };

  [[nodiscard]] std::size_t level_count() const { return sections_.back().level + 1; }
  [[nodiscard]] bool is_in_first_range(const BlockSection& section) const;
  [[nodiscard]] std::vector<Signpost> signposts() const;

  GridSpace space_;
  double band_;
  bool is_chain_;
  std::vector<BlockSection> sections_;
  std::size_t directory_start_ = 0;
  std::size_t first_range_end_ = 0;
  std::size_t bytes_ = 0;
};

/// What errors call the owner of a table.
inline std::string noun_for(bool is_field) { return is_field ? "field" : "grid"; }

}  // namespace voxhood::detail
