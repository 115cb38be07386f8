// The meshes to show, and how they move. The ground is at y = 0.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/glm.hpp>
#include <string>
#include <vector>

#include "voxhood/attributes.hpp"

namespace voxhood::view {

struct Vertex {
  glm::vec3 position;
  Color color;
};

struct Model {
  std::string name;
  std::vector<Vertex> vertices;  ///< Around the origin.
  std::vector<std::uint32_t> indices;
  glm::vec3 half_size{};

  glm::vec3 place{};
  glm::vec3 sway{};  ///< How far it swings from there.
  glm::vec3 axis{0, 1, 0};
  float spin = 0;  ///< In radians a second.
};

/// A knot, and a ring that drifts through it.
std::vector<Model> built_in_models();

/// Each is scaled to a longest side of 1, and they stand in a row. Throws, naming the file, if one is faulty.
std::vector<Model> read_models(const std::vector<std::filesystem::path>& paths);

}  // namespace voxhood::view
