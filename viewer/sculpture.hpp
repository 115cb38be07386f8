#pragma once

#include <optional>
#include <vector>

#include "voxhood/editor.hpp"

namespace voxhood::view {

/// What the brush has added and carved. It stays where it is while the meshes move through it.
class Sculpture {
 public:
  [[nodiscard]] bool is_empty() const { return strokes_.empty(); }

  void stroke(const Sphere& ball, bool adds) { strokes_.push_back({ball, adds}); }

  void clear() {
    strokes_.clear();
    layers_.reset();
  }

  /// Edits a grid that has just been built.
  void apply(Grid& grid, const Paint& paint) {
    if (strokes_.empty()) return;
    if (!layers_ || layers_->added.space() != grid.space()) {
      const GridSettings settings{.space = grid.space(), .mode = Mode::solid, .memory = &grid.memory()};
      layers_ = {Grid(settings), Grid(settings), 0};
    }
    // Gathering the strokes in two grids makes a frame cost two edits, however many there were.
    for (; layers_->strokes < strokes_.size(); ++layers_->strokes) {
      const auto& [ball, adds] = strokes_[layers_->strokes];
      editor_.add(adds ? layers_->added : layers_->carved, ball);
      editor_.carve(adds ? layers_->carved : layers_->added, ball);
    }
    editor_.carve(grid, layers_->carved, {.reveals_material = true});
    editor_.add(grid, layers_->added, paint);
  }

 private:
  struct Stroke {
    Sphere ball;
    bool adds;
  };

  struct Layers {
    Grid added;
    Grid carved;
    std::size_t strokes;
  };

  std::vector<Stroke> strokes_;
  std::optional<Layers> layers_;
  Editor editor_;
};

}  // namespace voxhood::view
