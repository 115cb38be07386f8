// The index's copy of its triangles. A coordinate is kept as three floats whose sum is the double, so that
// loops read only floats, and rare exact tests still get the whole value.
#pragma once

#include <cstdint>

#include "voxhood/detail/triangles/vectors.hpp"

namespace voxhood::detail::triangles {

template <class T>
struct alignas(16) CornersOf {
  Triple<T> at[3];
};

using Corners = CornersOf<float>;

/// A position to 48 bits. The difference of two is as precise as a float, however far out they lie.
struct SplitPoint {
  Floats leading;
  Floats middle;

  VOXHOOD_HD static SplitPoint of(const Doubles& point) {
    const auto rounded = [](const Doubles& value) {
      return Floats::from([&](int axis) { return rounded_to_float(value[axis]); });
    };
    const Floats leading = rounded(point);
    return {leading, rounded(point - Doubles::of(leading))};
  }

  VOXHOOD_HD friend Floats operator-(const SplitPoint& a, const SplitPoint& b) {
    return (a.leading - b.leading) + (a.middle - b.middle);
  }

  [[nodiscard]] VOXHOOD_HD Float3 moved_by(const Floats& offset) const {
    return (leading + (middle + offset)).narrowed();
  }

  /// A bound on what the lost bits add to a difference with a point nearby.
  [[nodiscard]] VOXHOOD_HD Floats noise() const {
    return leading.absolute() * 0x1p-44F + Floats::all(0x1p-120F);
  }
};

/// All triangles' corners at one moment. `middle` and `last` are null if the input was floats.
struct Pose {
  Corners* leading;
  Corners* middle;
  Corners* last;

  [[nodiscard]] VOXHOOD_HD SplitPoint corner(std::uint32_t triangle, std::uint32_t corner) const {
    return {leading[triangle].at[corner], middle == nullptr ? Floats{} : middle[triangle].at[corner]};
  }

  [[nodiscard]] VOXHOOD_HD Corners seen_from(const SplitPoint& origin, std::uint32_t triangle) const {
    const Corners high = load_constant(leading + triangle);
    const Corners low = middle == nullptr ? Corners{} : load_constant(middle + triangle);
    return {{SplitPoint{high.at[0], low.at[0]} - origin, SplitPoint{high.at[1], low.at[1]} - origin,
             SplitPoint{high.at[2], low.at[2]} - origin}};
  }

  [[nodiscard]] VOXHOOD_HD Doubles exact_corner(std::uint32_t triangle, std::uint32_t corner) const {
    const Doubles high = Doubles::of(leading[triangle].at[corner]);
    if (middle == nullptr) return high;
    return high + (Doubles::of(middle[triangle].at[corner]) + Doubles::of(last[triangle].at[corner]));
  }

  [[nodiscard]] VOXHOOD_HD CornersOf<double> exactly_from(const Doubles& origin,
                                                          std::uint32_t triangle) const {
    return {{exact_corner(triangle, 0) - origin, exact_corner(triangle, 1) - origin,
             exact_corner(triangle, 2) - origin}};
  }
};

struct alignas(16) Topology {
  std::uint32_t vertices[3];
  std::uint32_t instance;  ///< Its position in the scene; kNoId for a lone mesh.

  [[nodiscard]] VOXHOOD_HD bool shares_vertex_with(const Topology& other) const {
    bool shares = false;
    VOXHOOD_UNROLL
    for (const std::uint32_t own : vertices) {
      VOXHOOD_UNROLL
      for (const std::uint32_t vertex : other.vertices) shares |= own == vertex;
    }
    return shares && instance == other.instance;
  }

  /// A bit for each corner whose vertex the other triangle has too.
  [[nodiscard]] VOXHOOD_HD std::uint32_t corners_shared_with(const Topology& other) const {
    std::uint32_t shared = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t own = vertices[corner];
      if (own == other.vertices[0] || own == other.vertices[1] || own == other.vertices[2]) {
        shared |= 1U << corner;
      }
    }
    return instance == other.instance ? shared : 0;
  }
};

}  // namespace voxhood::detail::triangles
