// Voxelizer::scatter_layer, and its checks.
#include <string>

#include "grid/index.hpp"
#include "grid/preconditions.hpp"
#include "layers/find_layer.hpp"
#include "layers/scatter.hpp"
#include "voxelize/workspace.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood {
namespace detail {
namespace {

class LayerScatter {
 public:
  LayerScatter(Grid& grid, std::string_view name, const Locations& locations, const ValueSpan& values,
               Reduction reduction, Stream stream)
      : context_(context_of(grid, stream)),
        grid_(&grid),
        locations_(locations),
        job_{&layer_for(GridAccess::layers(grid), {name, values.type(), /*writes=*/true}), array_of(values),
             nullptr, reduction, nullptr} {
    check_reduction(*job_.layer, reduction);
    check_point_count(locations.array.count);
    if (values.size() != locations.array.count) {
      throw Error("there are " + std::to_string(values.size()) + " values for " +
                  std::to_string(locations.array.count) + (locations.are_points ? " points" : " voxels"));
    }
  }

  void enqueue(std::unique_ptr<Workspace>& workspace, std::uint64_t* left_out) {
    const std::size_t count = job_.values.count;
    if (count > 0) context_.require_reachable(job_.values.first, "the array of values");
    if (left_out != nullptr) context_.require_reachable(left_out, "the count");
    const auto lay_out = [&](ScratchLayout& layout) {
      auto* const indices = layout.take<std::uint32_t>(count);
      return std::pair(indices,
                       layout.take<std::byte>(scatter_bytes(context_, job_.layer->info.type, count)));
    };
    ScratchLayout measured;
    lay_out(measured);
    ScratchLayout layout(Workspace::in(context_, workspace).reserve_bytes(context_, measured.bytes()));
    const auto [indices, scratch] = lay_out(layout);
    index_async(*grid_, locations_, {indices, count}, context_.stream());
    job_.indices = indices;
    job_.left_out = left_out;
    scatter(context_, job_, scratch);
  }

  std::size_t run(std::unique_ptr<Workspace>& workspace) {
    require_not_overflowed(*grid_, context_.stream());
    const StagedLocations locations(context_, locations_, "the array of points");
    const StagedArray values(context_, job_.values, "the array of values");
    locations_ = locations.get();
    job_.values = values.get();
    Buffer<std::uint64_t> left_out = make_buffer<std::uint64_t>(context_, 1);
    enqueue(workspace, left_out.data());
    return download_one(context_, left_out.data());
  }

 private:
  Context context_;
  const Grid* grid_;
  Locations locations_;
  ScatterJob job_;
};

}  // namespace
}  // namespace detail

std::size_t Voxelizer::scatter_layer(Grid& grid, std::string_view name, PointSpan points,
                                     const ValueSpan& values, Reduction reduction, Stream stream) {
  return detail::LayerScatter(grid, name, detail::locations_of(grid.space(), points), values, reduction,
                              stream)
      .run(workspace_);
}

std::size_t Voxelizer::scatter_layer(Grid& grid, std::string_view name, VoxelSpan voxels,
                                     const ValueSpan& values, Reduction reduction, Stream stream) {
  return detail::LayerScatter(grid, name, detail::locations_of(grid.space(), voxels), values, reduction,
                              stream)
      .run(workspace_);
}

void Voxelizer::scatter_layer_async(Grid& grid, std::string_view name, PointSpan points,
                                    const ValueSpan& values, Reduction reduction, std::uint64_t* left_out,
                                    Stream stream) {
  detail::LayerScatter(grid, name, detail::locations_of(grid.space(), points), values, reduction, stream)
      .enqueue(workspace_, left_out);
}

void Voxelizer::scatter_layer_async(Grid& grid, std::string_view name, VoxelSpan voxels,
                                    const ValueSpan& values, Reduction reduction, std::uint64_t* left_out,
                                    Stream stream) {
  detail::LayerScatter(grid, name, detail::locations_of(grid.space(), voxels), values, reduction, stream)
      .enqueue(workspace_, left_out);
}

}  // namespace voxhood
