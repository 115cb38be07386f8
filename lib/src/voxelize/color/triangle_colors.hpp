#pragma once

#include <cstdint>

#include "raster/build_job.hpp"
#include "voxelize/color/appearance_source.hpp"
#include "voxelize/color/patch.hpp"
#include "voxelize/color/texture_filter.hpp"

namespace voxhood::detail {

/// What colours one triangle: its vertices, its material and that one's image.
class TriangleColors {
 public:
  /// The triangle's vertices must be valid.
  VOXHOOD_HD TriangleColors(const TriangleSource& triangles, const AppearanceSource& appearance,
                            std::uint32_t number)
      : coarse_texels_(appearance.coarse_texels) {
    triangles.visit(number, [&](const MeshSnapper& mesh, TrianglePlace place) {
      Color colors[3];
      mesh.read_colors(place.triangle, colors);
      const TriangleAppearance own = appearance.of(mesh, place);
      material_ = own.material;
      VOXHOOD_UNROLL
      for (int corner = 0; corner < 3; ++corner) vertices_[corner] = Light::of(colors[corner]);
      if (material_ == nullptr) return;
      image_u_ = by_weights(material_->image_u, own.tex_coords);
      image_v_ = by_weights(material_->image_v, own.tex_coords);
    });
  }

  [[nodiscard]] VOXHOOD_HD bool has_material() const { return material_ != nullptr; }

  [[nodiscard]] VOXHOOD_HD bool may_be_cut_out() const {
    return material_ != nullptr && material_->alpha_mode != AlphaMode::opaque;
  }

  /// The patch is used up.
  [[nodiscard]] VOXHOOD_HD Light mean_over(VoxelPatch& patch) const {
    // A texture has its cutoff applied already.
    const bool masks_vertices =
        material_ != nullptr && material_->alpha_mode == AlphaMode::mask && material_->texture == nullptr;
    const float visible_share = masks_vertices ? center_on_visible(patch) : 1;
    const float second = smaller(larger(patch.center.x, 0.0F), 1.0F);
    const Point2 center{second, smaller(larger(patch.center.y, 0.0F), 1 - second)};
    // The mean of a linear function is its value at the centroid.
    const auto blend = [&](auto part) {
      return vertices_[0].*part + (vertices_[1].*part - vertices_[0].*part) * center.x +
             (vertices_[2].*part - vertices_[0].*part) * center.y;
    };
    Light light{blend(&Light::color), blend(&Light::alpha)};
    if (material_ == nullptr) return light;

    light = light * material_->tint;
    if (material_->alpha_mode != AlphaMode::blend) light.alpha = visible_share;
    if (material_->texture == nullptr) return light;

    const TextureFilter filter(*material_->texture, coarse_texels_, material_->wrap_u, material_->wrap_v);
    return light * filter.mean(image_u_.from(center), image_v_.from(center), patch.outline);
  }

  /// The mean over the patch that cut_nearest gives.
  [[nodiscard]] VOXHOOD_HD Light nearest_to(Int3 voxel, const Triangle& triangle, int part) const {
    VoxelPatch patch;
    cut_nearest(triangle, part, voxel, patch);
    return mean_over(patch);
  }

 private:
  /// Moves the patch's centre to that of the part where the vertices' alpha reaches the cutoff, and returns
  /// that part's share.
  VOXHOOD_HD float center_on_visible(VoxelPatch& patch) const {
    const auto excess_at = [&](int corner) {
      return vertices_[corner].alpha * material_->tint.alpha - material_->alpha_cutoff;
    };
    const LinearForm excess =
        LinearForm{{excess_at(1) - excess_at(0), excess_at(2) - excess_at(0)}, excess_at(0)}.from(
            patch.center);
    const float whole = patch.outline.measures().area;
    if (whole == 0) return excess.offset >= 0 ? 1 : 0;
    patch.outline.clip(excess);
    const Polygon::Measures visible = patch.outline.measures();
    patch.center = patch.center + visible.centroid;
    return visible.area / whole;
  }

  /// Zero for a coordinate that is not finite, or so large that a float cannot tell one image from the next.
  VOXHOOD_HD static float tamed(float coordinate) {
    return std::fabs(coordinate) <= 0x1p24F ? coordinate : 0;
  }

  VOXHOOD_HD static LinearForm by_weights(const LinearForm& coordinate, const Point2 (&corners)[3]) {
    const float first = tamed(coordinate.at(corners[0]));
    return {{tamed(coordinate.at(corners[1])) - first, tamed(coordinate.at(corners[2])) - first}, first};
  }

  const CoarseTexel* coarse_texels_;
  const MaterialRecord* material_ = nullptr;
  Light vertices_[3] = {};
  LinearForm image_u_{};  ///< These two take a patch's points.
  LinearForm image_v_{};
};

/// Opacity is an integer from 0 to this. A patch whose opacity rounds to 0 is transparent.
inline constexpr std::uint32_t kFullOpacity = 1023;

}  // namespace voxhood::detail
