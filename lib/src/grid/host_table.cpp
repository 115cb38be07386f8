#include "grid/host_table.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <map>
#include <utility>

#include "grid/grid_access.hpp"
#include "table/voxel_bounds.hpp"
#include "voxhood/detail/table/packing.hpp"

namespace voxhood::detail {
namespace {

[[noreturn]] void refuse_bricks(const char* cause) {
  throw Error(std::string("its bricks are faulty: ") + cause);
}

void check_keys(const std::vector<BrickSlot>& sorted) {
  for (const BrickSlot& brick : sorted) {
    if (!BrickKey::of_order(brick.order).is_in_range()) refuse_bricks("one lies out of range");
    if (brick.mask == 0) refuse_bricks("one is empty");
  }
  if (std::ranges::adjacent_find(sorted, {}, &BrickSlot::order) != sorted.end()) {
    refuse_bricks("one comes twice");
  }
}

std::uint32_t slots_for(const std::vector<BrickSlot>& sorted, TableShape shape) {
  std::uint32_t end = 0;
  for (const BrickSlot& brick : sorted) end = larger(end, shape.home_of(hash_in(brick.order))) + 1;
  return larger(end, shape.buckets * kBucketSlots) + 1;
}

void place(const std::vector<BrickSlot>& sorted, const TableWriter<BrickSlot>& writer) {
  std::fill_n(writer.slots, writer.slot_capacity, BrickSlot{});
  Run before{};
  std::size_t next = 0;
  for (std::uint32_t bucket = 0; bucket < writer.shape.buckets; ++bucket) {
    BucketTally tally{};
    for (; next < sorted.size() && writer.shape.bucket_of(hash_in(sorted[next].order)) == bucket; ++next) {
      ++tally.count;
      tally.parts |= writer.shape.guide_bit(hash_in(sorted[next].order));
    }
    writer.open_bucket(bucket, before, tally);
    for (std::uint32_t rank = 0; rank < tally.count; ++rank) {
      writer.put(tally, rank, sorted[before.count + rank]);
    }
    before = JoinRuns{}(before, writer.run_of(bucket, tally));
  }
}

/// Fills in the header's counts and bounds, and checks that each brick's bit is set in its parent.
void survey(const std::vector<BrickSlot>& bricks, TableHeader& header) {
  const BrickTable table(&header);
  VoxelBounds bounds{};
  for (const BrickSlot& brick : bricks) {
    const BrickKey key = BrickKey::of_order(brick.order);
    if (!key.is_root() && (table.mask_of(key.parent().order()) & key.bit_in_parent()) == 0) {
      refuse_bricks("one has no parent");
    }
    std::uint64_t whole_cells = 0;
    for_each_cell(brick.mask, [&](std::uint32_t cell) {
      if (key.level > 0 && table.mask_of(key.child(cell).order()) != 0) return;
      if (voxels_in_cell(key.level) > ~header.voxels) refuse_bricks("they hold too many voxels to count");
      header.voxels += voxels_in_cell(key.level);
      header.has_full_cells |= key.level > 0 ? 1 : 0;
      whole_cells |= std::uint64_t{1} << cell;
    });
    bounds = bounds + VoxelBounds::of(key, whole_cells);
  }
  bounds.put_into(header);
}

}  // namespace

std::vector<BrickSlot> with_levels(std::vector<BrickSlot> bricks) {
  struct Parent {
    std::uint64_t cells = 0;
    std::uint64_t full_cells = 0;
  };
  std::map<Order, Parent> level;
  std::vector<BrickSlot> kept;
  const auto add = [&](const BrickSlot& brick, bool is_full) {
    if (!is_full) kept.push_back(brick);
    const BrickKey key = BrickKey::of_order(brick.order);
    if (key.is_root()) return;
    Parent& parent = level[key.parent().order()];
    parent.cells |= key.bit_in_parent();
    parent.full_cells |= is_full ? key.bit_in_parent() : 0;
  };
  for (const BrickSlot& brick : std::exchange(bricks, {})) add(brick, brick.mask == kAllCells);
  while (!level.empty()) {
    for (const auto& [order, parent] : std::exchange(level, {})) {
      add({order, parent.cells}, parent.full_cells == kAllCells);
    }
  }
  return kept;
}

Buffer<std::byte> pack_table(std::vector<BrickSlot> bricks, double load_factor, bool has_index) {
  if (bricks.size() > kMaxCapacity) refuse_bricks("they are more than a grid holds");
  std::ranges::sort(bricks, {}, &BrickSlot::order);
  check_keys(bricks);
  std::uint64_t indexed = 0;
  for (const BrickSlot& brick : bricks) indexed += has_index ? count_bits(brick.voxel_mask()) : 0;
  if (indexed >= kNoIndex) refuse_bricks("they hold too many voxels to index");

  TableHeader start;
  start.bricks = static_cast<std::uint32_t>(bricks.size());
  start.indexed_voxels = static_cast<std::uint32_t>(indexed);
  start.start.buckets = TableLimits{start.bricks, has_index, load_factor}.buckets_for(start.bricks);
  const TableShape shape{start.start.buckets, kBucketSlots};
  start.size.slots = bricks.empty() ? 0 : slots_for(bricks, shape);

  Buffer<std::byte> table(table_bytes(start), default_memory(Backend::cpu));
  std::memset(table.data(), 0, table.size());
  auto* const header = new (table.data()) TableHeader(start);
  if (bricks.empty()) return table;
  auto* const guide = reinterpret_cast<std::uint32_t*>(header + 1);
  auto* const slots = reinterpret_cast<BrickSlot*>(guide + padded_guide_words(shape.buckets));
  place(bricks, {shape, guide, slots, start.size.slots});
  survey(bricks, *header);
  auto* const first_indices = reinterpret_cast<std::uint32_t*>(slots + start.size.slots);
  for (std::uint32_t slot = 1; indexed != 0 && slot < start.size.slots; ++slot) {
    first_indices[slot] = first_indices[slot - 1] + count_bits(slots[slot - 1].voxel_mask());
  }
  return table;
}

Buffer<std::byte> repacked_table(const BrickTable& edited, const TableLimits& limits) {
  std::vector<BrickSlot> bricks;
  std::copy_if(edited.slots(), edited.slots() + edited.slot_count(), std::back_inserter(bricks),
               [](const BrickSlot& slot) { return slot.mask != 0; });
  return pack_table(std::move(bricks), limits.load_factor, limits.has_index);
}

Grid repacked_on_host(const Grid& edited) {
  const Context context = context_of(edited, nullptr);
  const TableHeader* const header = GridAccess::header(edited);
  GridSettings settings = GridAccess::settings(edited);
  settings.memory = &default_memory(Backend::cpu);
  Grid packed = grid_with(repacked_table(BrickTable(header), GridAccess::limits(edited)), settings, nullptr);
  GridAccess::add_layers_like(edited, packed, nullptr);
  std::vector<LayerCopy> copies;
  for (const Layer& layer : GridAccess::layers(packed)) {
    copies.push_back(LayerCopy::into(layer, &GridAccess::layers(edited)[copies.size()]));
  }
  copy_matching_voxels(context, GridAccess::sized_table(packed), header, copies);
  return packed;
}

std::uint32_t capacity_for(const TableHeader& header, double load_factor, bool has_blocks) {
  const TableLimits limits{
      .capacity = header.bricks, .has_index = false, .load_factor = load_factor, .has_blocks = has_blocks};
  return std::max({header.bricks, limits.capacity_for_slots(header.size.slots),
                   static_cast<std::uint32_t>(limits.capacity_for_indices(header.indexed_voxels))});
}

void set_table(Grid& grid, const Buffer<std::byte>& table, Stream stream) {
  GridAccess::part(grid, 0).write(table.data(), table.size(), stream);
  const BuildStatus status{.needed_capacity = grid.capacity()};
  context_of(grid, stream).copy_and_wait(GridAccess::status(grid), &status, sizeof status);
}

Grid grid_with(const Buffer<std::byte>& table, GridSettings settings, Stream stream) {
  settings.capacity = capacity_for(header_of(table), settings.load_factor, /*has_blocks=*/false);
  Grid grid(settings, stream);
  set_table(grid, table, stream);
  return grid;
}

}  // namespace voxhood::detail
