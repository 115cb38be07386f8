// All triangles of a build, numbered in one sequence: those of a lone mesh, or of each instance in turn.
#pragma once

#include <cstdint>

#include "raster/snap.hpp"

namespace voxhood::detail {

struct Placement {
  std::uint32_t first_triangle;
  std::uint32_t mesh;
  std::uint32_t id;
  bool encloses;
};

/// In the back end's memory.
struct SceneArrays {
  const MeshArrays* meshes = nullptr;
  const Placement* placements = nullptr;
  const Transform* transforms = nullptr;
  std::uint32_t instances = 0;

  [[nodiscard]] VOXHOOD_HD std::uint32_t instance_of(std::uint32_t triangle) const {
    const auto has_begun = [&, this](std::uint32_t instance) {
      return load_constant(&placements[instance].first_triangle) <= triangle;
    };
    return partition_point(instances, has_begun) - 1;
  }
};

/// Where a triangle comes from.
struct TrianglePlace {
  std::uint32_t triangle;  ///< Within its mesh.
  std::uint32_t instance;  ///< kNoId for a lone mesh.
  std::uint32_t id;
  bool encloses;
};

/// The vertices' velocities, in the back end's memory. They are apart from the TriangleSource, which every
/// build's kernels take by value.
struct VelocitySource {
  StridedArray of_lone_mesh;
  const StridedArray* of_meshes = nullptr;  ///< These two are a scene's.
  const Placement* placements = nullptr;

  [[nodiscard]] VOXHOOD_HD StridedArray at(const TrianglePlace& place) const {
    return place.instance == kNoId ? of_lone_mesh : of_meshes[placements[place.instance].mesh];
  }
};

class TriangleSource {
 public:
  TriangleSource() = default;

  TriangleSource(const MeshArrays& mesh, const Transform& transform, const GridSpace& space)
      : lone_(mesh, transform, Lattice::of(space)),
        count_(static_cast<std::uint32_t>(mesh.indices.count / 3)) {}

  TriangleSource(const SceneArrays& scene, std::uint32_t triangles, const GridSpace& space)
      : scene_(scene), lattice_(Lattice::of(space)), count_(triangles) {}

  [[nodiscard]] VOXHOOD_HD std::uint32_t count() const { return count_; }
  [[nodiscard]] bool has_several_instances() const { return scene_.instances > 1; }

  /// Makes a vertex count as out of range if it lies within some voxels of kCoordinateLimit.
  void keep_from_limit(double voxels) {
    lattice_.limit = (kCoordinateLimit - voxels) * kUnitsPerVoxel;
    lone_.set_limit(lattice_.limit);
  }

  /// Calls visit(const MeshSnapper&, TrianglePlace) for a triangle.
  template <class Visit>
  VOXHOOD_HD void visit(std::uint32_t number, Visit visit) const {
    if (scene_.instances == 0) {
      visit(lone_, TrianglePlace{number, kNoId, 0, true});
      return;
    }
    const std::uint32_t instance = scene_.instance_of(number);
    const Placement placement = scene_.placements[instance];
    visit(MeshSnapper(scene_.meshes[placement.mesh], scene_.transforms[instance], lattice_),
          TrianglePlace{number - placement.first_triangle, instance, placement.id, placement.encloses});
  }

 private:
  MeshSnapper lone_;
  SceneArrays scene_;
  Lattice lattice_{};
  std::uint32_t count_ = 0;
};

}  // namespace voxhood::detail
