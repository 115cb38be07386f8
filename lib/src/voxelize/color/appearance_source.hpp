// The materials of a build's meshes, in the back end's memory.
#pragma once

#include <cstdint>

#include "raster/triangle_source.hpp"
#include "voxelize/color/polygon.hpp"
#include "voxelize/color/texture.hpp"

namespace voxhood::detail {

struct MaterialRecord {
  Light tint;
  LinearForm image_u;
  LinearForm image_v;
  const Texture* texture;  ///< Null without an image.
  float alpha_cutoff;
  Wrap wrap_u;
  Wrap wrap_v;
  AlphaMode alpha_mode;
};

/// An AppearanceView in the back end's memory.
struct AppearanceArrays {
  const MaterialRecord* materials;
  std::size_t material_count;
  StridedArray triangle_materials;
  StridedArray tex_coords;
  StridedArray tex_coord_indices;
};

struct TriangleAppearance {
  const MaterialRecord* material = nullptr;  ///< Null if it has none, or is faulty.
  Point2 tex_coords[3] = {};
  bool is_faulty = false;
};

struct AppearanceSource {
  const AppearanceArrays* of_meshes = nullptr;  ///< Null if no mesh has a material.
  const CoarseTexel* coarse_texels = nullptr;
  const Placement* placements = nullptr;  ///< A scene's.
  bool has_transparency = false;

  [[nodiscard]] VOXHOOD_HD TriangleAppearance of(const MeshSnapper& mesh, const TrianglePlace& place) const {
    TriangleAppearance found;
    if (of_meshes == nullptr) return found;
    const AppearanceArrays& arrays = of_meshes[place.instance == kNoId ? 0 : placements[place.instance].mesh];
    if (arrays.material_count == 0) return found;
    const std::uint32_t number =
        arrays.triangle_materials.count > 0 ? index_at(arrays.triangle_materials, place.triangle) : 0;
    found.is_faulty = number >= arrays.material_count;
    if (!found.is_faulty && arrays.materials[number].texture != nullptr) {
      std::uint32_t corners[3];
      mesh.read_corner_indices(arrays.tex_coord_indices, place.triangle, corners);
      found.is_faulty = larger(corners[0], larger(corners[1], corners[2])) >= arrays.tex_coords.count;
      VOXHOOD_UNROLL
      for (int corner = 0; corner < 3; ++corner) {
        if (!found.is_faulty) found.tex_coords[corner] = *arrays.tex_coords.at<Point2>(corners[corner]);
      }
    }
    if (!found.is_faulty) found.material = arrays.materials + number;
    return found;
  }
};

}  // namespace voxhood::detail
