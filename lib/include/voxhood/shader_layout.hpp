// Puts a grid, a field or a chain into memory that shaders read, for any graphics API. docs/shaders.md is the
// manual.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "voxhood/backend.hpp"

namespace voxhood {
class DistanceField;
class Grid;
class LevelChain;

namespace detail {
class BlockLayout;

struct SharedLevels {
  std::span<const Grid> levels;
  double band = 0;  ///< Zero unless it is a field.
  bool is_chain = false;
};
}  // namespace detail

/// A part of a shader block, to bind as a storage buffer. Its size is a multiple of 16.
struct ByteRange {
  std::size_t offset = 0;
  std::size_t bytes = 0;

  friend bool operator==(const ByteRange&, const ByteRange&) = default;
};

/// Refers to a grid, a field or a chain. Pass one of those wherever a ShaderContents is asked for.
struct ShaderContents : detail::SharedLevels {
  ShaderContents(const Grid& grid);
  ShaderContents(const DistanceField& field);
  ShaderContents(const LevelChain& chain);
};

/// Where the table and the layers of a grid, a field or a chain lie in a shader block: one run of bytes, with
/// no pointers in it, that the caller owns. The layout follows from the space, the capacity and the layers,
/// so it stays the same from build to build.
///
/// A `block` must have at least bytes() bytes, and an address that is a multiple of 16. The calls that fill
/// one throw unless the layout suits the contents. They write only the bytes in use.
class ShaderLayout {
 public:
  /// Each range starts at a multiple of `alignment`, a power of two. The default suits every graphics API.
  explicit ShaderLayout(const ShaderContents& contents, std::size_t alignment = 256);

  [[nodiscard]] std::size_t bytes() const;

  /// What voxhood.glsl and voxhood.hlsl read: the table, with a field's distances or a chain's levels.
  [[nodiscard]] ByteRange range() const;

  /// The array of a layer or a channel; for a chain, that of level 0. Throws if there is none.
  [[nodiscard]] ByteRange range(std::string_view layer) const;

  /// False once the contents have grown, or have changed their space or their layers.
  [[nodiscard]] bool suits(const ShaderContents& contents) const;

  /// Copies to host memory, or from a GPU to any memory. Waits for the stream.
  void copy(const ShaderContents& contents, std::span<std::byte> block, Stream stream = nullptr) const;

  /// Only enqueues, and can be captured in a graph. On a GPU the block must be in its memory, or page-locked.
  void copy_async(const ShaderContents& contents, std::span<std::byte> block, Stream stream = nullptr) const;

  /// Copies to the block, and makes the object use it in place of its own table and layers. Builds and edits
  /// then write straight into the block. Earlier views and captured graphs become invalid. Waits for the
  /// stream.
  ///
  /// The block must be in the back end's memory, at a multiple of 64, and must last while the object uses it.
  void move_into(Grid& grid, std::span<std::byte> block, Stream stream = nullptr) const;
  void move_into(DistanceField& field, std::span<std::byte> block, Stream stream = nullptr) const;
  void move_into(LevelChain& chain, std::span<std::byte> block, Stream stream = nullptr) const;

  /// Whether all of the object still lies where move_into put it. If not, the block is out of date: make a
  /// new layout, and move the object again.
  [[nodiscard]] bool lies_in(const ShaderContents& contents, std::span<const std::byte> block) const;

 private:
  [[nodiscard]] const detail::BlockLayout& layout() const;

  std::shared_ptr<const detail::BlockLayout> layout_;
};

}  // namespace voxhood
