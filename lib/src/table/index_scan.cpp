#include "table/index_scan.hpp"

#include "exec/scan.hpp"

namespace voxhood::detail {
namespace {

/// Only the back end knows the number of slots, so this takes any position within the capacity.
struct IndexScanStep {
  TableHeader* header;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->size.slots; }

  [[nodiscard]] VOXHOOD_HD std::uint32_t value(std::uint32_t position) const {
    const BrickTable table(header);
    return position < table.slot_count() ? count_bits(table.slot(position).voxel_mask()) : 0;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t& sum(std::uint32_t position) const {
    return const_cast<std::uint32_t*>(BrickTable(header).first_indices())[position];
  }
};

}  // namespace

std::size_t index_scan_bytes(const Context& context, const TableLimits& limits) {
  return scan_bytes<IndexScanStep>(context, limits.max_slots());
}

void write_index(const Context& context, TableHeader* header, const TableLimits& limits,
                 std::span<std::byte> scratch) {
  scan(context, limits.max_slots(), IndexScanStep{header}, scratch);
}

}  // namespace voxhood::detail
