#pragma once

#include <cstdint>

namespace voxhood {

/// The outcome of inserting one key. After `full` or `crowded` the map is unchanged.
enum class InsertResult : std::uint8_t {
  inserted,
  merged,   ///< The key was present, and the reduction has combined the two values.
  full,     ///< The key is new, and the map is at its capacity.
  crowded,  ///< Thousands of keys have nearly the same hash: the hash function is poor.
};

}  // namespace voxhood
