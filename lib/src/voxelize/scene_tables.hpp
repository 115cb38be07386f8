#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxelize/mesh_input.hpp"
#include "voxelize/triangle_source.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/scene.hpp"

namespace voxhood::detail {

/// What a Scene keeps in the back end's memory.
class SceneTables {
 public:
  SceneTables(std::span<const MeshView> meshes, std::span<const Instance> instances, MemoryResource& memory,
              Stream stream);

  [[nodiscard]] std::uint32_t triangle_count() const { return triangles_; }

  /// Throws if the grid is on another back end.
  void check_backend(const Grid& grid) const;

  void move(std::span<const Transform> transforms, Stream stream);

  void rebind(std::span<const MeshView> meshes, Stream stream);

  /// Enqueues the uploads of the host meshes.
  TriangleSource stage(const Grid& grid, Stream stream);

 private:
  void bind(std::span<const MeshView> meshes, Stream stream);

  Backend backend_;
  MemoryResource* memory_;
  std::vector<MeshView> views_;
  std::uint32_t triangles_ = 0;
  std::vector<MeshUpload> uploads_;  ///< Their rooms follow each other.
  Buffer<std::byte> upload_room_;
  Buffer<MeshArrays> meshes_;
  Buffer<Placement> placements_;
  Buffer<Transform> transforms_;
};

}  // namespace voxhood::detail
