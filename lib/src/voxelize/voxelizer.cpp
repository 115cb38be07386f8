#include "voxhood/voxelizer.hpp"

#include <string>

#include "query/index.hpp"
#include "query/preconditions.hpp"
#include "voxelize/build_until_it_fits.hpp"
#include "voxelize/pipeline.hpp"
#include "voxelize/scene_tables.hpp"

namespace voxhood {
namespace {

using detail::BuildArrays;
using detail::Locations;
using WorkspacePointer = std::unique_ptr<detail::Workspace>;

BuildArrays reserve_in(WorkspacePointer& workspace, const Grid& grid, std::size_t triangles,
                       std::size_t upload_bytes, Stream stream) {
  const std::size_t limit =
      detail::is_solid(grid.mode()) ? detail::kMostSolidTriangles : detail::kMostColumns;
  if (triangles > limit) {
    throw Error("there are " + std::to_string(triangles) + " triangles; the limit in this mode is " +
                std::to_string(limit));
  }
  if (!workspace || &workspace->memory() != &grid.memory()) {
    const char* const purpose = "allocate scratch memory (call Voxelizer::reserve first)";
    detail::device_for(grid.backend()).wait_for(stream, purpose);
    workspace = std::make_unique<detail::Workspace>(grid.memory(), stream);
  }
  return workspace->reserve(grid, {static_cast<std::uint32_t>(triangles), upload_bytes}, stream);
}

detail::MeshUpload checked_upload(const Grid& grid, const MeshView& mesh) {
  detail::check_mesh(mesh);
  return {detail::device_for(grid.backend()), mesh};
}

template <class Input>
void enqueue(WorkspacePointer& workspace, Grid& grid, const Input& input, const BuildArrays& arrays,
             Stream stream) {
  try {
    detail::enqueue_build(grid, input, arrays, workspace->counters(), stream);
  } catch (...) {
    workspace.reset();  // A build that stopped halfway has not zeroed its counters.
    throw;
  }
}

void check_points(const Grid& grid, const Locations& points, std::span<std::uint32_t> indices) {
  if (detail::needs_triangles(grid.channels())) {
    throw Error(
        "points have no triangles to fill the grid's channels; it may keep only `index` and `voxels`");
  }
  detail::check_point_count(points.array.count);
  if (indices.empty()) return;
  detail::require_index(grid);
  detail::require_room(points.array.count, indices.size());
}

void enqueue_points(WorkspacePointer& workspace, Grid& grid, const Locations& points,
                    std::span<std::uint32_t> indices, Stream stream) {
  check_points(grid, points, indices);
  detail::Device& device = detail::device_for(grid.backend());
  if (points.array.count > 0) device.require_reachable(points.array.first, "the array of points");
  if (!indices.empty()) device.require_reachable(indices.data(), "the array of indices");
  enqueue(workspace, grid, points, reserve_in(workspace, grid, 0, 0, stream), stream);
  if (!indices.empty()) detail::index_async(grid, points, indices, stream);
}

void build_from_points(WorkspacePointer& workspace, Grid& grid, const Locations& points,
                       std::span<std::uint32_t> indices, Stream stream) {
  check_points(grid, points, indices);
  const detail::StagedLocations local(points, grid.memory(), stream);
  Buffer<std::uint32_t> found(indices.empty() ? 0 : points.array.count, grid.memory(), stream);
  detail::build_until_it_fits(grid, stream, [&] {
    enqueue_points(workspace, grid, local.get(), found, stream);
    if (found.size() == 0) return;
    detail::device_for(grid.backend())
        .copy(indices.data(), found.data(), std::span(found).size_bytes(), stream);
  });
}

}  // namespace

Voxelizer::Voxelizer() = default;
Voxelizer::Voxelizer(Voxelizer&& other) noexcept = default;
Voxelizer& Voxelizer::operator=(Voxelizer&& other) noexcept = default;
Voxelizer::~Voxelizer() = default;

void Voxelizer::build(Grid& grid, const MeshView& mesh, const Transform& transform, Stream stream) {
  detail::build_until_it_fits(grid, stream, [&] { build_async(grid, mesh, transform, stream); });
}

void Voxelizer::build_async(Grid& grid, const MeshView& mesh, const Transform& transform, Stream stream) {
  detail::check_transform(transform);
  const detail::MeshUpload upload = checked_upload(grid, mesh);
  const BuildArrays arrays = reserve_in(workspace_, grid, mesh.indices.size() / 3, upload.bytes(), stream);
  upload.enqueue(arrays.upload_room, grid.channels().colors, stream);
  enqueue(workspace_, grid,
          detail::TriangleSource(upload.arrays_in(arrays.upload_room), transform, grid.space()), arrays,
          stream);
}

void Voxelizer::reserve(const Grid& grid, const MeshView& mesh, Stream stream) {
  reserve_in(workspace_, grid, mesh.indices.size() / 3, checked_upload(grid, mesh).bytes(), stream);
}

void Voxelizer::build(Grid& grid, const Scene& scene, Stream stream) {
  detail::build_until_it_fits(grid, stream, [&] { build_async(grid, scene, stream); });
}

void Voxelizer::build_async(Grid& grid, const Scene& scene, Stream stream) {
  detail::SceneTables& tables = scene.tables();
  tables.check_backend(grid);
  const BuildArrays arrays = reserve_in(workspace_, grid, tables.triangle_count(), 0, stream);
  enqueue(workspace_, grid, tables.stage(grid, stream), arrays, stream);
}

void Voxelizer::reserve(const Grid& grid, const Scene& scene, Stream stream) {
  reserve_in(workspace_, grid, scene.tables().triangle_count(), 0, stream);
}

void Voxelizer::build_points(Grid& grid, PointSpan points, std::span<std::uint32_t> indices, Stream stream) {
  build_from_points(workspace_, grid, detail::locations_of(grid.space(), points), indices, stream);
}

void Voxelizer::build_points_async(Grid& grid, PointSpan points, std::span<std::uint32_t> indices,
                                   Stream stream) {
  enqueue_points(workspace_, grid, detail::locations_of(grid.space(), points), indices, stream);
}

void Voxelizer::build_voxels(Grid& grid, VoxelSpan voxels, std::span<std::uint32_t> indices, Stream stream) {
  build_from_points(workspace_, grid, detail::locations_of(grid.space(), voxels), indices, stream);
}

void Voxelizer::build_voxels_async(Grid& grid, VoxelSpan voxels, std::span<std::uint32_t> indices,
                                   Stream stream) {
  enqueue_points(workspace_, grid, detail::locations_of(grid.space(), voxels), indices, stream);
}

void Voxelizer::reserve_points(const Grid& grid, Stream stream) {
  reserve_in(workspace_, grid, 0, 0, stream);
}

std::size_t Voxelizer::scratch_bytes() const { return workspace_ ? workspace_->bytes() : 0; }

Grid voxelize(const MeshView& mesh, const GridSettings& settings, const Transform& transform, Stream stream) {
  Grid grid(settings, stream);
  Voxelizer().build(grid, mesh, transform, stream);
  return grid;
}

}  // namespace voxhood
