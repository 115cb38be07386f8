#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "raster/mesh_input.hpp"
#include "raster/triangle_source.hpp"
#include "voxelize/color/appearance_upload.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/scene.hpp"

namespace voxhood::detail {

/// What a Scene keeps in the back end's memory.
class SceneTables {
 public:
  SceneTables(const Context& context, std::span<const MeshView> meshes, std::span<const Instance> instances);

  [[nodiscard]] std::uint32_t triangle_count() const { return triangles_; }

  /// Throws if the context of what it is built into is on another back end or device.
  void check_place(const Context& context, const std::string& target = "grid") const;

  /// Whether both have as many instances, each with a mesh of the same size.
  [[nodiscard]] bool has_instances_of(const SceneTables& other) const;

  void move(std::span<const Transform> transforms, Stream stream);

  void rebind(std::span<const MeshView> meshes, Stream stream);

  /// These enqueue the uploads of the host meshes.
  SceneArrays stage_arrays(const Context& context, bool with_colors = false, bool with_velocities = false);
  TriangleSource stage(const Context& context, const Grid& grid, bool with_velocities = false);

  /// The meshes' appearance is checked, and gets its memory, only once a build reads it.
  void reserve_appearance(const Context& context);
  AppearanceSource stage_appearance(const Context& context);

  [[nodiscard]] VelocitySource velocities() const { return {{}, velocities_.data(), placements_.data()}; }

 private:
  void bind(const Context& context, std::span<const MeshView> meshes);

  Place place_;
  std::vector<MeshView> views_;
  std::vector<std::uint32_t> mesh_of_instance_;
  std::uint32_t triangles_ = 0;
  std::vector<MeshUpload> uploads_;  ///< They follow each other in the scratch.
  Buffer<std::byte> upload_scratch_;
  Buffer<MeshArrays> meshes_;
  Buffer<StridedArray> velocities_;  ///< For each mesh.
  Buffer<Placement> placements_;
  Buffer<Transform> transforms_;
  std::vector<std::vector<Material>> materials_;  ///< For each mesh.
  AppearanceUpload appearance_;
  bool has_appearance_ = false;
  Buffer<std::byte> appearance_scratch_;
};

}  // namespace voxhood::detail
