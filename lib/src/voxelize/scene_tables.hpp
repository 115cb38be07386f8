#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "raster/mesh_input.hpp"
#include "raster/triangle_source.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/scene.hpp"

namespace voxhood::detail {

/// What a Scene keeps in the back end's memory.
class SceneTables {
 public:
  SceneTables(const Context& context, std::span<const MeshView> meshes, std::span<const Instance> instances);

  [[nodiscard]] std::uint32_t triangle_count() const { return triangles_; }

  /// Throws if a grid's context is on another back end or device.
  void check_place(const Context& context) const;

  void move(std::span<const Transform> transforms, Stream stream);

  void rebind(std::span<const MeshView> meshes, Stream stream);

  /// Enqueues the uploads of the host meshes.
  TriangleSource stage(const Context& context, const Grid& grid, bool with_velocities = false);

  [[nodiscard]] VelocitySource velocities() const { return {{}, velocities_.data(), placements_.data()}; }

 private:
  void bind(const Context& context, std::span<const MeshView> meshes);

  Place place_;
  std::vector<MeshView> views_;
  std::uint32_t triangles_ = 0;
  std::vector<MeshUpload> uploads_;  ///< They follow each other in the scratch.
  Buffer<std::byte> upload_scratch_;
  Buffer<MeshArrays> meshes_;
  Buffer<StridedArray> velocities_;  ///< For each mesh.
  Buffer<Placement> placements_;
  Buffer<Transform> transforms_;
};

}  // namespace voxhood::detail
