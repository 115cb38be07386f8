// A Map's settings, status and statistics.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "voxhood/memory.hpp"

namespace voxhood {

struct MapSettings {
  /// How many keys the map can hold. It can be filled to exactly this many.
  std::size_t capacity = 1024;

  /// Keys per slot when the map is at its capacity, from 0.05 to 1.
  double load_factor = 0.9;

  /// Code that nvcc did not compile can use only the CPU.
  Backend backend = Backend::automatic;

  /// Null for the back end's default. With Backend::automatic, a resource decides the back end.
  MemoryResource* memory = nullptr;
};

struct MapStatus {
  std::size_t size = 0;

  /// How many pairs the batches have rejected since the last build, clear, rehash or growth.
  std::size_t rejected = 0;

  /// Whether some were rejected because the hash is poor, which more capacity may not cure.
  bool crowded = false;
};

struct MapStatistics {
  std::size_t slots = 0;
  double load_factor = 0;  ///< Keys per slot.

  /// Element d counts the entries that lie d slots after the start of their home bucket.
  std::vector<std::uint32_t> probe_histogram;
  double mean_probe_distance = 0;

  /// A hash of the table's bytes. It depends only on the entries, the capacity, the load factor and the hash
  /// function.
  std::uint64_t digest = 0;
};

}  // namespace voxhood
