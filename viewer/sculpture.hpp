#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "placement.hpp"
#include "voxhood/editor.hpp"

namespace voxhood::view {

/// What the brush has added and carved. It stays where it is while the meshes move through it.
class Sculpture {
 public:
  [[nodiscard]] bool is_empty() const { return strokes_.empty(); }

  /// Grows with each change.
  [[nodiscard]] std::uint64_t edition() const { return edition_; }

  /// The ball is in the scene's units.
  void stroke(const glm::dvec3& center, double radius, bool adds) {
    strokes_.push_back({center, radius, adds});
    ++edition_;
  }

  void clear() {
    strokes_.clear();
    layers_.reset();
    ++edition_;
  }

  /// Edits a grid that has just been built.
  void apply(Grid& grid, const Placement& placement, const Paint& paint) {
    if (strokes_.empty()) return;
    if (!layers_ || layers_->added.space() != grid.space()) {
      const GridSettings settings{.space = grid.space(), .mode = Mode::solid, .memory = &grid.memory()};
      layers_ = {Grid(settings), Grid(settings), 0};
    }
    // Gathering the strokes in two grids makes a frame cost two edits, however many there were.
    for (; layers_->strokes < strokes_.size(); ++layers_->strokes) {
      const auto& [center, radius, adds] = strokes_[layers_->strokes];
      const Sphere ball{placement.to_world(center), radius * placement.scale()};
      editor_.add(adds ? layers_->added : layers_->carved, ball);
      editor_.carve(adds ? layers_->carved : layers_->added, ball);
    }
    editor_.carve(grid, layers_->carved, {.reveals_material = true});
    editor_.add(grid, layers_->added, paint);
  }

 private:
  struct Stroke {
    glm::dvec3 center;
    double radius;
    bool adds;
  };

  struct Layers {
    Grid added;
    Grid carved;
    std::size_t strokes;
  };

  std::vector<Stroke> strokes_;
  std::uint64_t edition_ = 0;
  std::optional<Layers> layers_;
  Editor editor_;
};

}  // namespace voxhood::view
