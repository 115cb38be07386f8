// What places and deforms a glTF file's meshes.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <optional>
#include <vector>

#include "io/gltf/shape.hpp"
#include "io/gltf/track.hpp"
#include "voxhood/io/model.hpp"

namespace voxhood::detail {

class Rig {
 public:
  /// Indexed by Path. An empty property has its default value.
  using Properties = std::array<std::vector<double>, 4>;

  struct Node {
    std::optional<std::size_t> parent;
    glm::dmat4 matrix{1};
    Properties properties;
  };

  struct Joint {
    std::size_t node;
    glm::dmat4 inverse_bind;
  };

  /// A mesh of the model that belongs to one node, since its skin or its weights deform it.
  struct Deformed {
    std::size_t mesh;
    std::size_t node;
    gltf::Shape shape;
    std::vector<Joint> joints;  ///< With a skin, the node's own transform does not count.
  };

  /// One for each of the model's instances.
  struct Placement {
    std::optional<std::size_t> node;
    glm::dmat4 within_node{1};
  };

  static glm::dmat4 matrix_of(const Properties& properties);

  /// A model in its rest pose. Throws if a vertex is then not finite.
  static io::Model model_of(Rig rig, std::vector<io::Mesh> meshes, std::vector<Instance> instances);

  [[nodiscard]] double duration() const;

  /// Without a time, the rest pose.
  void pose(std::optional<double> seconds, io::Model& model) const;

  std::vector<Node> nodes;
  std::vector<std::size_t> parents_first;
  std::vector<gltf::Track> tracks;
  std::vector<Deformed> deformed;
  std::vector<Placement> placements;
};

}  // namespace voxhood::detail
