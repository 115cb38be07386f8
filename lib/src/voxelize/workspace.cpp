#include "voxelize/workspace.hpp"

#include <vector>

#include "exec/buffers.hpp"
#include "grid/grid_access.hpp"
#include "raster/build_steps.hpp"
#include "table/index_scan.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"

namespace voxhood::detail {
namespace {

BuildArrays lay_out(const Context& context, const Grid& grid, InputSize input, ScratchLayout& layout) {
  const TableLimits limits = GridAccess::limits(grid);
  const bool makes_solid = is_solid(grid.mode()) && input.triangles > 0;
  const bool paints = needs_triangles(grid.channels()) && input.triangles > 0;
  const RimLimits rim_limits = makes_solid ? RimLimits::of(input.triangles, limits.capacity) : RimLimits{};
  const std::size_t footprints = std::size_t{input.triangles} + std::size_t{kCapsPerEdge} * rim_limits.rims;
  const std::uint32_t slots = ScratchTable::slots_for(limits.capacity);

  BuildArrays arrays{};
  arrays.footprints = layout.take<Footprint>(footprints);
  arrays.first_columns = layout.take<std::uint32_t>(footprints);
  arrays.origins =
      layout.take<FootprintOrigin>(makes_solid || paints || input.needs_origins ? footprints : 0);
  arrays.scratch_slots = layout.take<BrickSlot>(slots);
  arrays.tile_states = layout.take<std::byte>(tile_state_bytes(context, limits));
  arrays.bids = layout.take<Bid>(paints ? limits.max_indices() : 0);
  arrays.upload_scratch = layout.take<std::byte>(input.upload_bytes);
  arrays.rims = layout.take<Rim>(rim_limits.rims);

  arrays.scan_scratch = layout.take_bytes(limits.has_index ? index_scan_bytes(context, limits) : 0);
  if (!makes_solid) return arrays;

  const std::size_t zero_start = layout.bytes();
  arrays.windings = layout.take<BrickWinding>(slots);
  arrays.planes = layout.take<HigherPlane>(Windings::plane_slots_for(limits.capacity));
  arrays.faces = layout.take<FaceSlot>(rim_limits.faces());
  arrays.edges = layout.take<EdgeSlot>(rim_limits.edges());
  arrays.joints = layout.take<JointSlot>(rim_limits.joints());
  arrays.cells = layout.take<CellSlot>(rim_limits.cells());
  arrays.to_zero = layout.since(zero_start);
  return arrays;
}

}  // namespace

Workspace& Workspace::in(const Context& context, std::unique_ptr<Workspace>& workspace) {
  if (!workspace || workspace->place_ != context.place()) {
    context.wait_to("allocate scratch memory (call Voxelizer::reserve first)");
    workspace = std::make_unique<Workspace>(context);
  }
  return *workspace;
}

Workspace::Workspace(const Context& context)
    : place_(context.place()), counters_(std::vector<Counters>(1), context.memory(), context.stream()) {}

BuildArrays Workspace::reserve(const Context& context, const Grid& grid, InputSize input) {
  ScratchLayout measured;
  lay_out(context, grid, input, measured);
  ScratchLayout layout(reserve_bytes(context, measured.bytes()));
  return lay_out(context, grid, input, layout);
}

std::byte* Workspace::reserve_bytes(const Context& context, std::size_t bytes) {
  grow(context, block_, bytes);
  return block_.data();
}

}  // namespace voxhood::detail
