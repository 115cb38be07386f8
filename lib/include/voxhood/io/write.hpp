// Writes voxels, distance fields and their surfaces. The path's extension chooses the format. If a function
// throws, an existing file at the path is unchanged. docs/files.md has the formats and their limits.
#pragma once

#include <filesystem>

#include "voxhood/distance_field.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/io/progress.hpp"
#include "voxhood/io/warning.hpp"
#include "voxhood/mesh_extractor.hpp"

namespace voxhood::io {

struct WriteSettings {
  OnProgress on_progress{};
  OnWarning on_warning{};

  /// Whether a mesh of voxels joins neighbouring faces of one plane and colour into rectangles.
  bool merges_faces = false;
};

/// As .csv, .binvox, .vox, .ply, .obj or .vxh. Waits for the stream.
void write_voxels(const Grid& grid, const std::filesystem::path& path, const WriteSettings& settings = {},
                  Stream stream = nullptr);

/// As .vxh, with its settings and channels. Waits for the stream.
void write_field(const DistanceField& field, const std::filesystem::path& path,
                 const WriteSettings& settings = {}, Stream stream = nullptr);

/// As .ply or .obj. The mesh's normals and colours may each be empty.
void write_mesh(const ExtractedMesh& mesh, const std::filesystem::path& path,
                const WriteSettings& settings = {});

/// Whether the format of a path's extension holds colours. Throws as write_voxels does if there is no such
/// format, so it can check a name before a long build.
bool stores_colors(const std::filesystem::path& path);

}  // namespace voxhood::io
