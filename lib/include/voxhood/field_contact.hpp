#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/attributes.hpp"
#include "voxhood/contact.hpp"

namespace voxhood {

/// A contact with a distance field. It converts to false if a query found none.
struct alignas(16) FieldContact {
  Float3 point{};  ///< In world space, on the field's surface.

  /// In world units, along the normal: positive for a gap, negative for a penetration.
  float separation = HUGE_VALF;

  Float3 normal{};  ///< In world space, of unit length, from the field to the shape.

  /// Lets a solver match the contact in the next frame. No two contacts of one query have the same. It stays
  /// the same while the shape rests on a plane or slides along it.
  std::uint32_t feature = 0;

  Float3 velocity{};                  ///< Of the surface; zero if the field keeps no velocities.
  std::uint32_t instance_id = kNoId;  ///< Of the surface; kNoId if the field keeps no instance ids.

  VOXHOOD_HD explicit operator bool() const { return separation < HUGE_VALF; }
};

/// The contacts of a batch of queries, in one array.
struct FieldContacts {
  std::vector<FieldContact> contacts;

  /// Where each query's contacts start, and then where the last one's end.
  std::vector<std::size_t> starts{0};

  /// The number of queries.
  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }

  [[nodiscard]] std::span<const FieldContact> operator[](std::size_t query) const {
    return std::span(contacts).subspan(starts[query], starts[query + 1] - starts[query]);
  }
};

}  // namespace voxhood
