#include "voxelize/color/check_materials.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "voxhood/error.hpp"

namespace voxhood::detail {
namespace {

/// Empty if there is none.
std::string fault_of(const Material& material, bool has_tex_coords) {
  const auto is_share = [](float value) { return value >= 0 && value <= 1; };
  if (!std::ranges::all_of(material.color, is_share)) return "a colour with a part that is not from 0 to 1";
  if (material.alpha_mode > AlphaMode::blend) return "an alpha mode that AlphaMode does not name";
  if (std::isnan(material.alpha_cutoff)) return "an alpha cutoff that is not a number";
  const auto& [texels, width, height] = material.image;
  if (texels == nullptr) return width > 0 || height > 0 ? "an image with a size, but with null texels" : "";
  if (std::min(width, height) == 0 || std::max(width, height) > kMaxImageSide) {
    return "an image of " + std::to_string(width) + " by " + std::to_string(height) +
           " texels; each side must be from 1 to " + std::to_string(kMaxImageSide);
  }
  if (std::max(material.wrap_u, material.wrap_v) > Wrap::mirror) return "a wrap mode that Wrap does not name";
  if (!std::ranges::all_of(material.uv_transform, [](float value) { return std::isfinite(value); })) {
    return "a uv_transform with a number that is not finite";
  }
  return has_tex_coords ? "" : "an image, but the mesh has no texture coordinates";
}

void check_size(std::size_t count, const char* noun, std::size_t needed, const char* needed_noun) {
  if (count == 0 || count == needed) return;
  throw Error("the mesh has " + std::to_string(count) + " " + noun + " for " + std::to_string(needed) + " " +
              needed_noun);
}

}  // namespace

void check_materials(const MeshView& mesh, std::span<const Material> materials) {
  const AppearanceView& appearance = mesh.appearance;
  if (materials.empty() && appearance.triangle_materials.size() > 0) {
    throw Error("the mesh has triangle_materials, but no materials");
  }
  check_size(appearance.triangle_materials.size(), "triangle_materials", mesh.indices.size() / 3,
             "triangles");
  check_size(appearance.tex_coord_indices.size(), "tex_coord_indices", mesh.indices.size(), "indices");
  if (appearance.tex_coord_indices.size() == 0) {
    check_size(appearance.tex_coords.size(), "texture coordinates", mesh.vertices.size(), "vertices");
  }
  for (std::size_t number = 0; number < materials.size(); ++number) {
    const std::string fault =
        fault_of(materials[number], appearance.tex_coords.size() > 0 || mesh.indices.size() == 0);
    if (!fault.empty()) throw Error("material " + std::to_string(number) + " has " + fault);
  }
}

}  // namespace voxhood::detail
