#include "layers/transfer.hpp"

#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {
namespace {

struct ResetStep {
  const TableHeader* header;
  ColumnBatch batch;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    batch.for_each([&](const Column& column) { column.reset(index); });
  }
};

/// A thread for each slot. Both tables are in hash order, so the lookups stream through memory.
struct CopyMatchingStep {
  const TableHeader* header;
  const TableHeader* source;
  ColumnBatch batch;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->size.slots; }

  VOXHOOD_HD void operator()(std::size_t position) const {
    const BrickTable table(header);
    const BrickSlot slot = table.slot(static_cast<std::uint32_t>(position));
    if (slot.voxel_mask() == 0) return;
    const BrickKey key = BrickKey::of_order(slot.order);
    const IndexedBrick brick{slot.mask, table.first_indices()[position]};
    const IndexedBrick match = indexed_brick(source, key);
    batch.for_each([&](const Column& column) { copy_brick(column, key, brick, match, {}); });
  }
};

/// Copies the part of an array that is in use, which only the back end knows.
struct SaveStep {
  const TableHeader* header;
  const BuildStatus* status;
  const std::byte* from;
  std::byte* to;
  std::size_t element_bytes;  ///< Zero for the table itself.

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    const std::size_t bytes =
        element_bytes == 0 ? table_bytes(*header) : header->indexed_voxels * element_bytes;
    return status->overflowed ? 0 : divide_up(bytes, sizeof(std::uint32_t));
  }

  VOXHOOD_HD void operator()(std::size_t word) const {
    store_raw(to, word, load_raw<std::uint32_t>(from, word));
  }
};

}  // namespace

void reset_layers(const Context& context, SizedTable table, std::span<const LayerCopy> layers) {
  for (const ColumnBatch& batch : batches_of(layers)) {
    for_each(context, table.limits.max_indices(), ResetStep{table.header, batch});
  }
}

void copy_matching_voxels(const Context& context, SizedTable table, const TableHeader* source,
                          std::span<const LayerCopy> layers) {
  for (const ColumnBatch& batch : batches_of(layers)) {
    for_each(context, table.limits.max_slots(), CopyMatchingStep{table.header, source, batch});
  }
}

void save_kept_layers(const Context& context, SizedTable table, const BuildStatus* status,
                      TableHeader* previous, std::span<const Layer> layers) {
  const auto save = [&](const void* from, void* to, std::size_t capacity_bytes, std::size_t element_bytes) {
    for_each(context, capacity_bytes / sizeof(std::uint32_t),
             SaveStep{table.header, status, static_cast<const std::byte*>(from), static_cast<std::byte*>(to),
                      element_bytes});
  };
  save(table.header, previous, table.limits.bytes(), 0);
  for (const Layer& layer : layers) {
    save(layer.elements.data(), layer.previous.data(), layer.previous.bytes(), layer.info.type.bytes());
  }
}

}  // namespace voxhood::detail
