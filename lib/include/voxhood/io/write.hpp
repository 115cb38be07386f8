// Writing voxels as .csv, .binvox, .vox, .ply, .obj or .vxh. docs/files.md has the formats and their limits.
#pragma once

#include <filesystem>

#include "voxhood/grid.hpp"
#include "voxhood/io/progress.hpp"

namespace voxhood::io {

struct WriteSettings {
  OnProgress on_progress{};
};

/// Writes in the format of the path's extension. Waits for the stream. If it throws, an existing file at the
/// path is unchanged.
void write_voxels(const Grid& grid, const std::filesystem::path& path, const WriteSettings& settings = {},
                  Stream stream = nullptr);

/// Whether the format of a path's extension holds colours. Throws as write_voxels does if there is no such
/// format, so it can check a name before a long build.
bool stores_colors(const std::filesystem::path& path);

}  // namespace voxhood::io
