// Writes voxels, distance fields and their surfaces. The path's extension chooses the format. If a function
// throws, an existing file at the path is unchanged. docs/export.md has the formats and their limits.
#pragma once

#include <filesystem>

#include "voxhood/distance_field.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/io/mesh.hpp"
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

/// As .csv, .npy, .binvox, .vox, .ply, .obj, .glb or .vxh; or as .vdb or .nvdb if the library was built with
/// OpenVDB. Waits for the stream.
void write_voxels(const Grid& grid, const std::filesystem::path& path, const WriteSettings& settings = {},
                  Stream stream = nullptr);

/// As .vxh, with its settings and channels, or as a level set in .vdb or .nvdb. Waits for the stream.
void write_field(const DistanceField& field, const std::filesystem::path& path,
                 const WriteSettings& settings = {}, Stream stream = nullptr);

/// As .ply, .obj or .glb. The mesh's normals and colours may each be empty.
void write_mesh(const ExtractedMesh& mesh, const std::filesystem::path& path,
                const WriteSettings& settings = {});

/// The same, with the colours of its vertices but without its appearance.
void write_mesh(const Mesh& mesh, const std::filesystem::path& path, const WriteSettings& settings = {});

/// Whether the format of a path's extension holds colours. Throws as write_voxels does if there is no such
/// format, so it can check a name before a long build.
bool stores_colors(const std::filesystem::path& path);

/// True if a path's extension is one for write_field, and false if it is one for write_mesh. Throws if it is
/// neither, so it can check a name before a long build.
bool stores_distances(const std::filesystem::path& path);

}  // namespace voxhood::io
