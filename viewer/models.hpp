// The meshes to show, and how they move. The ground is at y = 0.
#pragma once

#include <cstdint>
#include <functional>
#include <glm/glm.hpp>
#include <string>
#include <vector>

#include "voxhood/io/mesh.hpp"

namespace voxhood::view {

struct Vertex {
  glm::vec3 position;
  Color color;
};

struct Model {
  std::string name;
  std::vector<Vertex> vertices;        ///< Around the origin.
  std::vector<std::uint32_t> indices;  ///< A point is a triangle with one corner three times.
  glm::vec3 half_size{};
  bool is_cloud = false;
  bool has_colors = false;  ///< Of its own, from its vertices or its materials.
  io::Appearance appearance{};

  /// A vertex at p lies at center_in_file + scale_in_file * p in its file's world.
  glm::dvec3 center_in_file{};
  double scale_in_file = 1;

  glm::vec3 place{};
  glm::vec3 sway{};  ///< How far it swings from there.
  glm::vec3 axis{0, 1, 0};
  float spin = 0;  ///< In radians a second.

  /// Of a file's own animation, which repeats: it sets `vertices` for a time. Empty if there is none.
  std::function<void(double, std::vector<Vertex>&)> animate{};

  /// For a file of voxels beside other files, the resolution at which each of its points gives its own voxel
  /// again; else zero.
  int own_resolution = 0;
};

/// Scales a mesh about a box's centre, so that the box's longest side is `size`. Without colours of its own
/// it is painted by position.
Model model_of(std::string name, io::Mesh mesh, const Box& box, double size);

/// A knot, and a ring that drifts through it.
std::vector<Model> built_in_models();

}  // namespace voxhood::view
