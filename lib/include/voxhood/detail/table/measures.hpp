// Measuring a host copy of a Robin Hood table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "voxhood/detail/table/robin_hood.hpp"

namespace voxhood::detail {

inline std::uint64_t digest_of(std::span<const std::byte> bytes) {
  std::uint64_t digest = bytes.size();
  for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof digest) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[offset], smaller(sizeof word, bytes.size() - offset));
    digest = mix64(digest ^ word);
  }
  return digest;
}

/// Element d counts the entries that lie d slots after the start of their home bucket.
template <class Slot, class HashOf>
std::vector<std::uint32_t> probe_histogram(std::span<const Slot> slots, TableShape shape, HashOf hash_of) {
  std::vector<std::uint32_t> histogram;
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (slots[index].is_empty()) continue;
    const std::size_t distance = index - shape.home_of(hash_of(slots[index]));
    if (distance >= histogram.size()) histogram.resize(distance + 1);
    ++histogram[distance];
  }
  return histogram;
}

/// Zero for an empty histogram.
inline double mean_of(std::span<const std::uint32_t> histogram) {
  std::uint64_t total = 0;
  std::uint64_t count = 0;
  for (std::size_t value = 0; value < histogram.size(); ++value) {
    total += value * histogram[value];
    count += histogram[value];
  }
  return count == 0 ? 0 : static_cast<double>(total) / static_cast<double>(count);
}

}  // namespace voxhood::detail
