#include "io/gltf/appearance.hpp"

#include <algorithm>
#include <cmath>

#include "io/gltf/accessors.hpp"

namespace voxhood::detail::gltf {

AppearanceJoiner::AppearanceJoiner(const Document& document, MaterialReader& reader, io::Mesh& mesh)
    : document_(&document), reader_(&reader), mesh_(&mesh) {}

std::size_t AppearanceJoiner::add(const tinygltf::Primitive& primitive, std::size_t first_vertex) {
  if (mesh_->indices.size() / 3 == mesh_->appearance.triangle_materials.size()) return 0;
  if (primitive.material < 0) {
    // As in a mesh without materials.
    assign(primitive.material, {.alpha_mode = AlphaMode::blend}, {});
    return 0;
  }
  const auto& [plain, texture] = reader_->base_color(primitive.material);
  if (texture) {
    const std::vector<double> uv =
        read_tex_coords(primitive, texture->tex_coord_set, mesh_->vertices.size() - first_vertex);
    if (!uv.empty() && reader_->image(texture->image).texels) {
      assign(primitive.material, texture->material, reader_->image(texture->image));
      return add_tex_coords(uv, first_vertex);
    }
  }
  assign(primitive.material, plain, {});
  return 0;
}

void AppearanceJoiner::finish() {
  io::Appearance& appearance = mesh_->appearance;
  const bool has_alpha =
      std::ranges::any_of(mesh_->colors, [](const Color& color) { return color.alpha < 255; });
  const auto changes_nothing = [&](const Material& material) {
    const bool keeps_alpha =
        material.alpha_mode == AlphaMode::blend ||
        (!has_alpha && (material.alpha_mode == AlphaMode::opaque || material.alpha_cutoff <= 1));
    return keeps_alpha && material.image.texels == nullptr && material.color == Material().color;
  };
  if (std::ranges::all_of(appearance.materials, changes_nothing)) appearance = {};
  if (appearance.materials.size() == 1) appearance.triangle_materials = std::vector<std::uint32_t>();
  if (!appearance.tex_coords.empty()) appearance.tex_coords.resize(mesh_->vertices.size());
  std::ranges::sort(appearance.texels);
  appearance.texels.erase(std::ranges::unique(appearance.texels).begin(), appearance.texels.end());
}

std::vector<double> AppearanceJoiner::read_tex_coords(const tinygltf::Primitive& primitive, int set,
                                                      std::size_t count) {
  const std::string name = "TEXCOORD_" + std::to_string(set);
  try {
    if (!primitive.attributes.contains(name)) throw Error("a primitive lacks its " + name);
    return read_any_numbers(*document_, primitive.attributes.at(name), 2, count);
  } catch (const Error& error) {
    reader_->add_warning(place_of("materials", primitive.material), error.what());
    return {};
  }
}

std::size_t AppearanceJoiner::add_tex_coords(const std::vector<double>& uv, std::size_t first_vertex) {
  std::vector<TexCoord>& tex_coords = mesh_->appearance.tex_coords;
  tex_coords.resize(first_vertex);
  std::size_t not_finite = 0;
  for (std::size_t u = 0; u < uv.size(); u += 2) {
    const bool is_finite = std::isfinite(uv[u]) && std::isfinite(uv[u + 1]);
    tex_coords.push_back(is_finite ? TexCoord{static_cast<float>(uv[u]), static_cast<float>(uv[u + 1])}
                                   : TexCoord{});
    if (!is_finite) ++not_finite;
  }
  return not_finite;
}

void AppearanceJoiner::assign(int number, const Material& material, const Image& image) {
  io::Appearance& appearance = mesh_->appearance;
  const auto [entry, is_new] = positions_.try_emplace(
      {number, image.texels != nullptr}, static_cast<std::uint32_t>(appearance.materials.size()));
  if (is_new) {
    appearance.materials.push_back(material);
    appearance.materials.back().image = image.view;
    if (image.texels) appearance.texels.push_back(image.texels);
  }
  appearance.triangle_materials.resize(mesh_->indices.size() / 3, entry->second);
}

}  // namespace voxhood::detail::gltf
