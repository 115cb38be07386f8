// A field's build goes through a second table, whose capacity is a fixed share of the field's. So one number
// in the field's status says how both have to grow.
#pragma once

#include <cstdint>

#include "voxhood/distance_field.hpp"

namespace voxhood::detail {

template <std::uint64_t kParts, std::uint64_t kWhole>
struct CapacityShare {
  VOXHOOD_HD static constexpr std::uint32_t part_of(std::uint32_t capacity) {
    return static_cast<std::uint32_t>(capacity * kParts / kWhole);
  }

  /// The least capacity of a field that gives this share.
  VOXHOOD_HD static constexpr std::uint64_t whole_for(std::uint32_t share) {
    return (share * kWhole + kParts - 1) / kParts;
  }
};

/// The solid that gives a mesh's signs has bricks only on the surface.
using SolidShare = CapacityShare<5, 8>;

/// A draft has every brick that might lie in the band.
using DraftShare = CapacityShare<5, 2>;

/// Completes the status that packing the table has left. On one thread.
struct FinishStatusStep {
  BuildStatus* status;
  const BuildStatus* solid = nullptr;
  const BuildStatus* draft = nullptr;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    BuildStatus result = solid != nullptr ? *solid : BuildStatus{};
    std::uint64_t needed = status->needed_capacity;
    result.overflowed = status->overflowed;
    result.too_large = status->too_large;
    if (draft != nullptr) {
      needed = larger(needed, DraftShare::whole_for(draft->needed_capacity));
      result.overflowed |= draft->overflowed;
      result.too_large |= draft->overflowed && draft->needed_capacity > kMaxFieldCapacity;
    }
    result.too_large |= result.overflowed && needed > kMaxFieldCapacity;
    result.needed_capacity = static_cast<std::uint32_t>(smaller<std::uint64_t>(needed, kMaxFieldCapacity));
    *status = result;
  }
};

}  // namespace voxhood::detail
