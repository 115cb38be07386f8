#pragma once

#include <map>
#include <vector>

#include "voxhood/buffer.hpp"
#include "voxhood/io/appearance.hpp"

namespace voxhood::view {

/// A copy of an appearance in a back end's memory, so that a build uploads nothing. Only the list of
/// materials stays on the host, where a build reads it.
class ResidentAppearance {
 public:
  ResidentAppearance(const io::Appearance& source, MemoryResource& memory)
      : materials_(source.materials),
        triangle_materials_(source.triangle_materials, memory),
        tex_coords_(source.tex_coords, memory),
        tex_coord_indices_(source.tex_coord_indices, memory) {
    for (Material& material : materials_) {
      ImageView& image = material.image;
      if (image.texels == nullptr) continue;
      const std::span texels(image.texels, std::size_t{image.width} * image.height);
      image.texels = images_.try_emplace(image.texels, texels, memory).first->second.data();
    }
  }

  [[nodiscard]] AppearanceView view() const {
    return {materials_, triangle_materials_, tex_coords_, tex_coord_indices_};
  }

 private:
  std::vector<Material> materials_;
  Buffer<std::uint32_t> triangle_materials_;
  Buffer<TexCoord> tex_coords_;
  Buffer<std::uint32_t> tex_coord_indices_;
  std::map<const Color*, Buffer<Color>> images_;  ///< By their source, since materials may share one.
};

}  // namespace voxhood::view
