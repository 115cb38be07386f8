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

/// Turns meshes, scenes and points into grids, and owns the scratch memory for it. Move-only; moving from it
/// leaves it as new.
///
/// A build replaces the grid's voxels with those that its Mode gives the mesh, once the vertices are
/// transformed and snapped to 1/256 of a voxel. One voxeliser serves any number of grids, one build after
/// another. The scratch memory comes from the last grid's MemoryResource, which must outlive the voxeliser.
///
/// A CUDA grid takes meshes in device memory, which are read in place, or in host memory, which are
/// uploaded. A CPU grid takes host memory only.
class Voxelizer {
 public:
  Voxelizer();
  Voxelizer(Voxelizer&& other) noexcept;
  Voxelizer& operator=(Voxelizer&& other) noexcept;
  ~Voxelizer();

  /// Builds, waits, and grows the grid until the mesh fits. Throws if the mesh is too large or has a faulty
  /// triangle; the grid is then as its status says.
  void build(Grid& grid, const MeshView& mesh, const Transform& transform = {}, Stream stream = nullptr);

  /// Enqueues a build; Grid::status tells how it ended. It calls reserve first, so once that has nothing to
  /// do, it neither allocates nor waits, and can be captured in a graph. The mesh must stay until it is done.
  void build_async(Grid& grid, const MeshView& mesh, const Transform& transform = {},
                   Stream stream = nullptr);

  /// Makes room to build a mesh of this size at the grid's capacity. If the scratch memory has to grow, or
  /// to move to the grid's memory resource, it waits for the stream, and captured graphs become invalid.
  void reserve(const Grid& grid, const MeshView& mesh, Stream stream = nullptr);

  /// The same for all instances of a scene together. The launches do not grow in number with them.
  void build(Grid& grid, const Scene& scene, Stream stream = nullptr);
  void build_async(Grid& grid, const Scene& scene, Stream stream = nullptr);
  void reserve(const Grid& grid, const Scene& scene, Stream stream = nullptr);

  /// Sets the voxels that hold some world points, whatever the mode; nothing is snapped. The grid cannot keep
  /// the channels `triangle_ids` and `normals`. Its ids and colours get their fill values; see scatter_layer.
  /// Unless `indices` is empty, it gets the index of each point's voxel.
  /// For the _async form, both arrays must be in the grid's kind of memory.
  void build_points(Grid& grid, PointSpan points, std::span<std::uint32_t> indices = {},
                    Stream stream = nullptr);
  void build_points_async(Grid& grid, PointSpan points, std::span<std::uint32_t> indices = {},
                          Stream stream = nullptr);

  /// The same from voxel coordinates, which may repeat.
  void build_voxels(Grid& grid, VoxelSpan voxels, std::span<std::uint32_t> indices = {},
                    Stream stream = nullptr);
  void build_voxels_async(Grid& grid, VoxelSpan voxels, std::span<std::uint32_t> indices = {},
                          Stream stream = nullptr);

  /// Makes room to build any number of points or voxels at the grid's capacity.
  void reserve_points(const Grid& grid, Stream stream = nullptr);

  /// Writes a layer from values that come with points, or with voxels: each voxel that gets any takes their
  /// reduction, and the others stay as they are. It sets no voxel, so build the grid first. Returns how many
  /// values were left out because their voxel has no element. Waits for the stream.
  std::size_t scatter_layer(Grid& grid, std::string_view name, PointSpan points, const ValueSpan& values,
                            Reduction reduction = Reduction::first, Stream stream = nullptr);
  std::size_t scatter_layer(Grid& grid, std::string_view name, VoxelSpan voxels, const ValueSpan& values,
                            Reduction reduction = Reduction::first, Stream stream = nullptr);

  /// These only enqueue, once a first call with as many values has sized the scratch memory. All arrays must
  /// be in the grid's kind of memory. So must `left_out`, which gets that count unless it is null.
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

/// A new grid of a mesh, through a Voxelizer that lives for this call. Waits for the stream.
Grid voxelize(const MeshView& mesh, const GridSettings& settings, const Transform& transform = {},
              Stream stream = nullptr);

}  // namespace voxhood
