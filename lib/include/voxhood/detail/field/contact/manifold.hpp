// Finds a shape's patches, deepest first. One walk over the candidates outlines a patch and finds the seed
// of the next, so nothing but the patches' normals is kept between walks.
#pragma once

#include <concepts>
#include <cstdint>

#include "voxhood/detail/field/contact/patch.hpp"

namespace voxhood::detail::smooth {

inline constexpr std::uint32_t kMaxPatches = 8;

/// How many directions a patch is outlined in.
inline constexpr std::uint32_t kOutlineSeeds = 8;

/// The normals that have been dealt with.
struct Claims {
  Floats normals[kMaxPatches];
  std::uint32_t count;

  [[nodiscard]] VOXHOOD_HD bool cover(const Floats& normal) const {
    VOXHOOD_NO_UNROLL
    for (std::uint32_t place = 0; place < count; ++place) {
      if (dot(normals[place], normal) > kSamePatch) return true;
    }
    return false;
  }
};

/// The voxels of a patch that lie farthest out in each of eight directions. The first four find a
/// rectangle's corners.
class Outline {
 public:
  VOXHOOD_HD Outline(const Touch& deepest, const Floats& tangent)
      : origin_(deepest.point), right_(tangent), ahead_(cross(deepest.normal, tangent)) {}

  VOXHOOD_HD void offer(const Candidate& candidate, float mismatch) {
    // A seed moves outwards only while the surfaces part by less than this slope, and stay parallel.
    constexpr float kSlope = 0.05F;
    const float cost = candidate.sum + smaller(32 * mismatch, 3 * kSlope);
    const Floats away = candidate.voxel.point - origin_;
    const float right = kSlope * dot(away, right_);
    const float ahead = kSlope * dot(away, ahead_);
    // The slopes are powers of the golden ratio, so that no row of voxels ties.
    const float reaches[kOutlineSeeds / 2] = {
        0.851F * right + 0.526F * ahead, 0.526F * right - 0.851F * ahead, 0.973F * right - 0.230F * ahead,
        0.230F * right + 0.973F * ahead};
    VOXHOOD_UNROLL
    for (std::size_t pair = 0; pair < kOutlineSeeds / 2; ++pair) {
      seeds_[2 * pair].offer({cost - reaches[pair], candidate.voxel});
      seeds_[2 * pair + 1].offer({cost + reaches[pair], candidate.voxel});
    }
  }

  template <class Team>
  [[nodiscard]] VOXHOOD_HD Seed agreed_seed(std::uint32_t direction) const {
    Seed seed = seeds_[direction];
    seed.agree<Team>();
    return seed;
  }

 private:
  Floats origin_;
  Floats right_;
  Floats ahead_;
  Seed seeds_[kOutlineSeeds];
};

/// A corner's contact with the patch of `deepest`, which need not be the surface that is nearest to it.
VOXHOOD_HD inline Touch touch_in_patch(const NearField& field, const Ball& corner, const Touch& deepest,
                                       float margin) {
  const Floats away = corner.center - deepest.point;
  const float height = dot(away, deepest.normal);
  // Within a patch the surface rises by less than half of the way.
  if (height - corner.radius > margin + 0.5F * (away - deepest.normal * height).length() + 1) return {};
  const Floats foot = corner.center - deepest.normal * height;
  const Gap at_foot = field.gap(foot);
  if (!at_foot.is_known) return {};
  const bool is_inside = dot(corner.center - foot, at_foot.normal) + at_foot.distance < 0;
  const Ball center{corner.center, 0};
  const float side = is_inside ? -1.0F : 1.0F;
  const Touch touch = refine(is_inside ? field.inverted() : field, center, foot,
                             {side * at_foot.distance, at_foot.normal * side}, center.gap(foot));
  return touch.is_facing ? touch_by_center(corner, touch, is_inside) : Touch{};
}

template <class Team, class Shape>
class PatchFinder {
 public:
  VOXHOOD_HD PatchFinder(const NearField& field, const Shape& shape, float margin, const Wanted& wanted)
      : field_(field), shape_(shape), margin_(margin), wanted_(wanted) {}

  /// Calls emit(Touch, the patch's normal) in all threads for each contact, until that returns false.
  /// Without `spreads`, a patch gives only its deepest contact.
  template <class Emit>
  VOXHOOD_HD void find(const Deepest& deepest, bool spreads, Emit emit) const {
    Claims claims;  // NOLINT(cppcoreguidelines-pro-type-member-init): only `count` of them are read.
    claims.count = 0;
    Touch founder = deepest.touch;
    bool is_contact = founder.separation <= margin_;
    bool goes_on = true;
    while (founder && goes_on) {
      if (is_contact && !spreads && !emit(founder, founder.normal)) return;
      claims.normals[claims.count++] = founder.normal;
      Touch touches[Patch::kMaxSpread + 1];
      Patch patch(touches, founder, 1.5F + 0.06F * shape_.gap(founder.point).radius);
      const Touch next = survey(founder, claims, is_contact && spreads ? &patch : nullptr);
      if (is_contact && spreads)
        patch.finish([&](const Touch& touch) { goes_on = emit(touch, founder.normal); });

      goes_on = goes_on && claims.count < kMaxPatches;
      founder = next;
      const bool opposes = deepest.is_sunk && dot(founder.normal, deepest.touch.normal) < kOpposed;
      is_contact = founder.is_facing && founder.separation <= margin_ && !opposes;
    }
  }

 private:
  static constexpr bool kIsBall = std::same_as<Shape, Ball>;

  /// Fills the patch, if there is one, and returns the deepest contact that no claim covers. If that is not
  /// facing, it only says which normal to claim next.
  [[nodiscard]] VOXHOOD_HD Touch survey(const Touch& founder, const Claims& claims, Patch* patch) const {
    // Of 50 degrees. A seed between two edges is that far off, but one beside two edges that line up is more.
    constexpr float kMaxMismatch = 0.71F;
    Floats tangent{};
    if constexpr (!kIsBall) tangent = shape_.tangent_to(founder.normal);
    Outline outline(founder, tangent);
    Seed seed;
    for_each_candidate<Team>(field_, shape_, wanted_, [&](const Candidate& candidate) {
      const Floats facing = candidate.to_shape.normal * -1;
      const bool faces_patch = dot(facing, founder.normal) > kSamePatch;
      if (!candidate.to_shape.is_known || (faces_patch && (kIsBall || candidate.sum > margin_))) return;
      const Floats normal = field_.normal_of(candidate.voxel);
      const float mismatch = mismatch_of(normal, candidate.to_shape.normal);
      if (faces_patch) {
        if (dot(normal, founder.normal) > kSamePatch) outline.offer(candidate, mismatch);
      } else if (mismatch < kMaxMismatch && !claims.cover(normal) && !claims.cover(facing)) {
        seed.offer(seed_by_depth(candidate, mismatch));
      }
    });
    seed.agree<Team>();

    Touch next;
    if constexpr (std::same_as<Shape, Convex>) next = offer_corners(founder, claims, patch);
    // The last turn refines the next patch's seed.
    VOXHOOD_NO_UNROLL
    for (std::uint32_t turn = patch != nullptr && !kIsBall ? 0 : kOutlineSeeds; turn <= kOutlineSeeds;
         ++turn) {
      const bool outlines = !kIsBall && turn < kOutlineSeeds;
      const Seed own = outlines ? outline.agreed_seed<Team>(turn) : seed;
      if (!own || (outlines && !may_widen(*patch, own.voxel.point))) continue;
      Touch touch = refine(field_, shape_, own.voxel);
      if (outlines) {
        touch.role = static_cast<std::uint16_t>(kFirstOutlineRole + turn);
        if (belongs(touch, founder)) patch->offer(touch);
      } else if (!next || touch.separation < next.separation - kLevel) {
        if (!touch.is_facing || claims.cover(touch.normal))
          touch = {touch.point, field_.normal_of(own.voxel), touch.separation};
        next = touch;
      }
    }
    if (kIsBall) next.role = 0;
    return next;
  }

  [[nodiscard]] VOXHOOD_HD bool may_widen(const Patch& patch, const Floats& seed) const {
    const Gap gap = shape_.gap(seed);
    return patch.is_widened_by(seed - gap.normal * (gap.distance + gap.radius));
  }

  [[nodiscard]] VOXHOOD_HD bool belongs(const Touch& touch, const Touch& founder) const {
    return touch.is_facing && touch.separation <= margin_ && dot(touch.normal, founder.normal) > kSamePatch;
  }

  /// Returns the deepest corner that no claim covers.
  [[nodiscard]] VOXHOOD_HD Touch offer_corners(const Touch& founder, const Claims& claims,
                                               Patch* patch) const {
    Touch next;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t number = 0; number < shape_.corner_count(); ++number) {
      const Ball corner{shape_.corner(number, founder.normal), shape_.radius};
      const Gap gap = field_.gap(corner.center);
      const bool is_direct = decides_contact(gap, corner.radius);
      Touch touch = is_direct ? touch_by_gap(corner, gap) : Touch{};
      touch.role = static_cast<std::uint16_t>(number);
      if (touch.separation <= margin_ && touch.separation < next.separation && !claims.cover(touch.normal) &&
          leads(shape_, corner.center, touch.normal)) {
        next = touch;
      }
      if (patch == nullptr || touch.separation > (is_direct ? margin_ : HUGE_VALF)) continue;
      if (!is_direct && is_out_of_reach(gap, corner.radius + margin_)) continue;
      if (!belongs(touch, founder)) {
        if ((is_direct && corner.radius < 0.5F) || !leads(shape_, corner.center, founder.normal)) continue;
        touch = touch_in_patch(field_, corner, founder, margin_);
        touch.role = static_cast<std::uint16_t>(number);
      }
      if (belongs(touch, founder) && leads(shape_, corner.center, touch.normal)) patch->offer(touch);
    }
    return next;
  }

  const NearField& field_;
  const Shape& shape_;
  float margin_;
  Wanted wanted_;
};

}  // namespace voxhood::detail::smooth
