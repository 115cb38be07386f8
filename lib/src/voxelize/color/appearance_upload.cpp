#include "voxelize/color/appearance_upload.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <string>

#include "exec/buffers.hpp"
#include "exec/write_words.hpp"
#include "voxelize/color/check_materials.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/detail/exec/staging.hpp"

namespace voxhood::detail {
namespace {

constexpr std::size_t kPartAlignment = 16;

std::int32_t least_alpha_of(const Material& material) {
  if (material.alpha_mode == AlphaMode::opaque) return 0;
  if (material.alpha_mode == AlphaMode::blend) return Texture::kBlends;
  std::int32_t alpha = 0;
  while (alpha < 256 && static_cast<float>(alpha) / 255 * material.color[3] < material.alpha_cutoff) ++alpha;
  return alpha;
}

std::size_t texels_in(const Texture& texture, std::uint32_t level) {
  const std::size_t rims = level > 0 ? 2 : 0;
  return texture.has_level(level) ? (texture.width(level) + rims) * (texture.height(level) + rims) : 0;
}

MaterialRecord record_of(const Material& material, const Texture* texture) {
  const auto& [red, green, blue, alpha] = material.color;
  const auto& map = material.uv_transform;
  return {{{red, green, blue}, alpha},
          {{map[0], map[1]}, map[2]},
          {{map[3], map[4]}, map[5]},
          texture,
          material.alpha_cutoff,
          material.wrap_u,
          material.wrap_v,
          material.alpha_mode};
}

}  // namespace

std::vector<Material> materials_of(const Context& context, const MeshView& mesh) {
  const std::span materials = mesh.appearance.materials;
  if (materials.empty()) return {};
  const Access access = context.checked_access(materials.data(), "the list of materials");
  if (context.backend() == Backend::cpu || access != Access::local) {
    return {materials.begin(), materials.end()};
  }
  context.wait_to("read a list of materials from device memory (keep it in host memory)");
  return download(context, materials.data(), materials.size());
}

StridedArray AppearanceUpload::Placed::in(const std::byte* uploads) const {
  StridedArray local = array;
  if (is_uploaded) local.first = uploads + offset;
  return local;
}

AppearanceUpload::Placed AppearanceUpload::place(const Context& context, const StridedArray& array,
                                                 const char* name) {
  const std::size_t bytes = staging_bytes(context, array, name);
  const Placed placed{array, upload_bytes_, bytes > 0};
  upload_bytes_ += divide_up(bytes, kPartAlignment) * kPartAlignment;
  if (placed.is_uploaded) uploads_.push_back(placed);
  return placed;
}

std::uint32_t AppearanceUpload::texture_for(const Context& context, const Material& material) {
  const auto& [texels, width, height] = material.image;
  if (texels == nullptr) return kNoId;
  const ImageKey image{texels, width, height};
  const Texture texture{material.image, least_alpha_of(material), {}};
  const auto [entry, is_new] = texture_numbers_.try_emplace({image, texture.least_alpha},
                                                            static_cast<std::uint32_t>(textures_.size()));
  if (!is_new) return entry->second;

  if (!images_.contains(image)) {
    images_[image] = place(context, contiguous_array(std::span(texels, texels_in(texture, 0))), "an image");
  }
  textures_.push_back({texture, images_[image]});
  for (std::uint32_t level = 1; level <= kMaxTextureLevel; ++level) {
    level_sizes_[level - 1] += texels_in(texture, level);
    coarse_texels_ += texels_in(texture, level);
  }
  if (coarse_texels_ > std::numeric_limits<std::uint32_t>::max()) {
    throw Error("the images are too large: the limit for one build is some 12 billion texels in all");
  }
  return entry->second;
}

void AppearanceUpload::add(const Context& context, const MeshView& mesh,
                           std::span<const Material> materials) {
  check_materials(mesh, materials);
  PlannedMesh& planned = meshes_.emplace_back(PlannedMesh{materials_.size(), materials.size()});
  bool has_image = false;
  for (const Material& material : materials) {
    materials_.push_back({material, texture_for(context, material)});
    has_image = has_image || material.image.texels != nullptr;
  }
  const AppearanceView& view = mesh.appearance;
  planned.triangle_materials =
      place(context, array_of(view.triangle_materials), "the array of triangle_materials");
  if (!has_image) return;
  planned.tex_coords = place(context, array_of(view.tex_coords), "the array of texture coordinates");
  planned.tex_coord_indices =
      place(context, array_of(view.tex_coord_indices), "the array of tex_coord_indices");
}

AppearanceUpload::Block AppearanceUpload::divide(std::byte* scratch) const {
  ScratchLayout layout(scratch, kPartAlignment);
  Block block{};
  block.meshes = layout.take<AppearanceArrays>(materials_.empty() ? 0 : meshes_.size());
  block.materials = layout.take<MaterialRecord>(materials_.size());
  block.textures = layout.take<Texture>(textures_.size());
  block.table_bytes = layout.bytes();
  block.uploads = layout.take<std::byte>(upload_bytes_);
  block.coarse_texels = layout.take<CoarseTexel>(coarse_texels_);
  block.bytes = layout.bytes();
  return block;
}

std::size_t AppearanceUpload::bytes() const { return divide(nullptr).bytes; }

void AppearanceUpload::enqueue_tables(const Context& context, std::byte* scratch) const {
  if (materials_.empty()) return;
  const Block block = divide(scratch);
  std::vector<std::uint64_t> words(block.table_bytes / sizeof(std::uint64_t));
  const auto put = [&]<class Entry>(const Entry* place, const Entry& entry) {
    const std::ptrdiff_t offset = reinterpret_cast<const std::byte*>(place) - scratch;
    std::memcpy(reinterpret_cast<std::byte*>(words.data()) + offset, &entry, sizeof entry);
  };
  for (std::size_t number = 0; number < meshes_.size(); ++number) {
    const PlannedMesh& mesh = meshes_[number];
    put(block.meshes + number,
        AppearanceArrays{block.materials + mesh.first_material, mesh.material_count,
                         mesh.triangle_materials.in(block.uploads), mesh.tex_coords.in(block.uploads),
                         mesh.tex_coord_indices.in(block.uploads)});
  }
  for (std::size_t number = 0; number < materials_.size(); ++number) {
    const PlannedMaterial& planned = materials_[number];
    put(block.materials + number,
        record_of(planned.material, planned.texture == kNoId ? nullptr : block.textures + planned.texture));
  }
  std::size_t next[kMaxTextureLevel];
  std::exclusive_scan(std::begin(level_sizes_), std::end(level_sizes_), std::begin(next), std::size_t{0});
  for (std::size_t number = 0; number < textures_.size(); ++number) {
    Texture texture = textures_[number].texture;
    texture.image.texels = textures_[number].texels.in(block.uploads).at<Color>(0);
    for (std::uint32_t level = 1; level <= kMaxTextureLevel; ++level) {
      texture.level_starts[level - 1] = static_cast<std::uint32_t>(next[level - 1]);
      next[level - 1] += texels_in(texture, level);
    }
    put(block.textures + number, texture);
  }
  write_words(context, reinterpret_cast<std::uint64_t*>(scratch), words);
}

AppearanceSource AppearanceUpload::enqueue_contents(const Context& context, std::byte* scratch) const {
  const Block block = divide(scratch);
  for (const Placed& upload : uploads_) {
    context.copy(block.uploads + upload.offset, upload.array.first, upload.array.bytes());
  }
  for (std::uint32_t level = 1; level <= kMaxTextureLevel; ++level) {
    for_each(context, level_sizes_[level - 1],
             HalveTexturesStep{block.textures, static_cast<std::uint32_t>(textures_.size()),
                               block.coarse_texels, level});
  }
  const bool has_transparency = std::ranges::any_of(materials_, [](const PlannedMaterial& planned) {
    return planned.material.alpha_mode != AlphaMode::opaque;
  });
  return {block.meshes, block.coarse_texels, nullptr, has_transparency};
}

}  // namespace voxhood::detail
