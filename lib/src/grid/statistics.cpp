#include "voxhood/statistics.hpp"

#include <cstring>
#include <span>

#include "grid/grid_access.hpp"

namespace voxhood {
namespace {

/// Chains SplitMix64's finaliser over the words.
std::uint64_t digest_of(std::span<const std::byte> bytes) {
  std::uint64_t digest = bytes.size();
  for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof digest) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    digest = (digest ^ word) + 0x9e3779b97f4a7c15U;
    digest = (digest ^ digest >> 30) * 0xbf58476d1ce4e5b9U;
    digest = (digest ^ digest >> 27) * 0x94d049bb133111ebU;
    digest ^= digest >> 31;
  }
  return digest;
}

void measure_probes(const detail::BrickTable& table, Statistics& result) {
  std::uint64_t total = 0;
  for (std::uint32_t index = 0; index < table.slot_count(); ++index) {
    const detail::BrickSlot slot = table.slot(index);
    if (slot.is_empty()) continue;
    const std::size_t distance =
        index - detail::home_bucket(slot.order, table.buckets()) * detail::kBucketSlots;
    if (distance >= result.probe_histogram.size()) result.probe_histogram.resize(distance + 1);
    ++result.probe_histogram[distance];
    total += distance;
  }
  result.mean_probe_distance = static_cast<double>(total) / result.bricks;
}

}  // namespace

Statistics statistics(const Grid& grid, Stream stream) {
  const detail::TableHeader header = detail::GridAccess::read_header(grid, stream);
  const detail::Allocation& table = detail::GridAccess::table(grid);
  Statistics result;
  result.voxels = header.voxels;
  result.bricks = header.bricks;
  result.slots = header.size.slots;
  result.bytes = detail::table_bytes(header.start.buckets, header.size.slots);
  result.reserved_bytes = table.bytes();

  Buffer<std::byte> host_table(result.bytes, default_memory(Backend::cpu));
  table.read(host_table.data(), result.bytes, stream);
  result.digest = digest_of(host_table);
  if (header.bricks == 0) return result;

  const auto last = [&](int axis) { return static_cast<std::int32_t>(header.size.voxels_along[axis]) - 1; };
  const Int3 lowest = header.start.lowest_voxel;
  result.min_voxel = lowest;
  result.max_voxel = {lowest.x + last(0), lowest.y + last(1), lowest.z + last(2)};
  result.load_factor = static_cast<double>(result.bricks) / result.slots;
  measure_probes(detail::BrickTable(reinterpret_cast<const detail::TableHeader*>(host_table.data())), result);
  return result;
}

}  // namespace voxhood
