#pragma once

#include <cstdint>

#include "voxhood/buffer.hpp"
#include "voxhood/detail/field/contact/hull_view.hpp"
#include "voxhood/shapes.hpp"
#include "voxhood/spans.hpp"

namespace voxhood {

inline constexpr std::uint32_t kMaxHullCorners = 256;

/// A ConvexHull as a shape for distance fields. It is valid while its hull lives.
struct PlacedHull {
  detail::HullView hull{};
  Double3 position{};   ///< Where the origin of the hull's points lies.
  Rotation rotation{};  ///< From the axes of the hull's points to the world's.
};

/// Owns the convex hull of some points, in a back end's memory. Move-only.
class ConvexHull {
 public:
  /// The points are in host memory. `memory` must belong to the back end of the fields that the hull will
  /// meet; field.memory() will do. Throws if a point is not finite, if all lie in one plane, or if the hull
  /// has more than kMaxHullCorners corners. Waits for the stream.
  ConvexHull(PointSpan points, MemoryResource& memory, Stream stream = nullptr);

  [[nodiscard]] PlacedHull placed(Double3 position = {}, Rotation rotation = {}) const&;
  void placed(Double3 position = {}, Rotation rotation = {}) const&& = delete;

 private:
  Buffer<detail::Floats> corners_;
  Buffer<detail::HullFace> faces_;
  detail::HullView view_;
};

}  // namespace voxhood
