#include "voxhood/voxelizer.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "backend/executor.hpp"
#include "voxelize/workspace.hpp"
#include "voxhood/error.hpp"

namespace voxhood {
namespace {

void check_mesh(const MeshView& mesh) {
  const std::size_t indices = mesh.indices.size();
  if (indices % 3 != 0) {
    throw Error("the mesh has " + std::to_string(indices) + " indices, which is not three to a triangle");
  }
  if (indices / 3 > detail::kMostColumns) {
    throw Error("the mesh has " + std::to_string(indices / 3) + " triangles; the limit is " +
                std::to_string(detail::kMostColumns));
  }
}

void check_transform(const Transform& transform) {
  for (const auto& row : transform.rows) {
    if (!std::ranges::all_of(row, [](double value) { return std::isfinite(value); })) {
      throw Error("the transform holds a number that is not finite");
    }
  }
}

}  // namespace

Voxelizer::Voxelizer() = default;
Voxelizer::Voxelizer(Voxelizer&& other) noexcept = default;
Voxelizer& Voxelizer::operator=(Voxelizer&& other) noexcept = default;
Voxelizer::~Voxelizer() = default;

void Voxelizer::build(Grid& grid, const MeshView& mesh, const Transform& transform, Stream stream) {
  detail::device_for(grid.backend()).wait_for(stream, "make a blocking build (use build_async)");
  while (true) {
    build_async(grid, mesh, transform, stream);
    const BuildStatus status = grid.status(stream);
    if (status.ok()) return;
    if (!status.overflowed || status.too_large) throw Error(status.message());
    // Growing by a share bounds the retries, and spares a swelling mesh one in every frame.
    const std::uint32_t grown = std::min(grid.capacity() + grid.capacity() / 4, kMaxCapacity);
    grid.reserve(std::max(status.needed_capacity, grown), stream);
  }
}

void Voxelizer::build_async(Grid& grid, const MeshView& mesh, const Transform& transform, Stream stream) {
  check_transform(transform);
  reserve(grid, mesh, stream);
  try {
    detail::executor_for(grid.backend()).run(workspace_->stage(grid, mesh, transform, stream), stream);
  } catch (...) {
    workspace_.reset();  // A build that stopped halfway has not zeroed its counters.
    throw;
  }
}

void Voxelizer::reserve(const Grid& grid, const MeshView& mesh, Stream stream) {
  check_mesh(mesh);
  if (!workspace_ || &workspace_->memory() != &grid.memory()) {
    const char* const purpose = "allocate scratch memory (call Voxelizer::reserve first)";
    detail::device_for(grid.backend()).wait_for(stream, purpose);
    workspace_ = std::make_unique<detail::Workspace>(grid.memory(), stream);
  }
  workspace_->reserve(grid, mesh, stream);
}

std::size_t Voxelizer::scratch_bytes() const { return workspace_ ? workspace_->bytes() : 0; }

Grid voxelize(const MeshView& mesh, const GridSettings& settings, const Transform& transform, Stream stream) {
  Grid grid(settings, stream);
  Voxelizer().build(grid, mesh, transform, stream);
  return grid;
}

}  // namespace voxhood
