// Materials as OBJ and PLY files describe them, and how they become a mesh's Appearance.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "voxhood/io/read.hpp"

namespace voxhood::detail {

/// In tex_coord_indices, a corner that has none, until apply_materials has run.
inline constexpr std::uint32_t kNoTexCoord = ~0U;

/// From coordinates whose v runs upwards. None unless they are finite as floats.
std::optional<TexCoord> upward_tex_coord(double u, double v);

/// An image file, and how it is laid on. Here v runs upwards.
struct ImageMap {
  std::string name;                ///< Empty for none.
  std::filesystem::path folder{};  ///< That of the file that names it.
  std::array<float, 2> scale{1, 1};
  std::array<float, 2> offset{};
  bool is_clamped = false;
};

/// A material whose images have not been opened yet.
struct FileMaterial {
  std::optional<std::array<double, 3>> diffuse{};  ///< In sRGB, from 0 to 1.
  double opacity = 1;
  ImageMap color_map{};
  ImageMap alpha_map{};

  [[nodiscard]] bool has_map() const { return !color_map.name.empty() || !alpha_map.name.empty(); }
};

/// Opens the images that triangles use, and completes the mesh's appearance; one that would change nothing is
/// cleared. On entry, triangle_materials holds a position in `sources` for each triangle, and
/// tex_coord_indices may be empty. `folder` is the mesh's own.
void apply_materials(std::span<const FileMaterial> sources, const std::filesystem::path& folder,
                     const io::ReadSettings& settings, io::Mesh& mesh);

}  // namespace voxhood::detail
