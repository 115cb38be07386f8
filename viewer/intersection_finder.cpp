#include "intersection_finder.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace voxhood::view {
namespace {

using RoundedPosition = std::array<std::int32_t, 3>;

/// Rounds to a float's precision at the model's size, because a seam often has 0 on one side and sin(2 pi) on
/// the other.
RoundedPosition rounded_position(const Vertex& vertex) {
  const glm::ivec3 steps(glm::round(vertex.position * 0x1p24F));
  return {steps.x, steps.y, steps.z};
}

std::vector<std::uint32_t> twins_of(const std::vector<Vertex>& vertices) {
  std::vector<std::pair<RoundedPosition, std::uint32_t>> sorted;
  sorted.reserve(vertices.size());
  for (const Vertex& vertex : vertices) sorted.emplace_back(rounded_position(vertex), sorted.size());
  std::ranges::sort(sorted);

  std::vector<std::uint32_t> twins(vertices.size());
  std::size_t first = 0;
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    if (sorted[rank].first != sorted[first].first) first = rank;
    twins[sorted[rank].second] = sorted[first].second;
  }
  return twins;
}

std::vector<std::uint32_t> indices_in(const std::vector<TrianglePair>& pairs, const Model& model) {
  std::vector<bool> is_listed(model.indices.size() / 3);
  std::vector<std::uint32_t> indices;
  for (const TrianglePair& pair : pairs) {
    for (const std::uint32_t triangle : {pair.first.triangle, pair.second.triangle}) {
      if (is_listed[triangle]) continue;
      is_listed[triangle] = true;
      const auto corners = model.indices.begin() + std::ptrdiff_t{3} * triangle;
      indices.insert(indices.end(), corners, corners + 3);
    }
  }
  return indices;
}

}  // namespace

IntersectionFinder::Found IntersectionFinder::find(const Model& model, PointSpan posed) try {
  // An animation may part vertices that only happened to meet.
  if (twins_.empty() || (model.animate && has_open_seam(model))) join_seams(model);
  index_.build({.vertices = posed, .indices = joined_indices_});
  const std::vector<TrianglePair> pairs = pair_finder_.intersections(index_);
  return {pairs.size(), indices_in(pairs, model)};
} catch (const std::exception& error) {
  throw IntersectionError("The self-intersections of " + model.name + ": " + error.what());
}

void IntersectionFinder::join_seams(const Model& model) {
  std::vector<std::uint32_t> twins = twins_of(model.vertices);
  std::vector<std::uint32_t> indices = model.indices;
  for (std::uint32_t& index : indices) index = twins[index];
  joined_indices_ = Buffer<std::uint32_t>(indices, index_.memory());
  twins_ = std::move(twins);
}

bool IntersectionFinder::has_open_seam(const Model& model) const {
  return !std::ranges::equal(model.vertices, twins_, [&](const Vertex& vertex, std::uint32_t twin) {
    return rounded_position(vertex) == rounded_position(model.vertices[twin]);
  });
}

}  // namespace voxhood::view
