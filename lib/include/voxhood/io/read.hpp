// Reads OBJ, STL, PLY, glTF and GLB as meshes, and binvox and .vxh as voxels. The format is detected from the
// content. Each function throws if the file is faulty or exceeds a limit; the message names the file, the
// place in it and the cause. docs/files.md has the details.
#pragma once

#include <filesystem>
#include <variant>

#include "voxhood/grid.hpp"
#include "voxhood/io/model.hpp"
#include "voxhood/io/progress.hpp"

namespace voxhood::io {

struct ReadSettings {
  /// Where a grid goes, as in GridSettings.
  Backend backend = Backend::automatic;
  MemoryResource* memory = nullptr;

  OnProgress on_progress{};
};

/// Reads a model or a grid, whichever the file holds. For a grid, it waits for the stream.
std::variant<Model, Grid> read(const std::filesystem::path& path, const ReadSettings& settings = {},
                               Stream stream = nullptr);

/// These also throw if the file holds voxels instead of meshes, or the reverse. read_mesh returns
/// Model::merged.
Mesh read_mesh(const std::filesystem::path& path, const ReadSettings& settings = {});
Model read_model(const std::filesystem::path& path, const ReadSettings& settings = {});
Grid read_voxels(const std::filesystem::path& path, const ReadSettings& settings = {},
                 Stream stream = nullptr);

}  // namespace voxhood::io
