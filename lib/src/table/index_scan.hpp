// Writes a finished table's index: a prefix sum of its slots' voxels. For portable sources.
#pragma once

#include <cstdint>
#include <span>

#include "table/table_room.hpp"
#include "voxhood/detail/runtime.hpp"

#ifdef __CUDACC__
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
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

/// Where a slot's first index goes, in words from the header.
struct FirstIndexWord {
  const TableHeader* header;

  VOXHOOD_HD std::ptrdiff_t operator()(std::uint32_t position) const {
    return BrickTable(header).first_indices() + position - reinterpret_cast<const std::uint32_t*>(header);
  }
};

inline namespace VOXHOOD_COMPILED {

/// Returns how many bytes `scan_room` needs. If that is empty, it does nothing else.
inline std::size_t write_index([[maybe_unused]] Device& device, TableHeader* header,
                               [[maybe_unused]] const TableRoom& room, std::span<std::byte> scan_room,
                               [[maybe_unused]] Stream stream) {
  auto* const words = reinterpret_cast<std::uint32_t*>(header);
#ifdef __CUDACC__
  if (device.backend() == Backend::cuda) {
    const thrust::counting_iterator<std::uint32_t> positions(0);
    const auto counts = thrust::make_transform_iterator(positions, VoxelsInSlot{header});
    const auto firsts = thrust::make_permutation_iterator(
        words, thrust::make_transform_iterator(positions, FirstIndexWord{header}));
    std::size_t bytes = scan_room.size();
    gpu::check(
        cub::DeviceScan::ExclusiveSum(scan_room.data(), bytes, counts, firsts, room.most_slots(), stream),
        "index the voxels");
    return bytes;
  }
#endif
  if (scan_room.empty()) return 1;
  std::uint32_t first = 0;
  for (std::uint32_t position = 0; position < header->size.slots; ++position) {
    words[FirstIndexWord{header}(position)] = first;
    first += VoxelsInSlot{header}(position);
  }
  return 1;
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
