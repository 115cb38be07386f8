// Where a triangle is listed. A long, thin triangle would fill little of its box, so it is cut into pieces
// along its length, and each piece is listed by a box of its own.
#pragma once

#include <cstdint>

#include "voxhood/detail/triangles/frame.hpp"

namespace voxhood::detail::triangles {

inline constexpr std::uint32_t kMaxPieces = 32;

struct alignas(16) Footprint {
  UnitBox box;  ///< Around the whole step, with half the margin.
  std::uint16_t frame;
  std::uint16_t level;
  std::uint32_t pieces;  ///< None for a faulty triangle.
};

/// The pieces' boxes move by equal steps. They are integers, so that all code finds the same ones.
struct alignas(16) PieceLine {
  UnitBox first;
  Ints low_step;
  Ints high_step;
};

struct Pieces {
  Footprint whole;
  PieceLine line;

  VOXHOOD_HD static Pieces uncut(const Footprint& whole) { return {whole, {whole.box, Ints{}, Ints{}}}; }

  [[nodiscard]] VOXHOOD_HD UnitBox box(std::uint32_t piece) const {
    const auto steps = static_cast<std::int32_t>(piece);
    return UnitBox{line.first.low + line.low_step * steps, line.first.high + line.high_step * steps}.within(
        whole.box);
  }
};

}  // namespace voxhood::detail::triangles
