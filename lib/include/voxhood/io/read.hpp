// Reads OBJ, STL, PLY, OFF, glTF and GLB as meshes, XYZ and PCD as points, binvox and .vox as voxels, and
// .vxh as voxels or a distance field. The format is detected from the content. Each function throws if the
// file is faulty or exceeds a limit; the message names the file, the place in it and the cause. docs/files.md
// has the details.
#pragma once

#include <filesystem>
#include <variant>

#include "voxhood/distance_field.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/io/model.hpp"
#include "voxhood/io/progress.hpp"
#include "voxhood/io/warning.hpp"

namespace voxhood::io {

struct ReadSettings {
  /// Where a grid or a field goes, as in GridSettings.
  Backend backend = Backend::automatic;
  MemoryResource* memory = nullptr;

  OnProgress on_progress{};

  /// Whether the face colours of PLY and OFF are read. They give each face vertices of its own, so turn this
  /// off to keep the file's vertex numbers.
  bool reads_face_colors = true;

  /// Whether a mesh gets its Appearance. If not, no image or MTL file is opened.
  bool reads_materials = true;

  OnWarning on_warning{};
};

using Contents = std::variant<Model, Grid, DistanceField>;

/// Reads whatever the file holds. For a grid or a field, it waits for the stream.
Contents read_any(const std::filesystem::path& path, const ReadSettings& settings = {},
                  Stream stream = nullptr);

/// The same, but throws if the file holds a field.
std::variant<Model, Grid> read(const std::filesystem::path& path, const ReadSettings& settings = {},
                               Stream stream = nullptr);

/// These also throw if the file holds something else. read_mesh returns Model::merged.
Mesh read_mesh(const std::filesystem::path& path, const ReadSettings& settings = {});
Model read_model(const std::filesystem::path& path, const ReadSettings& settings = {});
Grid read_voxels(const std::filesystem::path& path, const ReadSettings& settings = {},
                 Stream stream = nullptr);
DistanceField read_field(const std::filesystem::path& path, const ReadSettings& settings = {},
                         Stream stream = nullptr);

}  // namespace voxhood::io
