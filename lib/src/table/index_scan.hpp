// Writes a finished table's index: a prefix sum of its slots' voxels. For portable sources.
#pragma once

#include <cstdint>
#include <span>

#include "table/table_room.hpp"
#include "voxhood/detail/runtime.hpp"

#ifdef __CUDACC__
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_scan.cuh>
#endif

namespace voxhood::detail {

// Only the back end knows the number of slots, so these take any position within the room.

struct VoxelsInSlot {
  const TableHeader* header;

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t position) const {
    const BrickTable table(header);
    return position < table.slot_count() ? count_bits(table.slot(position).voxel_mask()) : 0;
  }
};

struct PutFirstIndex {
  TableHeader* header;

  VOXHOOD_HD void operator()(std::ptrdiff_t position, std::uint32_t first) const {
    if (position >= header->size.slots) return;
    const std::size_t offset = table_bytes(header->start.buckets, header->size.slots, /*has_index=*/false);
    reinterpret_cast<std::uint32_t*>(header)[offset / sizeof first + static_cast<std::size_t>(position)] =
        first;
  }
};

inline namespace VOXHOOD_COMPILED {

/// Returns how many bytes `scan_room` needs. If that is empty, it does nothing else.
inline std::size_t write_index([[maybe_unused]] Device& device, TableHeader* header,
                               [[maybe_unused]] const TableRoom& room, std::span<std::byte> scan_room,
                               [[maybe_unused]] Stream stream) {
#ifdef __CUDACC__
  if (device.backend() == Backend::cuda) {
    std::size_t bytes = scan_room.size();
    gpu::check(cub::DeviceScan::ExclusiveSum(
                   scan_room.data(), bytes,
                   thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0),
                                                   VoxelsInSlot{header}),
                   thrust::make_tabulate_output_iterator(PutFirstIndex{header}), room.most_slots(), stream),
               "index the voxels");
    return bytes;
  }
#endif
  if (scan_room.empty()) return 1;
  std::uint32_t first = 0;
  for (std::uint32_t position = 0; position < header->size.slots; ++position) {
    PutFirstIndex{header}(position, first);
    first += VoxelsInSlot{header}(position);
  }
  return 1;
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
