// Alcantara, Sharf, Abbasinejad, Sengupta, Mitzenmacher, Owens and Amenta, "Real-Time Parallel Hashing on the
// GPU" (2009).
#pragma once

#include <cstdint>

#include "voxhood/detail/baselines/key_value.hpp"
#include "voxhood/detail/table/mixing.hpp"
#include "voxhood/lookup.hpp"

namespace voxhood::detail {

/// Keys are split into buckets, each a cuckoo table of three sub-tables with a seed of its own.
struct CuckooHashFunction {
  static constexpr std::uint32_t kMaxKeys = 512;
  static constexpr std::uint32_t kMeanKeys = 409;
  static constexpr std::uint32_t kSubTables = 3;
  static constexpr std::uint32_t kSubTableSlots = 192;
  static constexpr std::uint32_t kBucketSlots = kSubTables * kSubTableSlots;

  std::uint32_t buckets = 0;
  std::uint32_t split_seed = 0;

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t bucket_of(std::uint32_t key) const {
    return scale_hash(mix(key ^ split_seed), buckets);
  }

  /// Within the bucket.
  VOXHOOD_HD static constexpr std::uint32_t slot_of(std::uint32_t key, std::uint32_t seed,
                                                    std::uint32_t sub_table) {
    const std::uint32_t salt = (seed * kSubTables + sub_table + 1) * 0x9e3779b1U;
    return sub_table * kSubTableSlots + scale_hash(mix(key + salt), kSubTableSlots);
  }
};

/// A lookup reads the bucket's seed, then probes at most three slots. An unused slot repeats an entry that
/// lies elsewhere.
template <class Value>
struct CuckooHashView {
  CuckooHashFunction function;
  const std::uint32_t* seeds = nullptr;
  const KeyValue<Value>* slots = nullptr;

  [[nodiscard]] VOXHOOD_HD Lookup<Value> find(std::uint32_t key) const {
    if (function.buckets == 0) return {};
    const std::uint32_t bucket = function.bucket_of(key);
    const std::uint32_t seed = load_constant(seeds + bucket);
    const KeyValue<Value>* const own = slots + std::size_t{bucket} * CuckooHashFunction::kBucketSlots;
    for (std::uint32_t sub_table = 0; sub_table < CuckooHashFunction::kSubTables; ++sub_table) {
      const auto slot = load_constant(own + CuckooHashFunction::slot_of(key, seed, sub_table));
      if (slot.key == key) return {true, slot.value, sub_table + 2};
    }
    return {false, {}, CuckooHashFunction::kSubTables + 1};
  }
};

}  // namespace voxhood::detail
