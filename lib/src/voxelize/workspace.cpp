#include "voxelize/workspace.hpp"

#include <algorithm>
#include <vector>

#include "exec/buffers.hpp"
#include "grid/grid_access.hpp"
#include "raster/build_steps.hpp"
#include "table/index_scan.hpp"
#include "voxelize/color/appearance_upload.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"

namespace voxhood::detail {
namespace {

SolidArrays lay_out_solid(const RepairLimits& limits, std::uint32_t capacity, ScratchLayout& layout) {
  const std::uint32_t slots = ScratchTable::slots_for(capacity);
  SolidArrays arrays{};
  arrays.seals = {layout.take<std::uint64_t>(slots), layout.take<std::uint32_t>(slots)};
  const std::size_t start = layout.bytes();

  ScratchLayout check = layout;
  arrays.seen = check.take<EdgeSlot>(limits.seen_edges());
  arrays.sampled_corners = check.take<std::uint32_t>(std::size_t{3} * limits.triangles);

  ScratchLayout repair = layout;
  arrays.faces = repair.take<Face>(limits.triangles);
  arrays.part_links = repair.take<std::uint32_t>(limits.triangles);
  arrays.face_slots = repair.take<FaceSlot>(limits.face_slots());
  arrays.edges = repair.take<EdgeSlot>(limits.edges());
  arrays.joints = repair.take<JointSlot>(limits.joints());
  arrays.cells = repair.take<CellSlot>(limits.cells());
  arrays.repair_tables = repair.since(start);
  arrays.rims = repair.take<Rim>(limits.rims);
  arrays.irregular_faces = repair.take<std::uint32_t>(limits.triangles);
  arrays.sides = repair.take<Sides>(limits.triangles);
  arrays.parts = repair.take<Part>(limits.triangles);

  ScratchLayout flood = layout;
  arrays.walls = flood.take_bytes(slots * sizeof(BrickWalls));
  arrays.region_links = flood.take<std::uint32_t>(std::size_t{kRegionsPerCapacity} * capacity + 1);

  ScratchLayout count = layout;
  arrays.windings = count.take<BrickWinding>(slots);
  arrays.planes = count.take<HigherPlane>(Windings::plane_slots_for(capacity));
  arrays.winding_tables = count.since(start);

  layout.take_bytes(std::max({check.bytes(), repair.bytes(), flood.bytes(), count.bytes()}) - start);
  return arrays;
}

BuildArrays lay_out(const Context& context, const Grid& grid, InputSize input, ScratchLayout& layout) {
  const TableLimits limits = GridAccess::limits(grid);
  const bool makes_solid = is_solid(grid.mode()) && input.triangles > 0;
  const bool paints = needs_triangles(grid.channels()) && input.triangles > 0;
  const RepairLimits repair =
      makes_solid ? RepairLimits::of(input.triangles, limits.capacity) : RepairLimits{};
  const std::size_t footprints = std::size_t{input.triangles} + repair.caps;
  const std::uint32_t slots = ScratchTable::slots_for(limits.capacity);

  BuildArrays arrays{};
  arrays.footprint_capacity = static_cast<std::uint32_t>(footprints);
  arrays.footprints = layout.take<Footprint>(footprints);
  arrays.first_columns = layout.take<std::uint32_t>(footprints);
  arrays.origins = layout.take<FootprintOrigin>(
      makes_solid || paints || cuts_out(grid) || input.needs_origins ? footprints : 0);
  arrays.scratch_slots = layout.take<BrickSlot>(slots);
  arrays.tile_states = layout.take<std::byte>(tile_state_bytes(context, limits));
  arrays.bids = layout.take<Bid>(paints ? limits.max_indices() : 0);
  if (paints) {
    const std::size_t numbers = std::size_t{input.triangles} * (makes_solid ? 1 + 3 * kCapsPerEdge : 1);
    arrays.shades = {layout.take<std::uint32_t>(numbers),
                     layout.take<Float3>(grid.channels().normals ? footprints : 0)};
  }
  if (paints && !makes_solid && context.backend() == Backend::cuda) {
    const std::uint32_t fragments = FragmentLog::capacity_for(limits.capacity, input.triangles);
    arrays.log = {fragments, layout.take<BrickSlot>(fragments), layout.take<std::uint32_t>(fragments),
                  layout.take<std::uint32_t>(FragmentLog::kMaxSegments)};
  }
  arrays.color_sums = layout.take<ColorSum>(paints && paints_means(grid) ? limits.max_indices() : 0);
  arrays.upload_scratch = layout.take<std::byte>(input.upload_bytes);
  arrays.appearance_scratch = layout.take<std::byte>(input.appearance_bytes);
  arrays.scan_scratch = layout.take_bytes(limits.has_index ? index_scan_bytes(context, limits) : 0);
  if (makes_solid) arrays.solid = lay_out_solid(repair, limits.capacity, layout);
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
