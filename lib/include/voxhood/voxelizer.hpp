#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "voxhood/grid.hpp"
#include "voxhood/scene.hpp"
#include "voxhood/spans.hpp"
#include "voxhood/transform.hpp"

namespace voxhood {
namespace detail {
class Workspace;
}

/// Turns meshes, scenes and points into grids, and owns the scratch memory for that. Move-only; a moved-from
/// voxeliser is like a new one.
///
/// A build transforms the vertices, snaps them to 1/256 of a voxel, and replaces the grid's voxels according
/// to its Mode. One voxeliser serves any number of grids, one build at a time. The scratch memory comes from
/// the last grid's MemoryResource, which must outlive the voxeliser.
///
/// A CUDA grid reads a mesh in device memory in place, and uploads one in host memory. A CPU grid takes host
/// memory only.
class Voxelizer {
 public:
  Voxelizer();
  Voxelizer(Voxelizer&& other) noexcept;
  Voxelizer& operator=(Voxelizer&& other) noexcept;
  ~Voxelizer();

  /// Builds, waits, and grows the grid until the mesh fits. Throws if the mesh is too large or has a faulty
  /// triangle; Grid::status then describes what the grid holds.
  void build(Grid& grid, const MeshView& mesh, const Transform& transform = {}, Stream stream = nullptr);

  /// Enqueues a build; Grid::status tells how it ended. The call starts with `reserve`. Once the scratch
  /// memory is large enough, it neither allocates nor waits, and can be captured in a graph. The mesh must
  /// stay valid until the build is done.
  void build_async(Grid& grid, const MeshView& mesh, const Transform& transform = {},
                   Stream stream = nullptr);

  /// Reserves scratch memory to build a mesh of this size at the grid's capacity. If that memory has to grow,
  /// or to move to the grid's memory resource, the call waits for the stream, and captured graphs become
  /// invalid.
  void reserve(const Grid& grid, const MeshView& mesh, Stream stream = nullptr);

  /// The same for all instances of a scene together. The number of launches does not grow with the instances.
  void build(Grid& grid, const Scene& scene, Stream stream = nullptr);
  void build_async(Grid& grid, const Scene& scene, Stream stream = nullptr);
  void reserve(const Grid& grid, const Scene& scene, Stream stream = nullptr);

  /// Builds the grid from the voxels that hold some world points, in any mode and without snapping. The grid
  /// must not keep the channels `triangle_ids` or `normals`. Ids and colours get their fill values; set them
  /// with scatter_layer. Unless `indices` is empty, it gets the index of each point's voxel. For the _async
  /// form, both arrays must be in the memory of the grid's back end.
  void build_points(Grid& grid, PointSpan points, std::span<std::uint32_t> indices = {},
                    Stream stream = nullptr);
  void build_points_async(Grid& grid, PointSpan points, std::span<std::uint32_t> indices = {},
                          Stream stream = nullptr);

  /// The same from voxel coordinates, which may repeat.
  void build_voxels(Grid& grid, VoxelSpan voxels, std::span<std::uint32_t> indices = {},
                    Stream stream = nullptr);
  void build_voxels_async(Grid& grid, VoxelSpan voxels, std::span<std::uint32_t> indices = {},
                          Stream stream = nullptr);

  /// Reserves scratch memory to build any number of points or voxels at the grid's capacity.
  void reserve_points(const Grid& grid, Stream stream = nullptr);

  /// Writes a layer from one value for each point or voxel. A voxel that receives values takes their
  /// reduction, and the others keep their elements. No voxel is added, so build the grid first. Returns how
  /// many values were left out because their voxel has no element. Waits for the stream.
  std::size_t scatter_layer(Grid& grid, std::string_view name, PointSpan points, const ValueSpan& values,
                            Reduction reduction = Reduction::first, Stream stream = nullptr);
  std::size_t scatter_layer(Grid& grid, std::string_view name, VoxelSpan voxels, const ValueSpan& values,
                            Reduction reduction = Reduction::first, Stream stream = nullptr);

  /// These only enqueue, once a first call with as many values has sized the scratch memory. Unless
  /// `left_out` is null, it gets the number of values left out. It and all arrays must be in the memory of
  /// the grid's back end.
  void scatter_layer_async(Grid& grid, std::string_view name, PointSpan points, const ValueSpan& values,
                           Reduction reduction = Reduction::first, std::uint64_t* left_out = nullptr,
                           Stream stream = nullptr);
  void scatter_layer_async(Grid& grid, std::string_view name, VoxelSpan voxels, const ValueSpan& values,
                           Reduction reduction = Reduction::first, std::uint64_t* left_out = nullptr,
                           Stream stream = nullptr);

  [[nodiscard]] std::size_t scratch_bytes() const;

 private:
  std::unique_ptr<detail::Workspace> workspace_;
};

/// Builds a new grid from a mesh with a temporary Voxelizer. Waits for the stream.
Grid voxelize(const MeshView& mesh, const GridSettings& settings, const Transform& transform = {},
              Stream stream = nullptr);

}  // namespace voxhood
