#include "subject.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "common/shapes.hpp"
#include "rays.hpp"

namespace voxhood::bench {

Subject make_subject(std::string name, io::Mesh mesh, std::int32_t resolution) {
  std::vector<Float3> vertices;
  vertices.reserve(mesh.vertices.size());
  for (Double3& vertex : mesh.vertices) {
    // The space has to fit the rounded vertices.
    vertex = vertices.emplace_back(rounded(vertex));
  }
  const GridSpace space = GridSpace::fit(mesh.bounds(), resolution);
  return {std::move(name), resolution, space, std::move(vertices), std::move(mesh.indices)};
}

Subject rescaled(const Subject& subject, std::int32_t resolution) {
  return make_subject(subject.name, {{subject.vertices.begin(), subject.vertices.end()}, subject.indices},
                      resolution);
}

Subject split_in_four(Subject subject) {
  const std::vector<std::uint32_t> whole = std::exchange(subject.indices, {});
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> midpoints;
  const auto midpoint = [&](std::uint32_t one, std::uint32_t other) {
    const auto [entry, is_new] =
        midpoints.try_emplace(std::minmax(one, other), static_cast<std::uint32_t>(subject.vertices.size()));
    if (is_new) {
      subject.vertices.push_back(
          rounded((point_of(subject.vertices[one]) + point_of(subject.vertices[other])) / 2.0));
    }
    return entry->second;
  };
  for (std::size_t first = 0; first < whole.size(); first += 3) {
    const auto [a, b, c] = std::array{whole[first], whole[first + 1], whole[first + 2]};
    const auto [ab, bc, ca] = std::array{midpoint(a, b), midpoint(b, c), midpoint(c, a)};
    subject.indices.insert(subject.indices.end(), {a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca});
  }
  return subject;
}

std::vector<Subject> extreme_subjects() {
  return {make_subject("room", test::box_mesh({{0, 0, 0}, {8, 6, 3}}), 1024),
          make_subject("fine ring", test::torus_mesh(3, 1, 1582), 256),
          make_subject("needle", {{{0, 0, 0}, {1, 0.8, 0.6}, {1, 0.8, 0.600001}}, {0, 1, 2}}, 100'000)};
}

}  // namespace voxhood::bench
