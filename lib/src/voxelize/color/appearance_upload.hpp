// Checking the appearance of a build's meshes, and bringing it to the back end's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "voxelize/color/appearance_source.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::detail {

inline bool paints_means(const Grid& grid) {
  return grid.channels().colors && grid.coloring() == Coloring::mean;
}

/// Mode::solid sets no voxel for the surface itself.
inline bool cuts_out(const Grid& grid) { return grid.cuts_out() && grid.mode() != Mode::solid; }

inline bool reads_appearance(const Grid& grid) { return paints_means(grid) || cuts_out(grid); }

/// Their alpha may cut out.
inline bool reads_vertex_colors(const Grid& grid) { return grid.channels().colors || cuts_out(grid); }

/// A host copy of a list in any memory.
std::vector<Material> materials_of(const Context& context, const MeshView& mesh);

/// Lays out one block of scratch memory: the tables, the uploads of host arrays, and the textures' levels.
/// Meshes that share an image share its upload and its levels.
class AppearanceUpload {
 public:
  /// Throws if the mesh's appearance is faulty.
  void add(const Context& context, const MeshView& mesh, std::span<const Material> materials);

  [[nodiscard]] std::size_t bytes() const;

  /// The tables go as the arguments of kernels, so a captured graph keeps no pointer to them.
  void enqueue_tables(const Context& context, std::byte* scratch) const;

  /// Uploads the host arrays, and makes the levels from the images as they are now.
  AppearanceSource enqueue_contents(const Context& context, std::byte* scratch) const;

  AppearanceSource enqueue(const Context& context, std::byte* scratch) const {
    enqueue_tables(context, scratch);
    return enqueue_contents(context, scratch);
  }

 private:
  /// An array, and where among the uploads it goes unless it is in the back end's memory.
  struct Placed {
    StridedArray array;
    std::size_t offset = 0;
    bool is_uploaded = false;

    [[nodiscard]] StridedArray in(const std::byte* uploads) const;
  };

  struct PlannedMesh {
    std::size_t first_material = 0;
    std::size_t material_count = 0;
    Placed triangle_materials{};
    Placed tex_coords{};
    Placed tex_coord_indices{};
  };

  struct PlannedMaterial {
    Material material;
    std::uint32_t texture;  ///< kNoId without an image.
  };

  struct PlannedTexture {
    Texture texture;
    Placed texels;
  };

  struct Block {
    AppearanceArrays* meshes;
    MaterialRecord* materials;
    Texture* textures;
    std::size_t table_bytes;  ///< Those three.
    std::byte* uploads;
    CoarseTexel* coarse_texels;
    std::size_t bytes;
  };

  using ImageKey = std::tuple<const Color*, std::uint32_t, std::uint32_t>;

  [[nodiscard]] Block divide(std::byte* scratch) const;
  Placed place(const Context& context, const StridedArray& array, const char* name);
  std::uint32_t texture_for(const Context& context, const Material& material);

  std::vector<PlannedMesh> meshes_;
  std::vector<PlannedMaterial> materials_;
  std::vector<PlannedTexture> textures_;
  std::vector<Placed> uploads_;
  std::map<ImageKey, Placed> images_;
  std::map<std::pair<ImageKey, std::int32_t>, std::uint32_t> texture_numbers_;
  std::size_t upload_bytes_ = 0;
  std::size_t level_sizes_[kMaxTextureLevel] = {};  ///< From level 1, over all textures.
  std::size_t coarse_texels_ = 0;
};

}  // namespace voxhood::detail
