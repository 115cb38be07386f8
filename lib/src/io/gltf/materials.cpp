#include "io/gltf/materials.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "io/bytes.hpp"
#include "io/gltf/uri.hpp"
#include "io/path_names.hpp"
#include "io/text.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail::gltf {
namespace {

/// No alpha reaches this cutoff.
constexpr double kUnreachableCutoff = 2;

AlphaMode alpha_mode_of(const std::string& name) {
  if (name == "OPAQUE") return AlphaMode::opaque;
  if (name == "MASK") return AlphaMode::mask;
  if (name == "BLEND") return AlphaMode::blend;
  throw Error(in_quotes(name) + " is not an alpha mode");
}

Wrap wrap_of(const Json& sampler, const char* axis) {
  const int code = sampler.value(axis, TINYGLTF_TEXTURE_WRAP_REPEAT);
  if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

/// Scales, turns and then shifts. The turn is anticlockwise in an image, where v points down.
std::array<float, 6> uv_transform_of(const Json& transform) {
  const auto [scale_u, scale_v] = transform.value("scale", std::array{1.0, 1.0});
  const auto [offset_u, offset_v] = transform.value("offset", std::array{0.0, 0.0});
  const double angle = transform.value("rotation", 0.0);
  const auto narrow = [](double value) {
    if (std::abs(value) > std::numeric_limits<float>::max()) {
      throw Error("its texture transform is too large");
    }
    return static_cast<float>(value);
  };
  return {narrow(std::cos(angle) * scale_u),  narrow(std::sin(angle) * scale_v), narrow(offset_u),
          narrow(-std::sin(angle) * scale_u), narrow(std::cos(angle) * scale_v), narrow(offset_v)};
}

/// An extension's image is WebP, KTX2 or the like. It is taken only so that the warning can say so.
int source_of(const Json& texture) {
  if (texture.contains("source")) return texture["source"].get<int>();
  for (const Json& extension : part_of(texture, "/extensions")) {
    if (extension.contains("source")) return extension["source"].get<int>();
  }
  throw Error("its texture has no image");
}

/// The cutoff for an image's alpha alone, in place of one for its product with a factor.
float cutoff_without(double factor, double cutoff) {
  if (cutoff == 0) return 0;
  return static_cast<float>(factor * kUnreachableCutoff > cutoff ? cutoff / factor : kUnreachableCutoff);
}

}  // namespace

MaterialReader::MaterialReader(const Document& document, std::filesystem::path folder)
    : document_(&document), folder_(std::move(folder)) {}

const BaseColor& MaterialReader::base_color(int material) {
  const auto [entry, is_new] = base_colors_.try_emplace(material);
  try {
    if (is_new) read_material(material, entry->second);
  } catch (const Error& error) {
    add_warning(place_of("materials", material), error.what());
  }
  return entry->second;
}

const Image& MaterialReader::image(int number) {
  if (!images_.contains(number)) images_[number] = read_image(number);
  return images_[number];
}

void MaterialReader::add_warning(const std::string& place, const std::string& cause) {
  warnings_.insert("a texture is left out: " + (cause.starts_with(place) ? cause : place + ": " + cause));
}

void MaterialReader::read_material(int number, BaseColor& color) const {
  const Json material = clean_element(document_->written, "materials", static_cast<std::size_t>(number));
  const std::vector<double>& factor =
      at(document_->model.materials, number).pbrMetallicRoughness.baseColorFactor;
  const double cutoff = std::clamp(material.value("alphaCutoff", 0.5), 0.0, kUnreachableCutoff);
  color.plain.alpha_mode = alpha_mode_of(material.value("alphaMode", "OPAQUE"));
  color.plain.alpha_cutoff = static_cast<float>(cutoff);

  const Json* reference = &part_of(material, "/pbrMetallicRoughness/baseColorTexture");
  if (reference->empty()) {
    const Json& glossy = part_of(material, "/extensions/KHR_materials_pbrSpecularGlossiness");
    reference = &part_of(glossy, "/diffuseTexture");
    // Where there are both factors, one stands in for the other.
    if (glossy.contains("diffuseFactor") && factor == std::vector<double>(4, 1)) {
      std::ranges::transform(glossy["diffuseFactor"].get<std::array<double, 4>>(), color.plain.color.begin(),
                             [](double part) { return static_cast<float>(std::clamp(part, 0.0, 1.0)); });
    }
  }
  if (reference->empty()) return;
  color.texture = read_texture(*reference, color.plain);
  // With an image, a mask is tested without the vertex colours, which hold the factor.
  color.texture->material.alpha_cutoff = cutoff_without(std::min(factor.at(3), 1.0), cutoff);
}

BaseColor::Texture MaterialReader::read_texture(const Json& reference, const Material& plain) const {
  const Json texture =
      clean_element(document_->written, "textures", reference.at("index").get<std::size_t>());
  const Json& transform = part_of(reference, "/extensions/KHR_texture_transform");
  Material material = plain;
  material.uv_transform = uv_transform_of(transform);
  if (texture.contains("sampler")) {
    const Json sampler = clean_element(document_->written, "samplers", texture["sampler"].get<std::size_t>());
    material.wrap_u = wrap_of(sampler, "wrapS");
    material.wrap_v = wrap_of(sampler, "wrapT");
  }
  return {material, source_of(texture), transform.value("texCoord", reference.value("texCoord", 0))};
}

Image MaterialReader::read_image(int number) {
  std::string place = place_of("images", number);
  try {
    const Json image = clean_element(document_->written, "images", static_cast<std::size_t>(number));
    const std::string uri = image.value("uri", "");
    const bool is_file = !uri.empty() && !is_data_uri(uri) && !image.contains("bufferView");
    if (is_file || image.contains("name")) {
      place += " " + name_in_quotes(is_file ? uri : image.value("name", ""));
    }
    const auto decode_once = [&](const std::string& source, const auto& bytes_of_source) {
      const auto [entry, is_new] = images_by_source_.try_emplace(source);
      if (is_new) entry->second = decode_image(bytes_of_source(), totals_);
      return entry->second;
    };
    if (is_file) {
      const std::filesystem::path path = find_image(uri);
      return decode_once(text_of(path), [&] { return read_bytes(path, kMaxImageFileBytes); });
    }
    if (const int view = image.value("bufferView", -1); view >= 0) {
      return decode_once(place_of("bufferViews", view), [&] { return document_->view_bytes(view); });
    }
    if (uri.empty()) throw Error("it has neither a uri nor a buffer view");
    return decode_image(bytes_of_data_uri(uri), totals_);
  } catch (const Error& error) {
    add_warning(place, error.what());
    return {};
  }
}

std::filesystem::path MaterialReader::find_image(const std::string& uri) {
  for (const std::string& name : file_names_of(uri)) {
    if (const auto path = finder_.find(name, folder_)) return *path;
  }
  throw Error("the file was not found");
}

}  // namespace voxhood::detail::gltf
