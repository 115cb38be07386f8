// Neighbours across the faces of cells and bricks. Face 2 * axis looks down that axis, and the next looks up.
#pragma once

#include <cstdint>

#include "voxhood/detail/table/brick.hpp"

namespace voxhood::detail {

inline constexpr int kFaces = 6;

VOXHOOD_HD constexpr int axis_of(int face) { return face / 2; }
VOXHOOD_HD constexpr bool looks_up(int face) { return face % 2 != 0; }
VOXHOOD_HD constexpr int opposite_of(int face) { return face ^ 1; }

/// kStride for an axis that is known only at run time.
VOXHOOD_HD constexpr int stride_of(int axis) { return 1 << 2 * axis; }

/// The cells of a brick that lie on one of its faces.
VOXHOOD_HD constexpr std::uint64_t cells_on(int face) {
  const std::uint64_t on_y_or_z = axis_of(face) == 1 ? cells_between<1>(0, 0) : cells_between<2>(0, 0);
  const std::uint64_t lowest = axis_of(face) == 0 ? cells_between<0>(0, 0) : on_y_or_z;
  return looks_up(face) ? lowest << 3 * stride_of(axis_of(face)) : lowest;
}

/// The cells on a face whose neighbours, in the brick beyond that face, are among `beyond`.
VOXHOOD_HD constexpr std::uint64_t cells_facing(std::uint64_t beyond, int face) {
  const std::uint64_t touching = beyond & cells_on(opposite_of(face));
  const int across = 3 * stride_of(axis_of(face));
  return looks_up(face) ? touching << across : touching >> across;
}

/// The cells whose neighbour across a face is among `own` or, in the next brick, among `beyond`.
VOXHOOD_HD constexpr std::uint64_t cells_next_to(std::uint64_t own, std::uint64_t beyond, int face) {
  const std::uint64_t inner = own & ~cells_on(opposite_of(face));
  const int stride = stride_of(axis_of(face));
  return (looks_up(face) ? inner >> stride : inner << stride) | cells_facing(beyond, face);
}

/// The brick beyond a face. It may be out of range.
VOXHOOD_HD constexpr BrickKey brick_beyond(BrickKey key, int face) {
  const std::uint32_t outwards = looks_up(face) ? 1U : ~0U;
  const auto step = [&](int axis) { return axis_of(face) == axis ? outwards : 0U; };
  return {key.x + step(0), key.y + step(1), key.z + step(2), key.level};
}

}  // namespace voxhood::detail
