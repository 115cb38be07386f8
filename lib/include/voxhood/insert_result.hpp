#pragma once

#include <cstdint>

namespace voxhood {

/// What became of a key and its value. After `full` or `crowded` the map is as it was.
enum class InsertResult : std::uint8_t {
  inserted,
  merged,   ///< The key was there, and the reduction has settled its value.
  full,     ///< The key is new, and the map is at its capacity.
  crowded,  ///< Thousands of keys have nearly the same hash: the hash function is poor.
};

}  // namespace voxhood
