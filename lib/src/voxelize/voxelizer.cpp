#include "voxhood/voxelizer.hpp"

#include <string>

#include "grid/build_until_it_fits.hpp"
#include "grid/index.hpp"
#include "grid/preconditions.hpp"
#include "voxelize/pipeline.hpp"
#include "voxelize/scene_tables.hpp"

namespace voxhood {
namespace {

using detail::BuildArrays;
using detail::Context;
using detail::context_of;
using detail::Locations;
using WorkspacePointer = std::unique_ptr<detail::Workspace>;

BuildArrays reserve_in(const Context& context, WorkspacePointer& workspace, const Grid& grid,
                       std::size_t triangles, std::size_t upload_bytes, std::size_t appearance_bytes = 0) {
  const std::size_t limit = detail::is_solid(grid.mode()) ? detail::kMaxSolidTriangles : detail::kMaxColumns;
  if (triangles > limit) {
    throw Error("there are " + std::to_string(triangles) + " triangles; the limit in this mode is " +
                std::to_string(limit));
  }
  return detail::Workspace::in(context, workspace)
      .reserve(context, grid,
               {.triangles = static_cast<std::uint32_t>(triangles),
                .upload_bytes = upload_bytes,
                .appearance_bytes = appearance_bytes});
}

/// A lone mesh's uploads, and the scratch memory for its build.
struct MeshPlan {
  detail::MeshUpload upload;
  detail::AppearanceUpload appearance{};
  BuildArrays arrays{};
};

MeshPlan reserve_in(const Context& context, WorkspacePointer& workspace, const Grid& grid,
                    const MeshView& mesh) {
  detail::check_mesh(mesh);
  MeshPlan plan{{context, mesh}};
  if (detail::reads_appearance(grid)) plan.appearance.add(context, mesh, detail::materials_of(context, mesh));
  plan.arrays = reserve_in(context, workspace, grid, mesh.indices.size() / 3, plan.upload.bytes(),
                           plan.appearance.bytes());
  return plan;
}

template <class Input, class... Appearance>
void enqueue(const Context& context, WorkspacePointer& workspace, Grid& grid, const Input& input,
             const BuildArrays& arrays, const Appearance&... appearance) {
  try {
    detail::enqueue_build(context, grid, input, arrays, workspace->counters(), appearance...);
  } catch (...) {
    workspace.reset();  // A build that stopped halfway has not zeroed its counters.
    throw;
  }
}

void check_points(const Grid& grid, const Locations& points, std::span<std::uint32_t> indices) {
  if (grid.channels().triangle_ids || grid.channels().normals) {
    throw Error("points have no triangles to fill the channels `triangle_ids` and `normals`");
  }
  detail::check_point_count(points.array.count);
  if (indices.empty()) return;
  detail::require_index(grid);
  detail::check_answer_count(points.array.count, indices.size());
}

void enqueue_points(WorkspacePointer& workspace, Grid& grid, const Locations& points,
                    std::span<std::uint32_t> indices, Stream stream) {
  check_points(grid, points, indices);
  const Context context = context_of(grid, stream);
  if (points.array.count > 0) context.require_reachable(points.array.first, "the array of points");
  if (!indices.empty()) context.require_reachable(indices.data(), "the array of indices");
  enqueue(context, workspace, grid, points, reserve_in(context, workspace, grid, 0, 0));
  if (!indices.empty()) detail::index_async(grid, points, indices, stream);
}

void build_from_points(WorkspacePointer& workspace, Grid& grid, const Locations& points,
                       std::span<std::uint32_t> indices, Stream stream) {
  check_points(grid, points, indices);
  const Context context = context_of(grid, stream);
  if (!indices.empty()) context.check_copyable(indices.data(), "the array of indices");
  const detail::StagedLocations local(context, points, "the array of points");
  Buffer<std::uint32_t> found(indices.empty() ? 0 : points.array.count, grid.memory(), stream);
  detail::build_until_it_fits(grid, stream, [&] {
    enqueue_points(workspace, grid, local.get(), found, stream);
    context.copy(indices.data(), found.data(), std::span(found).size_bytes());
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
  const Context context = context_of(grid, stream);
  detail::check_transform(transform);
  const auto [upload, appearance, arrays] = reserve_in(context, workspace_, grid, mesh);
  upload.enqueue(context, arrays.upload_scratch, detail::reads_vertex_colors(grid));
  enqueue(context, workspace_, grid,
          detail::TriangleSource(upload.arrays_in(arrays.upload_scratch), transform, grid.space()), arrays,
          appearance.enqueue(context, arrays.appearance_scratch));
}

void Voxelizer::reserve(const Grid& grid, const MeshView& mesh, Stream stream) {
  const Context context = context_of(grid, stream);
  reserve_in(context, workspace_, grid, mesh);
}

void Voxelizer::build(Grid& grid, const Scene& scene, Stream stream) {
  detail::build_until_it_fits(grid, stream, [&] { build_async(grid, scene, stream); });
}

void Voxelizer::build_async(Grid& grid, const Scene& scene, Stream stream) {
  const Context context = context_of(grid, stream);
  detail::SceneTables& tables = scene.tables();
  tables.check_place(context);
  const BuildArrays arrays = reserve_in(context, workspace_, grid, tables.triangle_count(), 0);
  const detail::AppearanceSource appearance =
      detail::reads_appearance(grid) ? tables.stage_appearance(context) : detail::AppearanceSource{};
  enqueue(context, workspace_, grid, tables.stage(context, grid), arrays, appearance);
}

void Voxelizer::reserve(const Grid& grid, const Scene& scene, Stream stream) {
  const Context context = context_of(grid, stream);
  reserve_in(context, workspace_, grid, scene.tables().triangle_count(), 0);
  if (detail::reads_appearance(grid)) scene.tables().reserve_appearance(context);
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
  const Context context = context_of(grid, stream);
  reserve_in(context, workspace_, grid, 0, 0);
}

std::size_t Voxelizer::scratch_bytes() const { return workspace_ ? workspace_->bytes() : 0; }

Grid voxelize(const MeshView& mesh, const GridSettings& settings, const Transform& transform, Stream stream) {
  Grid grid(settings, stream);
  Voxelizer().build(grid, mesh, transform, stream);
  return grid;
}

}  // namespace voxhood
