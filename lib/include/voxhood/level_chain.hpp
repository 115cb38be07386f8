#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "voxhood/editor.hpp"

namespace voxhood {

/// At the last of this many levels, the whole coordinate range is two voxels wide.
inline constexpr std::uint32_t kMaxChainLevels = 22;

/// A grid and its coarser levels, as a texture has mipmaps: each level is the averaging Coarsening of the one
/// before. Move-only. docs/levels.md is the manual.
class LevelChain {
 public:
  /// The grid becomes level 0, and `level_count` includes it. The other levels get its mode, channels and
  /// memory, and are empty until `coarsen`. If it throws, the grid stays the caller's. Waits for the stream.
  LevelChain(Grid&& finest, std::uint32_t level_count, Stream stream = nullptr) {
    if (level_count == 0 || level_count > kMaxChainLevels) {
      throw Error("a chain cannot have " + std::to_string(level_count) + " levels; it has from 1 to " +
                  std::to_string(kMaxChainLevels));
    }
    const detail::Context on_its_device = detail::context_of(finest, stream);
    GridSettings settings{.space = finest.space(),
                          .mode = finest.mode(),
                          .channels = finest.channels(),
                          .capacity = finest.capacity(),
                          .memory = &finest.memory()};
    settings.channels.index = true;
    levels_.reserve(level_count);
    while (levels_.size() + 1 < level_count) {
      settings.space.voxel_size *= 2;
      // A surface keeps a quarter of its bricks. The rest is a margin for coarsen_async.
      settings.capacity = detail::larger(settings.capacity / 3, detail::smaller(settings.capacity, 1024U));
      levels_.emplace_back(settings, stream);
    }
    levels_.insert(levels_.begin(), std::move(finest));
  }

  /// All levels, from the finest on.
  [[nodiscard]] std::span<Grid> levels() & { return levels_; }
  [[nodiscard]] std::span<const Grid> levels() const& { return levels_; }
  void levels() const&& = delete;

  /// Level 0, to build or edit. To change its space, make a new chain.
  [[nodiscard]] Grid& finest() & {
    check_not_moved();
    return levels_.front();
  }

  /// Rebuilds the coarser levels from level 0, grows them as needed, and waits.
  void coarsen(Stream stream = nullptr) {
    check_not_moved();
    for (std::size_t level = 1; level < levels_.size(); ++level) {
      editor_.build(levels_[level], Coarsening{levels_[level - 1], /*averages=*/true}, stream);
    }
  }

  /// Only enqueues, once a first call has added the layers and allocated the scratch memory. A level that
  /// overflows makes all later ones overflow, so the last one's status tells whether all fitted.
  void coarsen_async(Stream stream = nullptr) {
    check_not_moved();
    for (std::size_t level = 1; level < levels_.size(); ++level) {
      editor_.build_async(levels_[level], Coarsening{levels_[level - 1], /*averages=*/true}, stream);
    }
  }

 private:
  void check_not_moved() const {
    if (levels_.empty()) detail::refuse_moved_from("the chain");
  }

  std::vector<Grid> levels_;
  Editor editor_;
};

}  // namespace voxhood
