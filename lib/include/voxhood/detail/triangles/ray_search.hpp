// The first triangle along a ray. Floats settle each comparison that their error bounds allow, and doubles
// the others, so the winner does not depend on the order of the lists.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "voxhood/detail/collision/vec.hpp"
#include "voxhood/detail/triangles/brick_walk.hpp"
#include "voxhood/detail/triangles/ray_crossing.hpp"

namespace voxhood::detail::triangles {

/// With kTakesAny, it ends at any hit. Its floats are distances from the ShearedRay's base.
template <bool kTakesAny>
class RaySearch {
 public:
  VOXHOOD_HD RaySearch(const IndexArrays& index, const Ray& ray, const Doubles& direction, double advance,
                       const InstanceFilter& filter)
      : index_(index),
        pose_(index.start()),
        ray_(ray),
        filter_(filter),
        advance_(advance),
        sheared_(Doubles::of(ray.origin), direction, advance),
        origin_(range_of(0)),
        end_(range_of(smaller(ray.max_distance, double{FLT_MAX}))) {}

  [[nodiscard]] VOXHOOD_HD double advance() const { return advance_; }
  [[nodiscard]] VOXHOOD_HD bool has_hit() const { return best_ != kNoId; }
  [[nodiscard]] VOXHOOD_HD float horizon() const { return kTakesAny && has_hit() ? -FLT_MAX : end_.high; }

  VOXHOOD_HD void offer(std::uint32_t triangle) {
    if (kTakesAny ? has_hit() : triangle == best_) return;
    if (!filter_.passes_all() && !filter_.passes(index_.ids[triangle].instance_id)) return;
    const Crossing crossing = sheared_.cross(pose_, triangle);
    if (crossing.verdict == Verdict::misses) return;
    if (crossing.verdict == Verdict::crosses) {
      const Range own{crossing.distance - crossing.error, crossing.distance + crossing.error};
      if (own.high < origin_.low || own.low > end_.high) return;
      if (own.low > origin_.high && own.high < end_.low) {
        best_ = triangle;
        end_ = own;
        return;
      }
    }
    offer_in_doubles(triangle);
  }

  [[nodiscard]] VOXHOOD_HD TriangleHit hit() const {
    if (!has_hit()) return {};
    const Crossing crossing = sheared_.cross(pose_, best_);
    const float distance = static_cast<float>(advance_) + crossing.distance;
    // The true error is some hundred times less than its bound.
    if (crossing.verdict == Verdict::crosses && crossing.error < distance * 0x1p-10F) {
      return index_.hit_on(best_, distance, sheared_.point_of(pose_, best_, crossing), crossing.u,
                           crossing.v);
    }
    const ExactCrossing exact = cross_in_doubles(pose_, ray_, best_);
    return index_.hit_on(best_, static_cast<float>(exact.distance), exact.point, exact.u, exact.v);
  }

 private:
  struct Range {
    float low;
    float high;
  };

  /// For a distance from the ray's origin.
  [[nodiscard]] VOXHOOD_HD Range range_of(double distance) const {
    const auto from_base = static_cast<float>(distance - advance_);
    const float error = std::fabs(from_base) * 0x1p-22F + static_cast<float>(distance) * 0x1p-41F;
    return {from_base - error, from_base + error};
  }

  VOXHOOD_HD void offer_in_doubles(std::uint32_t triangle) {
    const double distance = cross_in_doubles(pose_, ray_, triangle).distance;
    if (distance < 0) return;
    if (has_hit()) {
      const double best = cross_in_doubles(pose_, ray_, best_).distance;
      if (distance > best || (distance == best && triangle > best_)) return;
    }
    best_ = triangle;
    end_ = range_of(distance);
  }

  const IndexArrays& index_;
  Pose pose_;
  const Ray& ray_;
  InstanceFilter filter_;
  double advance_;
  ShearedRay sheared_;
  Range origin_;
  Range end_;  ///< The best hit, or else the ray's limit.
  std::uint32_t best_ = kNoId;
};

/// The answer is the first TriangleHit, or a bool for whether there is any.
template <class Answer>
VOXHOOD_HD Answer search_along(const IndexArrays& index, const Ray& ray, const InstanceFilter& filter) {
  constexpr bool kTakesAny = std::is_same_v<Answer, bool>;
  const IndexHeader& header = *index.header;
  const Heading heading = Heading::of(Vec::of(ray.direction));
  const bool is_valid =
      heading.length > 0 && is_within(Vec::of(ray.origin), FLT_MAX) && ray.max_distance >= 0;
  if (!is_valid || header.levels == 0) return {};

  const Doubles direction{heading.unit[0], heading.unit[1], heading.unit[2]};
  std::uint32_t next = 0;
  std::uint32_t frame = kMainFrame;
  RaySegment segment{};
  const auto meets_another = [&] {
    while (next <= header.detail_frames) {
      frame = header.frame_at(next++);
      if (!header.may_have_lists_in(frame)) continue;
      segment = RaySegment::of(header.frames[frame], Doubles::of(ray.origin), direction, ray.max_distance);
      if (segment.exists()) return true;
    }
    return false;
  };
  if (!meets_another()) return {};
  RaySearch<kTakesAny> search(index, ray, direction, segment.first, filter);
  do {
    BrickWalk(segment).run(index, frame, static_cast<float>(search.advance() - segment.first), search);
  } while (meets_another());
  if constexpr (kTakesAny) {
    return search.has_hit();
  } else {
    return search.hit();
  }
}

}  // namespace voxhood::detail::triangles
