#pragma once

#include <memory>
#include <span>
#include <vector>

#include "voxhood/io/mesh.hpp"
#include "voxhood/scene.hpp"

namespace voxhood::detail {
class Rig;
}

namespace voxhood::io {

/// A file's meshes and their instances, initially in the rest pose. To voxelise it, make a Scene from the
/// meshes' views and the instances.
class Model {
 public:
  /// A model with one untransformed instance of the mesh.
  explicit Model(Mesh mesh);

  /// No mesh is empty, and either all are point clouds or none is.
  [[nodiscard]] std::span<const Mesh> meshes() const { return meshes_; }

  /// For glTF, an instance's id is the number of its node.
  [[nodiscard]] std::span<const Instance> instances() const { return instances_; }

  /// The length of its animation in seconds; zero if it has none.
  [[nodiscard]] double duration() const;

  /// Evaluates the animation at a time, which is clamped to its ends. That moves the instances, and the
  /// vertices that skins and morph targets act on. No array is reallocated, so a Scene may borrow them.
  void pose(double seconds);

  /// All instances as one mesh, in world space.
  [[nodiscard]] Mesh merged() const&;
  [[nodiscard]] Mesh merged() &&;

 private:
  friend class detail::Rig;

  Model() = default;

  void check_not_moved() const;

  std::vector<Mesh> meshes_;
  std::vector<Instance> instances_;
  std::shared_ptr<const detail::Rig> rig_;
};

}  // namespace voxhood::io
