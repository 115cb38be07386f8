#include "io/file_material.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "io/bytes.hpp"
#include "io/file_finder.hpp"
#include "io/image.hpp"
#include "io/limits.hpp"
#include "io/loose_colors.hpp"
#include "io/parsers.hpp"
#include "io/text.hpp"
#include "layers/srgb.hpp"

namespace voxhood::detail {
namespace {

struct LoadedImage {
  Image image;

  bool is_alpha_unused = false;  ///< Some programs fill such a channel with zeros.
  bool has_holes = false;

  explicit LoadedImage(Image decoded_image) : image(std::move(decoded_image)) {
    const auto [least, most] = std::ranges::minmax(*image.texels, {}, &Color::alpha);
    is_alpha_unused = most.alpha < 128;
    has_holes = least.alpha < 128 && !is_alpha_unused;
  }

  /// The nearest texel to one of an image of another size.
  [[nodiscard]] Color stretched(std::size_t x, std::size_t y, const ImageView& other) const {
    const ImageView& own = image.view;
    return own.texels[y * own.height / other.height * own.width + x * own.width / other.width];
  }
};

/// Decodes each file once. A null LoadedImage stands for one that could not be had.
class ImageStore {
 public:
  ImageStore(std::filesystem::path folder, const io::ReadSettings& settings)
      : folder_(std::move(folder)), settings_(&settings) {}

  /// The colour map, with the alpha map as its alpha.
  const LoadedImage* of(const FileMaterial& source) {
    const LoadedImage* const color = of(source.color_map);
    const LoadedImage* const alpha = of(source.alpha_map);
    if (alpha == nullptr || alpha == color) return color;
    if (const auto found = combined_.find({color, alpha}); found != combined_.end()) return &found->second;
    const ImageView& base = (color != nullptr ? color : alpha)->image.view;
    ImageView view{.width = std::max(base.width, alpha->image.view.width),
                   .height = std::max(base.height, alpha->image.view.height)};
    const std::size_t count = std::size_t{view.width} * view.height;
    // Many pairs can be made of few images, so the pairs may hold only twice what was decoded.
    if (combined_texels_ + count > std::min(2 * totals_.texels + (1U << 24), kMaxMaskedTexels)) {
      warn(*settings_, "the image " + name_in_quotes(source.alpha_map.name) +
                           " is left out: images with an alpha map are past the limit of texels");
      return color;
    }
    combined_texels_ += count;
    const auto texels = std::make_shared<std::vector<Color>>(count);
    view.texels = texels->data();
    for (std::size_t y = 0; y < view.height; ++y) {
      for (std::size_t x = 0; x < view.width; ++x) {
        const Color mask = alpha->stretched(x, y, view);
        Color& texel = (*texels)[y * view.width + x] =
            color != nullptr ? color->stretched(x, y, view) : kWhite;
        texel.alpha = alpha->has_holes ? mask.alpha : mask.green;
      }
    }
    return &combined_.try_emplace({color, alpha}, Image{texels, view}).first->second;
  }

  const LoadedImage* of(const ImageMap& map) {
    if (map.name.empty()) return nullptr;
    const auto [named, is_new] = by_name_.try_emplace({map.folder, map.name});
    if (!is_new) return named->second;
    std::optional<std::filesystem::path> path = finder_.find(map.name, map.folder);
    if (!path) path = finder_.find(map.name, folder_);
    if (path) {
      named->second = load(*path, map.name);
    } else {
      warn(*settings_, "the image " + name_in_quotes(map.name) + " was not found");
    }
    return named->second;
  }

 private:
  const LoadedImage* load(const std::filesystem::path& path, const std::string& name) {
    const auto [found, is_new] = by_path_.try_emplace(path);
    std::optional<LoadedImage>& texture = found->second;
    try {
      if (is_new) texture.emplace(decode_image(read_bytes(path, kMaxImageFileBytes), totals_));
    } catch (const Error& error) {
      warn(*settings_, "the image " + name_in_quotes(name) + " is left out: " + error.what());
    }
    return texture ? &*texture : nullptr;
  }

  std::filesystem::path folder_;
  const io::ReadSettings* settings_;
  FileFinder finder_;
  ImageTotals totals_;
  std::uint64_t combined_texels_ = 0;
  std::map<std::pair<std::filesystem::path, std::string>, const LoadedImage*> by_name_;
  std::map<std::filesystem::path, std::optional<LoadedImage>> by_path_;
  std::map<std::pair<const LoadedImage*, const LoadedImage*>, LoadedImage> combined_;
};

void lay_on(const LoadedImage& texture, const ImageMap& map, Material& material) {
  material.image = texture.image.view;
  material.wrap_u = material.wrap_v = map.is_clamped ? Wrap::clamp : Wrap::repeat;
  // The map's transform stands between two flips of v.
  material.uv_transform = {map.scale[0], 0, map.offset[0], 0, map.scale[1], 1 - map.scale[1] - map.offset[1]};
  if (texture.has_holes) material.alpha_mode = AlphaMode::mask;
}

/// Exporters write a placeholder for Kd beside an image or vertex colours: black, 0.8, or the image's mean.
/// So those replace Kd, and do not multiply it.
Material material_of(const FileMaterial& source, bool has_tex_coords, ImageStore& textures, io::Mesh& mesh) {
  Material material;
  const LoadedImage* const texture = has_tex_coords ? textures.of(source) : nullptr;
  const bool has_color_map = texture != nullptr && textures.of(source.color_map) != nullptr;
  if (texture != nullptr) {
    lay_on(*texture, has_color_map ? source.color_map : source.alpha_map, material);
    mesh.appearance.texels.push_back(texture->image.texels);
  }
  const bool is_placeholder = !source.color_map.name.empty() && source.diffuse == std::array{0.0, 0.0, 0.0};
  if (source.diffuse && !has_color_map && !is_placeholder && mesh.colors.empty()) {
    std::ranges::transform(*source.diffuse, material.color.begin(), [](double share) {
      return static_cast<float>(light_of(byte_of_share(share))) / kFullLight;
    });
  }
  // Exporters disagree on which way opacity runs, so an invisible material is taken for an opaque one.
  if (source.opacity >= 1 / 255.0 && source.opacity < 1 &&
      (texture == nullptr || !texture->is_alpha_unused)) {
    material.color[3] = static_cast<float>(source.opacity);
    material.alpha_mode = AlphaMode::blend;
  }
  return material;
}

/// MeshLab gives every vertex of a textured mesh one grey, which would darken the images.
void whiten_placeholder_colors(io::Mesh& mesh) {
  if (mesh.colors.empty() || mesh.appearance.texels.empty()) return;
  const Color grey{mesh.colors.front().red, mesh.colors.front().red, mesh.colors.front().red, 255};
  if (std::ranges::all_of(mesh.colors, [&](const Color& color) { return color == grey; })) {
    std::ranges::fill(mesh.colors, kWhite);
  }
}

void drop_what_is_unused(io::Appearance& appearance) {
  if (std::ranges::all_of(appearance.materials, [](const Material& one) { return one == Material{}; })) {
    appearance = {};
  }
  if (appearance.materials.size() == 1) appearance.triangle_materials = std::vector<std::uint32_t>();
  if (appearance.texels.empty()) {
    appearance.tex_coords = std::vector<TexCoord>();
    appearance.tex_coord_indices = std::vector<std::uint32_t>();
  }
  std::ranges::replace(appearance.tex_coord_indices, kNoTexCoord, 0U);
  std::ranges::sort(appearance.texels);
  const auto repeats = std::ranges::unique(appearance.texels);
  appearance.texels.erase(repeats.begin(), repeats.end());
}

}  // namespace

std::optional<TexCoord> upward_tex_coord(double u, double v) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  if (std::abs(u) < kLargest && std::abs(v) < kLargest) {
    return TexCoord{static_cast<float>(u), static_cast<float>(1 - v)};
  }
  return std::nullopt;
}

void apply_materials(std::span<const FileMaterial> sources, const std::filesystem::path& folder,
                     const io::ReadSettings& settings, io::Mesh& mesh) {
  io::Appearance& appearance = mesh.appearance;
  ImageStore textures(folder, settings);
  // A file material gives up to two materials: one without its images, and one with them.
  std::vector<std::array<std::optional<std::uint32_t>, 2>> materials(sources.size());
  std::size_t unmapped = 0;
  for (std::size_t triangle = 0; triangle < appearance.triangle_materials.size(); ++triangle) {
    std::uint32_t& number = appearance.triangle_materials[triangle];
    const FileMaterial& source = sources[number];
    const bool is_mapped =
        source.has_map() && !appearance.tex_coord_indices.empty() &&
        std::ranges::count(std::span(appearance.tex_coord_indices).subspan(3 * triangle, 3), kNoTexCoord) ==
            0;
    if (source.has_map() && !is_mapped) ++unmapped;
    std::optional<std::uint32_t>& material = materials[number][is_mapped ? 1 : 0];
    if (!material) {
      material = static_cast<std::uint32_t>(appearance.materials.size());
      appearance.materials.push_back(material_of(source, is_mapped, textures, mesh));
    }
    number = *material;
  }
  if (unmapped > 0) {
    warn(settings, "the image is left off " + counted(unmapped, "triangle") + " without texture coordinates");
  }
  whiten_placeholder_colors(mesh);
  drop_what_is_unused(appearance);
}

}  // namespace voxhood::detail
