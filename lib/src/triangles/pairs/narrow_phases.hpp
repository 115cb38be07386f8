// The visitors that turn a CandidateStep's pairs of triangles into answers.
#pragma once

#include <cstdint>

#include "triangles/pairs/found_pairs.hpp"
#include "triangles/pairs/impact.hpp"
#include "triangles/pairs/intersection.hpp"
#include "triangles/pairs/ownership.hpp"

namespace voxhood::detail::triangles {

struct KeepCandidates {
  FoundPairs found;

  VOXHOOD_HD void operator()(std::uint32_t first, std::uint32_t second) const {
    found.add({first, second, 0});
  }
};

struct KeepIntersections {
  IndexArrays index;
  FoundPairs found;

  VOXHOOD_HD void operator()(std::uint32_t first, std::uint32_t second) const {
    if (intersect(index.start(), first, second)) found.add({first, second, 0});
  }
};

/// What the searches for features have in common.
struct FeatureSearch {
  IndexArrays index;
  const FeatureBits* disowned;
  double margin;
  float rough_margin;  ///< Rounded up.

  /// Calls visit(Features) for those that floats cannot keep apart between the two poses.
  template <class Visit>
  VOXHOOD_HD void for_each_close_pair(std::uint32_t first, std::uint32_t second, const Pose& start,
                                      const Pose& end, Visit visit) const {
    PairBits pairs = owned_pairs(index.topologies, disowned, first, second);
    if (pairs != 0) pairs &= pairs_with_near_boxes(start, end, first, second, rough_margin);
    for (; pairs != 0; pairs &= pairs - 1) {
      const Features features = features_at(lowest_bit(pairs), first, second);
      const RoughDifferences before(start, features);
      const bool is_still = end.leading == start.leading;
      if (!stay_apart(before, is_still ? before : RoughDifferences(end, features), rough_margin)) {
        visit(features);
      }
    }
  }
};

VOXHOOD_HD VOXHOOD_NO_INLINE inline double exact_distance(Pose pose, Features features) {
  return exact_differences(pose, features).nearest().point.length();
}

struct KeepNearPairs {
  FeatureSearch search;
  FoundPairs found;

  VOXHOOD_HD void operator()(std::uint32_t first, std::uint32_t second) const {
    const Pose pose = search.index.start();
    search.for_each_close_pair(first, second, pose, pose, [&](const Features& features) {
      if (exact_distance(pose, features) <= search.margin) found.add(FoundPair::of(features, 0));
    });
  }
};

/// The earliest time so far, which starts as 1 when the word is zero. Any number of threads may lower it.
struct EarliestTime {
  static constexpr std::uint32_t kBitsOfOne = 0x3f800000;

  std::uint32_t* word;

  [[nodiscard]] VOXHOOD_HD float get() const {
    return with_same_bits<float>(kBitsOfOne - atomic_load(*word));
  }
  VOXHOOD_HD void lower_to(float time) const {
    atomic_max(*word, kBitsOfOne - with_same_bits<std::uint32_t>(time));
  }
};

/// With an `earliest`, it keeps only that.
struct KeepImpacts {
  FeatureSearch search;
  FoundPairs found;
  EarliestTime earliest;

  VOXHOOD_HD void operator()(std::uint32_t first, std::uint32_t second) const {
    const Pose start = search.index.start();
    const Pose end = search.index.end();
    const bool lists = earliest.word == nullptr;
    if (!lists && earliest.get() == 0) return;
    search.for_each_close_pair(first, second, start, end, [&](const Features& features) {
      const float time = time_of_impact(start, end, features, search.margin, lists ? 1 : earliest.get());
      if (time == kNoImpact) return;
      if (lists) {
        found.add(FoundPair::of(features, time));
      } else {
        earliest.lower_to(time);
      }
    });
  }
};

}  // namespace voxhood::detail::triangles
