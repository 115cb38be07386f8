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

  /// Yours to choose, for attributes, filters and pairs. kNoId stands for its position in the list of
  /// instances.
  std::uint32_t id = kNoId;

  /// In the solid modes, the winding numbers of all instances add up. Turn this off for a terrain, a room or
  /// a leaf: it then has no inside, and adds only its shell to Mode::filled.
  bool encloses = true;
};

/// Instances of shared meshes, which a Voxelizer builds into one grid. Move-only.
///
/// It borrows the meshes' arrays, which must outlive it. Every build reads them anew, so they may deform:
/// in place if they are in the back end's memory, and else through an upload.
class Scene {
 public:
  /// The two lists are in host memory, and are copied. `memory` must be of the grid's back end; grid.memory()
  /// will do. Throws if a mesh or an instance is faulty. Waits for the stream.
  Scene(std::span<const MeshView> meshes, std::span<const Instance> instances, MemoryResource& memory,
        Stream stream = nullptr);
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  /// Enqueues a copy of new transforms, one for each instance, from host memory or the back end's.
  /// They must stay until it is done. It can be captured in a graph.
  void move_async(std::span<const Transform> transforms, Stream stream = nullptr);

  /// Borrows the meshes from other arrays, such as GL buffers that have been mapped anew. Each must have as
  /// many triangles as before. Unless all arrays are where they were, it waits for the stream, and captured
  /// graphs become invalid.
  void rebind(std::span<const MeshView> meshes, Stream stream = nullptr);

 private:
  friend class PairTracker;
  friend class Voxelizer;

  [[nodiscard]] detail::SceneTables& tables() const;

  std::unique_ptr<detail::SceneTables> tables_;
};

}  // namespace voxhood
