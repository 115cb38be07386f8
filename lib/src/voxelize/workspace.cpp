#include "voxelize/workspace.hpp"

#include <vector>

#include "backend/executor.hpp"
#include "backend/grow.hpp"
#include "grid/grid_access.hpp"
#include "voxelize/pipeline.hpp"

namespace voxhood::detail {
namespace {

/// Hands out the parts of a block. Without a block it only measures them.
class Carver {
 public:
  explicit Carver(std::byte* block) : block_(block) {}

  [[nodiscard]] std::size_t used() const { return used_; }

  [[nodiscard]] std::span<std::byte> since(std::size_t start) const {
    return block_ == nullptr ? std::span<std::byte>() : std::span(block_ + start, used_ - start);
  }

  template <class T>
  T* take(std::size_t count) {
    const std::size_t start = used_;
    used_ += divide_up(count * sizeof(T), MemoryResource::kAlignment) * MemoryResource::kAlignment;
    return count == 0 ? nullptr : reinterpret_cast<T*>(since(start).data());
  }

 private:
  std::byte* block_;
  std::size_t used_ = 0;
};

BuildArrays lay_out(const Grid& grid, InputSize input, Carver& carver) {
  const TableRoom room = GridAccess::room(grid);
  const bool makes_solid = is_solid(grid.mode()) && input.triangles > 0;
  const bool paints = needs_triangles(grid.channels()) && input.triangles > 0;
  const RimRoom rim_room = makes_solid ? RimRoom::of(input.triangles, room.capacity) : RimRoom{};
  const std::size_t sweeps = std::size_t{input.triangles} + std::size_t{kCapsPerEdge} * rim_room.rims;
  const std::uint32_t slots = ScratchTable::slots_for(room.capacity);

  BuildArrays arrays{};
  arrays.sweeps = carver.take<Sweep>(sweeps);
  arrays.first_columns = carver.take<std::uint32_t>(sweeps);
  arrays.origins = carver.take<SweepOrigin>(makes_solid || paints || input.needs_origins ? sweeps : 0);
  arrays.scratch_slots = carver.take<BrickSlot>(slots);
  arrays.tile_states =
      carver.take<std::byte>(executor_for(grid.backend()).tile_state_bytes(tile_count(room)));
  arrays.bids = carver.take<Bid>(paints ? room.most_indices() : 0);
  arrays.upload_room = carver.take<std::byte>(input.upload_bytes);
  arrays.rims = carver.take<Rim>(rim_room.rims);

  const std::size_t scan_start = carver.used();
  carver.take<std::byte>(room.has_index ? index_scan_bytes(grid) : 0);
  arrays.scan_room = carver.since(scan_start);
  if (!makes_solid) return arrays;

  const std::size_t zero_start = carver.used();
  arrays.windings = carver.take<BrickWinding>(slots);
  arrays.planes = carver.take<HigherPlane>(Windings::plane_slots_for(room.capacity));
  arrays.faces = carver.take<FaceSlot>(rim_room.faces());
  arrays.edges = carver.take<EdgeSlot>(rim_room.edges());
  arrays.joints = carver.take<JointSlot>(rim_room.joints());
  arrays.cells = carver.take<CellSlot>(rim_room.cells());
  arrays.to_zero = carver.since(zero_start);
  return arrays;
}

}  // namespace

Workspace::Workspace(MemoryResource& memory, Stream stream)
    : memory_(&memory), counters_(std::vector<Counters>(1), memory, stream) {}

BuildArrays Workspace::reserve(const Grid& grid, InputSize input, Stream stream) {
  Carver carver(nullptr);
  lay_out(grid, input, carver);
  grow(block_, carver.used(), *memory_, stream);
  carver = Carver(block_.data());
  return lay_out(grid, input, carver);
}

}  // namespace voxhood::detail
