#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "arrays/mesh.hpp"
#include "kernels/placed_points.hpp"
#include "owner.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/scene.hpp"

namespace voxhood::python {

/// A Scene that keeps its meshes' arrays alive. Every build sees the vertices as they are then.
class SceneObject : public Owner {
 public:
  SceneObject(const Call& call, std::vector<Mesh> meshes, std::vector<Instance> instances);

  /// The rest need the lock for writing.
  [[nodiscard]] const Scene& refreshed(const Call& call);
  void move(const Call& call, const Input& transforms);
  [[nodiscard]] std::vector<Transform> transforms(const Call& call) const;
  [[nodiscard]] std::vector<PlacedPoints> placed_vertices(const Call& call);

 private:
  std::vector<Mesh> meshes_;
  std::vector<Instance> instances_;
  std::vector<Buffer<std::byte>> converted_;
  std::vector<MeshView> views_;
  Buffer<Transform> transforms_;
  std::unique_ptr<Scene> scene_;
};

/// What a build takes its triangles from.
using Triangles = std::variant<const Mesh*, SceneObject*>;

/// Calls build(MeshView, Transform) or build(Scene). A scene is locked before the object that is built.
template <class Build>
void with_triangles(const Call& call, const Triangles& triangles, Build build) {
  if (const Mesh* const* const mesh = std::get_if<const Mesh*>(&triangles)) {
    build((*mesh)->view(call), (*mesh)->transform);
    return;
  }
  SceneObject& scene = *std::get<SceneObject*>(triangles);
  const Owner::Writing lock = scene.writing(call);
  build(scene.refreshed(call));
}

}  // namespace voxhood::python
