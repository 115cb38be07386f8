// Bijections that spread every input bit over all output bits.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// MurmurHash3's 32-bit finaliser.
VOXHOOD_HD constexpr std::uint32_t mix(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x85ebca6bU;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
  return bits ^ bits >> 16;
}

VOXHOOD_HD constexpr std::uint32_t unmix(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x7ed1b41dU;
  bits = (bits ^ bits >> 13 ^ bits >> 26) * 0xa5cb9243U;
  return bits ^ bits >> 16;
}

/// SplitMix64's step.
VOXHOOD_HD constexpr std::uint64_t mix64(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

}  // namespace voxhood::detail
