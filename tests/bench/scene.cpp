#include "scene.hpp"

#include <utility>

#include "support/shapes.hpp"

namespace voxhood::bench {

Scene make_scene(std::string name, io::Mesh mesh, std::int32_t resolution) {
  std::vector<Float3> vertices;
  vertices.reserve(mesh.vertices.size());
  for (Double3& vertex : mesh.vertices) {
    // The space has to fit the rounded vertices.
    vertex = vertices.emplace_back(Float3::of(vertex));
  }
  const GridSpace space = GridSpace::fit(mesh.bounds(), resolution);
  return {std::move(name), resolution, space, std::move(vertices), std::move(mesh.indices)};
}

Scene rescaled(const Scene& scene, std::int32_t resolution) {
  return make_scene(scene.name, {{scene.vertices.begin(), scene.vertices.end()}, scene.indices}, resolution);
}

std::vector<Scene> extreme_scenes() {
  return {make_scene("room", test::box_mesh({{0, 0, 0}, {8, 6, 3}}), 1024),
          make_scene("fine ring", test::torus_mesh(3, 1, 708), 256),
          make_scene("needle", {{{0, 0, 0}, {1, 0.8, 0.6}, {1, 0.8, 0.600001}}, {0, 1, 2}}, 100'000)};
}

}  // namespace voxhood::bench
