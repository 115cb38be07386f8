#pragma once

#include <filesystem>
#include <vector>

#include "models.hpp"

namespace voxhood::view {

/// Reads models and places them in a row. A mesh is scaled to a longest side of 1, and so is the largest
/// voxel file. Throws, naming the file, if one is faulty.
std::vector<Model> read_models(const std::vector<std::filesystem::path>& paths);

}  // namespace voxhood::view
