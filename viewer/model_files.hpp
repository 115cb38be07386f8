#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "camera.hpp"
#include "models.hpp"
#include "placement.hpp"

namespace voxhood::view {

/// A file's own grid, which stands on the ground at the scene's origin.
struct SavedVoxels {
  std::string name;
  Grid grid;
  Placement placement;
  Bounds bounds;
};

/// What the viewer shows: either models or saved voxels.
struct Contents {
  std::vector<Model> models{};
  std::optional<SavedVoxels> voxels{};
  std::vector<std::filesystem::path> paths{};
  std::vector<std::string> warnings{};

  [[nodiscard]] bool has_colors() const;
};

/// A lone file of voxels gives its grid. Other files give models in a row, where a mesh is scaled to a
/// longest side of 1, and so is the largest voxel file. No files give the built-in models. Throws, naming the
/// file, if one is faulty.
Contents read_contents(const std::vector<std::filesystem::path>& paths);

}  // namespace voxhood::view
