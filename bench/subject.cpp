#include "subject.hpp"

#include <utility>

#include "common/shapes.hpp"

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

std::vector<Subject> extreme_subjects() {
  return {make_subject("room", test::box_mesh({{0, 0, 0}, {8, 6, 3}}), 1024),
          make_subject("fine ring", test::torus_mesh(3, 1, 1582), 256),
          make_subject("needle", {{{0, 0, 0}, {1, 0.8, 0.6}, {1, 0.8, 0.600001}}, {0, 1, 2}}, 100'000)};
}

}  // namespace voxhood::bench
