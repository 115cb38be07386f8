// Finds a shape's patches, deepest first. One walk over the candidates outlines a patch and finds the seed
// of the next, so nothing but the patches' normals is kept between walks.
#pragma once

#include <concepts>
#include <cstdint>

#include "voxhood/detail/field/contact/outline.hpp"
#include "voxhood/detail/field/contact/patch.hpp"

namespace voxhood::detail::smooth {

inline constexpr std::uint32_t kMaxPatches = 8;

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

  /// Calls emit(Touch, the patch's normal) in all threads for each contact. Without `spreads`, a patch gives
  /// only its deepest contact, and the search ends if `emit` returns false.
  template <class Emit>
  VOXHOOD_HD void find(const Deepest& deepest, bool spreads, Emit emit) const {
    Claims claims{};
    Touch founder = deepest.touch;
    bool is_contact = founder.separation <= margin_;
    while (founder && claims.count < kMaxPatches) {
      if (is_contact && !spreads && !emit(founder, founder.normal)) return;
      claims.normals[claims.count++] = founder.normal;
      Touch touches[Patch::kMaxSpread + 1];
      Patch patch(touches, founder, 1.5F + 0.06F * shape_.gap(founder.point).radius, margin_);
      const bool fills = is_contact && spreads;
      const Touch next = survey(deepest.box, founder, claims, fills ? &patch : nullptr);
      if (fills) patch.finish([&](const Touch& touch) { emit(touch, founder.normal); });

      founder = next;
      const bool opposes = deepest.is_sunk && dot(founder.normal, deepest.touch.normal) < kOpposed;
      is_contact = founder.is_facing && founder.separation <= margin_ && !opposes;
    }
  }

 private:
  static constexpr bool kIsBall = std::same_as<Shape, Ball>;

  /// Fills the patch, if there is one, and returns the deepest contact that no claim covers. If that is not
  /// facing, it only says which normal to claim next.
  [[nodiscard]] VOXHOOD_HD Touch survey(const VoxelBox& box, const Touch& founder, const Claims& claims,
                                        Patch* patch) const {
    Outline outline(founder, tangent_to(founder.normal));
    const Seed seed = walk(box, founder, claims, outline);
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
      if (!outlines) {
        return touch.separation < next.separation - kLevel ? as_founder(touch, own, claims) : next;
      }
      touch.role = static_cast<std::uint16_t>(kFirstOutlineRole + turn);
      if (belongs(touch, founder)) patch->offer(touch);
    }
    return next;
  }

  /// Outlines the founder's patch, and returns the seed of the next.
  VOXHOOD_HD Seed walk(const VoxelBox& box, const Touch& founder, const Claims& claims,
                       Outline& outline) const {
    // Of 50 degrees. A seed between two edges is that far off, but one beside two edges that line up is more.
    constexpr float kMaxMismatch = 0.71F;
    Seed seed;
    for_each_candidate<Team>(field_, shape_, box, wanted_, [&, this](const Candidate& candidate) {
      const Floats facing = candidate.to_shape.normal * -1;
      const bool faces_patch = dot(facing, founder.normal) > kSamePatch;
      if (!candidate.to_shape.is_known || (faces_patch && (kIsBall || candidate.sum > margin_))) return;
      const Floats normal = field_.normal_of(candidate.voxel);
      if (!faces_patch && (claims.cover(normal) || claims.cover(facing))) return;
      const float mismatch = mismatch_of(normal, candidate.to_shape.normal);
      if (!faces_patch && mismatch < kMaxMismatch) seed.add(seed_by_depth(candidate, mismatch));
      if (faces_patch && dot(normal, founder.normal) > kSamePatch) outline.offer(candidate, mismatch);
    });
    agree<Team>(seed);
    return seed;
  }

  [[nodiscard]] VOXHOOD_HD Touch as_founder(Touch touch, const Seed& seed, const Claims& claims) const {
    if (!touch.is_facing || claims.cover(touch.normal)) {
      return {touch.point, field_.normal_of(seed.voxel), touch.separation};
    }
    if (kIsBall) touch.role = 0;
    return touch;
  }

  [[nodiscard]] VOXHOOD_HD Floats tangent_to(const Floats& normal) const {
    if constexpr (kIsBall) {
      return {};
    } else {
      return shape_.tangent_to(normal);
    }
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
    for_each_corner<Team>(field_, shape_, founder.normal,
                          [&, this](std::uint16_t number, const Ball& corner, const Gap& gap) {
                            const bool is_direct = decides_contact(gap, corner.radius);
                            if (is_direct ? gap.distance - corner.radius > margin_
                                          : is_out_of_reach(gap, corner.radius + margin_)) {
                              return;
                            }
                            Touch touch = is_direct ? touch_by_gap(corner, gap) : Touch{};
                            touch.role = number;
                            if (touch.separation < next.separation && !claims.cover(touch.normal) &&
                                leads(shape_, corner.center, touch.normal)) {
                              next = touch;
                            }
                            if (patch != nullptr) offer_corner(corner, touch, founder, *patch);
                          });
    return next;
  }

  /// `touch` has the corner's role, and is its nearest contact if the distance at the corner gives that.
  VOXHOOD_HD void offer_corner(const Ball& corner, Touch touch, const Touch& founder, Patch& patch) const {
    if (!belongs(touch, founder)) {
      if ((touch && corner.radius < 0.5F) || !leads(shape_, corner.center, founder.normal)) return;
      const std::uint16_t role = touch.role;
      touch = touch_in_patch(field_, corner, founder, margin_);
      touch.role = role;
    }
    if (belongs(touch, founder) && leads(shape_, corner.center, touch.normal)) patch.offer(touch);
  }

  const NearField& field_;
  const Shape& shape_;
  float margin_;
  Wanted wanted_;
};

}  // namespace voxhood::detail::smooth
