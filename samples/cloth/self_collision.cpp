#include "self_collision.hpp"

#include <algorithm>
#include <utility>

namespace {

constexpr int kMostImpactRounds = 16;

}  // namespace

SelfCollision::Contact::Contact(const voxhood::FeaturePair& pair)
    : normal(pair.normal.x, pair.normal.y, pair.normal.z) {
  const std::size_t first_count = pair.kind == voxhood::FeatureKind::vertex_face ? 1 : 2;
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    const double weight = pair.weights[corner];
    corners.at(corner) = {pair.vertices[corner], corner < first_count ? -weight : weight};
  }
}

void SelfCollision::Contact::separate(Positions& positions, double distance) const {
  // The weights are floats, whose sum is not quite zero, so they are applied to differences.
  const glm::dvec3 origin = positions[corners[0].vertex];
  double gap = 0;
  double squares = 0;
  for (const auto& [vertex, weight] : corners) {
    gap += weight * glm::dot(positions[vertex] - origin, normal);
    squares += weight * weight;
  }
  if (gap >= distance) return;
  for (const auto& [vertex, weight] : corners) {
    positions[vertex] += normal * (weight * (distance - gap) / squares);
  }
}

SelfCollision::SelfCollision(std::vector<std::uint32_t> indices, double thickness, voxhood::Backend backend)
    : indices_(std::move(indices)),
      thickness_(thickness),
      index_({.margin = 2 * thickness, .backend = backend}) {}

void SelfCollision::begin_step(const Positions& positions) {
  start_ = positions;
  index_.build({start_, indices_});
  contacts_.clear();
  least_distance_ = thickness_;
  for (const voxhood::FeaturePair& pair : finder_.near_pairs(index_)) {
    contacts_.emplace_back(pair);
    least_distance_ = std::min<double>(least_distance_, pair.distance);
  }
}

void SelfCollision::repel(Positions& positions) const {
  for (const Contact& contact : contacts_) contact.separate(positions, thickness_);
}

void SelfCollision::end_step(Positions& positions) {
  // No pair starts within this margin, so features that are parting are never held back.
  const voxhood::TrianglePairQuery query{.margin = least_distance_ / 4};
  for (int round = 0; round < kMostImpactRounds; ++round) {
    index_.build_step({start_, indices_}, positions);
    const std::vector<voxhood::FeaturePair> impacts = finder_.impacts(index_, query);
    if (impacts.empty()) return;
    for (const voxhood::FeaturePair& impact : impacts) Contact(impact).separate(positions, thickness_ / 2);
  }

  // Each correction may cause new impacts. As a last resort, the whole surface stops short of the first.
  index_.build_step({start_, indices_}, positions);
  const double share = finder_.safe_step(index_, query);
  for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
    positions[vertex] = glm::mix(start_[vertex], positions[vertex], share);
  }
}
