// A field as one query sees it. The query names a voxel, its anchor, and all its points are floats that count
// voxels from that voxel's centre.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/field/contact/walls.hpp"
#include "voxhood/detail/field/sampler.hpp"

namespace voxhood::detail::smooth {

/// A voxel whose distance is stored.
struct BandVoxel {
  Floats point;
  std::uint32_t index;
};

class NearField {
 public:
  VOXHOOD_HD NearField(const Sampler& sampler, const Ints& anchor)
      : blocks_(sampler.table()), anchor_(anchor), voxels_per_step_(sampler.field().voxels_per_step) {}

  /// With inside and outside swapped.
  [[nodiscard]] VOXHOOD_HD NearField inverted() const {
    NearField other = *this;
    other.voxels_per_step_ = -voxels_per_step_;
    return other;
  }

  /// With creases whose sides are plane left sharp. That costs up to 52 samples wherever the field is uneven.
  [[nodiscard]] VOXHOOD_HD NearField with_sharp_creases(bool are_sharp) const {
    NearField other = *this;
    other.has_sharp_creases_ = are_sharp;
    return other;
  }

  [[nodiscard]] VOXHOOD_HD bool has_sharp_creases() const { return has_sharp_creases_; }
  [[nodiscard]] VOXHOOD_HD bool is_inverted() const { return voxels_per_step_ < 0; }
  [[nodiscard]] VOXHOOD_HD const BlockTable& blocks() const { return blocks_; }
  [[nodiscard]] VOXHOOD_HD const BrickTable& table() const { return blocks_.bricks(); }
  [[nodiscard]] VOXHOOD_HD const Ints& anchor() const { return anchor_; }
  [[nodiscard]] VOXHOOD_HD float voxels_per_step() const { return voxels_per_step_; }
  [[nodiscard]] VOXHOOD_HD float band() const { return std::fabs(voxels_per_step_) * kBandSteps; }

  [[nodiscard]] VOXHOOD_HD CubePoint cube_point(const Floats& point) const {
    return CubePoint{anchor_, {}}.moved(point);
  }

  [[nodiscard]] VOXHOOD_HD Floats point_of(Int3 voxel) const { return Floats::of(Ints::of(voxel) - anchor_); }

  [[nodiscard]] VOXHOOD_HD Gap gap(const Floats& point) const {
    const Gap gap = interpolated(point);
    return has_sharp_creases_ && gap.distortion > kExactDistortion && gap.distance > -kMaxRounding
               ? in_sharp_crease(*this, point, gap)
               : gap;
  }

  [[nodiscard]] VOXHOOD_HD Gap interpolated(const Floats& point) const {
    const CubePoint at = cube_point(point);
    const CubeCorners corners = corners_in(blocks_, at.cube);
    if (!corners.are_any_stored) {
      const float steps = blocks_.is_deep_inside(at.cube) ? -kBandSteps : kBandSteps;
      return {steps * voxels_per_step_, any_direction(), 0, false};
    }
    return gap_in(corners, at.within);
  }

  [[nodiscard]] VOXHOOD_HD Gap gap_in(const CubeCorners& corners, const Floats& within) const {
    const Slope slope = corners.at(within);
    if (!corners.are_in_band()) return gap_at_edge(corners, within, slope);
    // Where ridges cross, the gradient can have length 1 by chance.
    const float twist = twist_of(corners, within) * voxels_per_step_;
    Gap gap = gap_from(slope, true);
    gap.distortion = larger(gap.distortion, 0.2F * twist * twist);
    return gap;
  }

  /// Moves a point to the nearest voxel centre, and returns its distance. It must not lie deep inside.
  [[nodiscard]] VOXHOOD_HD float distance_near(Floats& point) const {
    point = Floats::from([&](int axis) { return std::floor(point[axis] + 0.5F); });
    const std::uint32_t block = blocks_.block_of(anchor_ + Ints::of(point));
    if (block == kNoIndex) return band();
    return distance_of({point, block + cell_index(anchor_ + Ints::of(point))});
  }

  /// A block's distances. Nothing writes them during a query.
  [[nodiscard]] VOXHOOD_HD EightDistances eight_from(std::uint32_t index) const {
    return load_constant(reinterpret_cast<const EightDistances*>(blocks_.distances() + index));
  }

  [[nodiscard]] VOXHOOD_HD float distance_of(const BandVoxel& voxel) const {
    return static_cast<float>(blocks_.distances()[voxel.index]) * voxels_per_step_;
  }

  /// From differences within the voxel's own brick, which cost no lookup.
  [[nodiscard]] VOXHOOD_HD Gap gap_of(const BandVoxel& voxel) const {
    const Steps* const own = blocks_.distances() + voxel.index;
    return gap_from({static_cast<float>(*own), Floats::from([&](int axis) {
                       const int stride = 1 << 2 * axis;
                       const std::uint32_t place = voxel.index >> 2 * axis & 3;
                       const int rise = own[place < 3 ? stride : 0] - own[place > 0 ? -stride : 0];
                       return static_cast<float>(rise) * (place == 0 || place == 3 ? 1 : 0.5F);
                     })},
                    true);
  }

  [[nodiscard]] VOXHOOD_HD Floats normal_of(const BandVoxel& voxel) const { return gap_of(voxel).normal; }

 private:
  /// The largest mixed second derivative, in steps.
  VOXHOOD_HD static float twist_of(const CubeCorners& corners, const Floats& within) {
    const float* const at = corners.steps;
    const float rise = at[1] - at[0];
    const float xy = at[3] - at[2] - rise;
    const float xz = at[5] - at[4] - rise;
    const float yz = at[6] - at[4] - (at[2] - at[0]);
    const float xyz = at[7] - at[6] - (at[5] - at[4]) - xy;
    return larger(std::fabs(xy + xyz * within.z),
                  larger(std::fabs(xz + xyz * within.y), std::fabs(yz + xyz * within.x)));
  }

  [[nodiscard]] VOXHOOD_HD Gap gap_from(const Slope& in_steps, bool is_known) const {
    const Floats gradient = in_steps.gradient * voxels_per_step_;
    const float steepness = gradient.length();
    return {in_steps.value * voxels_per_step_, direction_of(gradient, steepness), 0, is_known,
            std::fabs(steepness - 1)};
  }

  /// Continues the plane through the cube's corner that is nearest to the surface, and its three neighbours.
  /// That takes the known distances about a voxel farther.
  [[nodiscard]] VOXHOOD_HD Gap gap_at_edge(const CubeCorners& corners, const Floats& within,
                                           const Slope& clamped) const {
    const Floats nearest =
        Floats::from([&](int axis) { return clamped.gradient[axis] * clamped.value < 0 ? 1.0F : 0.0F; });
    const Slope there = corners.at(nearest);
    const Floats rises = there.gradient.absolute();
    const Gap gap = gap_from({there.value + dot(there.gradient, within - nearest), there.gradient}, true);
    const bool is_in_band =
        std::fabs(there.value) + larger(rises.x, larger(rises.y, rises.z)) < kBandSteps - 1;
    // Another surface may be nearer at the far corners, which would then lie below the plane.
    const float far_corner = corners.at(Floats::all(1) - nearest).value;
    const float expected = smaller<float>(std::fabs(there.value) + rises.manhattan_length(), kBandSteps);
    const bool is_plane = gap.distortion < kMaxPlaneDistortion &&
                          (expected - std::fabs(far_corner)) * std::fabs(voxels_per_step_) < 0.05F;
    return is_in_band && is_plane ? gap : gap_from(clamped, false);
  }

  BlockTable blocks_;
  Ints anchor_;
  float voxels_per_step_;
  bool has_sharp_creases_ = false;
};

}  // namespace voxhood::detail::smooth
