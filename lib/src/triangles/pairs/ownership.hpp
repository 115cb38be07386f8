// Each vertex and each edge belongs to the first triangle that has it, so a pair of features is tested in
// only one pair of triangles (Curtis, Tamstorf and Manocha 2008). Neighbours are candidates of each other, so
// finding the owners needs no table of edges.
#pragma once

#include <cstdint>

#include "triangles/pairs/pair_bits.hpp"
#include "voxhood/detail/exec/atomics.hpp"

namespace voxhood::detail::triangles {

/// Bits 0 to 2 are a triangle's corners, and the next three are the edges that start at them.
using FeatureBits = std::uint32_t;

/// The edges with both ends among these corners.
VOXHOOD_HD inline FeatureBits edges_between(FeatureBits corners) {
  return (corners & (corners >> 1 | corners << 2)) << 3;
}

/// A CandidateStep's visitor, for all neighbours.
struct Disown {
  const Topology* topologies;
  FeatureBits* disowned;

  VOXHOOD_HD void operator()(std::uint32_t first, std::uint32_t second) const {
    const FeatureBits shared =
        load_constant(topologies + second).corners_shared_with(load_constant(topologies + first));
    if (shared != 0) atomic_or(disowned[second], shared | edges_between(shared));
  }
};

/// A triangle that repeats a vertex has one edge or none.
VOXHOOD_HD inline FeatureBits distinct_features(const Topology& topology) {
  const auto [a, b, c] = topology.vertices;
  if (a == b) return b == c ? 0b000'001 : 0b010'101;
  return c == a || c == b ? 0b001'011 : 0b111'111;
}

/// The pairs of the features that two triangles own, without those that share a vertex.
VOXHOOD_HD inline PairBits owned_pairs(const Topology* topologies, const FeatureBits* disowned,
                                       std::uint32_t first, std::uint32_t second) {
  const Topology a = load_constant(topologies + first);
  const Topology b = load_constant(topologies + second);
  const FeatureBits of_a = distinct_features(a) & ~disowned[first];
  const FeatureBits of_b = distinct_features(b) & ~disowned[second];
  // The later triangle owns no vertex of the earlier one.
  PairBits pairs = (of_a & ~a.corners_shared_with(b) & 7) | (of_b & 7) << 3;
  VOXHOOD_UNROLL
  for (std::uint32_t edge = 0; edge < 3; ++edge) {
    const std::uint32_t to = a.vertices[(edge + 1) % 3];
    const FeatureBits apart = ~b.corners_shared_with({{a.vertices[edge], to, to}, a.instance}) & 7;
    if ((of_a >> (3 + edge) & 1) != 0) pairs |= (of_b & edges_between(apart)) << (3 + 3 * edge);
  }
  return pairs;
}

}  // namespace voxhood::detail::triangles
