#pragma once

#include <concepts>
#include <cstdint>

#include "voxhood/detail/table/mixing.hpp"
#include "voxhood/vector.hpp"

namespace voxhood {

/// A Map's default hash: a finaliser in which every bit of the key affects every bit of the hash.
///
/// A custom hash returns std::uint32_t, and its high bits matter most. If it is a bijection of 32-bit keys,
/// give it `inverse` and `Inverts` too: the map then stores hashes in place of keys, and builds faster.
struct Mixer {
  /// Names the hash that `inverse` undoes, so that a derived hash does not count as invertible by
  /// inheritance.
  using Inverts = Mixer;

  template <std::integral Key>
  VOXHOOD_HD constexpr std::uint32_t operator()(Key key) const {
    if constexpr (sizeof(Key) <= 4) {
      return detail::mix(static_cast<std::uint32_t>(key));
    } else {
      return static_cast<std::uint32_t>(detail::mix64(static_cast<std::uint64_t>(key)) >> 32);
    }
  }

  VOXHOOD_HD constexpr std::uint32_t operator()(Int3 key) const {
    const std::uint64_t xy =
        std::uint64_t{static_cast<std::uint32_t>(key.y)} << 32 | static_cast<std::uint32_t>(key.x);
    return detail::mix((*this)(xy) ^ static_cast<std::uint32_t>(key.z));
  }

  VOXHOOD_HD static constexpr std::uint32_t inverse(std::uint32_t hash) { return detail::unmix(hash); }
};

}  // namespace voxhood
