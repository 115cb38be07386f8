// Many meshes in one grid, each in a cube of its own.
#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "arrays/mesh.hpp"
#include "bind_tables.hpp"
#include "kernels/crop.hpp"
#include "kernels/mesh_cells.hpp"

namespace voxhood::python {
namespace {

using Triple = std::array<std::int32_t, 3>;

/// A mesh's own space, and the shift of its voxels.
using Placement = std::pair<Space, Triple>;

/// Where the meshes of a batch lie in its grid. It never changes.
class BatchLayout : public Owner {
 public:
  BatchLayout(const Call& call, const std::vector<MeshSpace>& spaces, std::int32_t side)
      : Owner(call), spaces_(spaces, memory(), call.stream()), side_(side) {}

  [[nodiscard]] MeshCells cells() const {
    return {spaces_.data(), static_cast<std::uint32_t>(spaces_.size()), side_};
  }

  [[nodiscard]] std::vector<MeshSpace> spaces(const Call& call) const {
    return spaces_.download(call.stream());
  }

 private:
  Buffer<MeshSpace> spaces_;
  std::int32_t side_;
};

std::unique_ptr<BatchLayout> make_layout(const Call& call, const std::vector<Placement>& placements,
                                         std::int32_t side) {
  std::vector<MeshSpace> spaces;
  spaces.reserve(placements.size());
  for (const auto& [space, shift] : placements) {
    spaces.push_back({space_of(space), std::bit_cast<Int3>(shift)});
  }
  return std::make_unique<BatchLayout>(call, spaces, side);
}

std::pair<std::vector<Placement>, std::int32_t> describe_layout(const BatchLayout& self, const Call& call) {
  std::vector<Placement> placements;
  for (const auto& [space, shift] : self.spaces(call)) {
    placements.emplace_back(python_space(space), std::bit_cast<Triple>(shift));
  }
  return {placements, self.cells().side};
}

/// A space for all meshes, or a resolution to fit each one to.
using Sizing = std::variant<Space, std::int32_t>;

/// A mesh's own space, and the voxels between which it lies.
struct OwnSpace {
  GridSpace space;
  Int3 lowest{};
  Int3 highest{};
};

OwnSpace own_space(const Box& box, const Sizing& sizing) {
  const Space* const shared = std::get_if<Space>(&sizing);
  if (box.min.x > box.max.x) return {shared != nullptr ? space_of(*shared) : GridSpace{}};
  const GridSpace space =
      shared != nullptr ? space_of(*shared) : GridSpace::fit(box, std::get<std::int32_t>(sizing));
  const OwnSpace own{space, space.voxel_at(box.min), space.voxel_at(box.max)};
  for (const Int3& corner : {own.lowest, own.highest}) {
    if (std::max({corner.x, corner.y, corner.z}) < kCoordinateLimit) continue;
    throw Error("it has a vertex more than " + std::to_string(kCoordinateLimit) +
                " voxels from the origin, so use larger voxels or a nearer origin");
  }
  return own;
}

/// The meshes' spaces, and the side of their cubes.
std::pair<std::vector<MeshSpace>, std::int32_t> lay_out(std::span<const Box> boxes, const Sizing& sizing) {
  // Snapping may carry a vertex into the next voxel, and no mesh's neighbours may be another's voxels.
  constexpr std::int32_t kMargin = 4;
  std::vector<OwnSpace> owns;
  std::int32_t longest = 0;
  for (const Box& box : boxes) {
    try {
      const auto& [space, lowest, highest] = owns.emplace_back(own_space(box, sizing));
      longest = std::max({longest, highest.x - lowest.x, highest.y - lowest.y, highest.z - lowest.z});
    } catch (const Error& error) {
      throw Error("meshes[" + std::to_string(owns.size()) + "]: " + error.what());
    }
  }
  const MeshCells cells{nullptr, 0, longest / 4 * 4 + 4 * kMargin};
  if (std::pow(cells.cells_along(), 3) < static_cast<double>(boxes.size())) {
    throw Error(std::to_string(boxes.size()) + " meshes of up to " + std::to_string(longest + 1) +
                " voxels do not fit into one grid; use smaller batches or larger voxels");
  }
  std::vector<MeshSpace> spaces;
  for (const auto& [space, lowest, highest] : owns) {
    const Int3 corner = cells.corner_of(static_cast<std::uint32_t>(spaces.size()));
    // A mesh keeps its bricks, so it also keeps the voxels that have channels in a solid.
    const auto shift = [](std::int32_t to, std::int32_t from) { return to + kMargin - (from & ~3); };
    spaces.push_back(
        {space, {shift(corner.x, lowest.x), shift(corner.y, lowest.y), shift(corner.z, lowest.z)}});
  }
  return {spaces, cells.side};
}

/// The grid must have the voxel size 1 and the origin 0.
std::unique_ptr<BatchLayout> build_batch(const Call& call, GridObject& target,
                                         const std::vector<Mesh>& meshes, const Sizing& sizing) {
  std::vector<MeshView> views;
  std::vector<PlacedPoints> vertices;
  std::vector<Instance> instances;
  for (const Mesh& mesh : meshes) {
    instances.push_back({.mesh = static_cast<std::uint32_t>(views.size())});
    vertices.push_back({views.emplace_back(mesh.view(call)).vertices, mesh.transform});
  }
  const auto [spaces, side] = lay_out(bounds_of(call, vertices), sizing);
  const std::vector<PointSpan> moved = moved_apart(call, vertices, spaces);
  for (std::size_t mesh = 0; mesh < views.size(); ++mesh) views[mesh].vertices = moved[mesh];

  const Owner::Writing lock = target.writing(call);
  Voxelizer().build(target.grid, Scene(views, instances, target.memory(), call.stream()), call.stream());
  return std::make_unique<BatchLayout>(call, spaces, side);
}

// Python never hands out a batch's grid, so nothing changes it during these.

void add_batch_voxels(const BatchLayout& self, const Call& call, const GridObject& shared) {
  SortedVoxels(call, shared.grid, self.cells()).add_coordinates();
}

void add_batch_offsets(const BatchLayout& self, const Call& call, const GridObject& shared) {
  SortedVoxels(call, shared.grid, self.cells()).add_offsets();
}

void add_batch_neighbors(const BatchLayout& self, const Call& call, const GridObject& shared,
                         Adjacency adjacency) {
  SortedVoxels(call, shared.grid, self.cells()).add_neighbors(adjacency);
}

void add_batch_channel(const BatchLayout& self, const Call& call, const GridObject& shared,
                       const std::string& name) {
  const std::span<const Int3> voxels = SortedVoxels(call, shared.grid, self.cells()).voxels();
  VoxelValues(call, shared.grid, name, list_of(voxels.size())).write(VoxelSpan(voxels));
}

void batch_contains(const BatchLayout& self, const Call& call, const GridObject& shared,
                    const Input& points) {
  const Batch batch(call, {{&points}});
  if (batch.shape().empty() || std::cmp_not_equal(batch.shape().front(), self.cells().count)) {
    points.refuse_shape("(" + std::to_string(self.cells().count) + ", ..., 3)");
  }
  VoxelValues(call, shared.grid, std::nullopt, batch.shape())
      .write(VoxelSpan(shared_voxels_at(call, self.cells(), batch.points())));
}

void crop_batch(const BatchLayout& self, const Call& call, const GridObject& shared, const Crop& crop,
                const std::optional<std::string>& channel) {
  Shape shape = crop.shape();
  shape.insert(shape.begin(), self.cells().count);
  const VoxelValues values(call, shared.grid, channel, shape);
  for_each_part(call, crop, self.cells().count, [&](std::span<Int3> voxels, std::size_t first) {
    move_to_cells(call, self.cells(), voxels, first, count_of(crop.shape()));
    values.write(VoxelSpan(voxels), first);
  });
}

}  // namespace

void bind_grid_batch(nb::module_& module) {
  nb::class_<BatchLayout> layout(module, "BatchLayout");
  define_static(layout, "make", make_layout);
  define_static(layout, "build", build_batch);
  define(layout, "describe", describe_layout);
  define(layout, "voxels", add_batch_voxels);
  define(layout, "offsets", add_batch_offsets);
  define(layout, "neighbors", add_batch_neighbors);
  define(layout, "channel", add_batch_channel);
  define(layout, "contains", batch_contains);
  define(layout, "crop", crop_batch);
}

}  // namespace voxhood::python
