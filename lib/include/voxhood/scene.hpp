#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "voxhood/memory.hpp"
#include "voxhood/spans.hpp"
#include "voxhood/transform.hpp"

namespace voxhood {
namespace detail {
class SceneTables;
}

struct Instance {
  std::uint32_t mesh = 0;  ///< A position in the scene's list of meshes.
  Transform transform{};

  /// An id of your choice, for attributes, filters and pairs. With kNoId, the id is the instance's position
  /// in the list.
  std::uint32_t id = kNoId;

  /// Whether the mesh bounds a volume. In the solid modes, the winding numbers of all enclosing instances add
  /// up. Turn this off for a terrain, the walls of a room or a leaf: the instance then has no inside, and
  /// adds only its surface to Mode::filled.
  bool encloses = true;
};

/// Instances of shared meshes, which a Voxelizer builds into one grid, or a TriangleIndex indexes. Move-only.
///
/// The scene borrows the meshes' arrays, which must outlive it. Every build reads them again, so the meshes
/// may deform. Arrays in the back end's memory are read in place, and others are uploaded. The lists of
/// materials are copied, but not their images.
class Scene {
 public:
  /// Both lists are in host memory, and are copied. `memory` must belong to the grid's back end;
  /// grid.memory() will do. Throws if a mesh or an instance is faulty. Waits for the stream.
  Scene(std::span<const MeshView> meshes, std::span<const Instance> instances, MemoryResource& memory,
        Stream stream = nullptr);
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  /// Enqueues a copy of new transforms, one for each instance, from host memory or the back end's. The array
  /// must stay valid until the copy is done. The call can be captured in a graph.
  void move_async(std::span<const Transform> transforms, Stream stream = nullptr);

  /// Points the scene at other arrays for its meshes, such as GL buffers that have been mapped again. Each
  /// mesh must keep its number of triangles. If any array has moved or a material has changed, the call waits
  /// for the stream, and captured graphs become invalid.
  void rebind(std::span<const MeshView> meshes, Stream stream = nullptr);

 private:
  friend class FieldBuilder;
  friend class PairTracker;
  friend class TriangleIndex;
  friend class Voxelizer;

  [[nodiscard]] detail::SceneTables& tables() const;

  std::unique_ptr<detail::SceneTables> tables_;
};

}  // namespace voxhood
