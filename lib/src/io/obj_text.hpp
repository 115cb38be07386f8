// tinyobjloader reads whatever it does not understand as zero, and does not round numbers correctly. So the
// numbers are read here, and it gets only faces that were checked.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/loose_colors.hpp"
#include "io/omissions.hpp"
#include "io/progress.hpp"

namespace voxhood::detail {

/// Where a face stands in its file.
struct ObjFace {
  std::size_t line;
  std::uint32_t vertices_before;  ///< Negative indices count back from here.
  std::uint32_t tex_coords_before;
  std::uint32_t material;  ///< A position in CleanObj::material_names.
};

/// Its views point into the file's text.
struct CleanObj {
  std::vector<Double3> vertices;
  LooseColors colors;
  Omissions omissions;

  std::string face_text;  ///< Only lines like `f a b/t c ...`.
  std::vector<ObjFace> faces;

  std::vector<std::string_view> libraries;       ///< What follows each `mtllib`.
  std::vector<std::string_view> material_names;  ///< Those that faces use. Before any `usemtl`, it is empty.

  /// For each `vt`, the text from there to the file's end. Only a mesh with images needs them read.
  std::vector<std::string_view> tex_coords;
};

/// Reads the vertices, drops comments and other statements, and joins continued lines.
CleanObj clean_obj(std::string_view text, Progress& progress);

/// Reads one of CleanObj::tex_coords. None if it is faulty.
std::optional<TexCoord> read_tex_coord(std::string_view text);

}  // namespace voxhood::detail
