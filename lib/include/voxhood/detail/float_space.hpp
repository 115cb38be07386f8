// Brings float points to their voxels without doubles, which most GPUs run at 1/64 of their float rate. The
// scale and the origin are each split into two floats, and an FMA cancels the large parts exactly.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "voxhood/detail/triple.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood::detail {

/// A point in voxel space: an offset from a voxel's lowest corner.
struct AnchoredPoint {
  Ints voxel;
  Floats offset;

  /// From this point's voxel to the lowest corner of another.
  [[nodiscard]] VOXHOOD_HD Floats corner_of(const Ints& other) const { return Floats::of(other - voxel); }
};

/// A GridSpace, prepared for float points.
class FloatSpace {
 public:
  /// How far place() may be off, in voxels.
  static constexpr float kTolerance = 0x1p-21F;

  /// How far from the origin place() reaches, in voxels along an axis.
  static constexpr float kRange = 2.0F * kCoordinateLimit;

  FloatSpace() = default;

  FloatSpace(const GridSpace& space) : exact_(space) {
    // Past these limits, neighbouring floats lie a voxel apart, or a part of the scale would underflow.
    const double scale = 1 / space.voxel_size;
    const Doubles zero = Doubles::of(space.origin) * -scale;
    const bool suits_floats = scale >= 0x1p-60 && scale <= 0x1p60 && zero.absolute().largest() <= 0x1p23;
    if (!suits_floats) return;
    scale_ = rounded_to_float(scale);
    scale_rest_ = static_cast<float>(scale - scale_);
    voxel_size_ = static_cast<float>(space.voxel_size);
    const Doubles whole{std::round(zero.x), std::round(zero.y), std::round(zero.z)};
    zero_ = Floats::of(whole);
    zero_rest_ = Floats::of(zero - whole);
  }

  [[nodiscard]] VOXHOOD_HD const GridSpace& exact() const { return exact_; }

  /// The offset runs from 0 to 1. False if the point is out of range, or the space does not suit floats.
  VOXHOOD_HD bool place(const Floats& point, AnchoredPoint& placed) const {
    const Floats rough =
        Floats::from([&, this](int axis) { return std::floor(std::fma(point[axis], scale_, zero_[axis])); });
    if (!suits_floats() || !rough.is_within(kRange)) return false;
    const Floats rest = Floats::from([&, this](int axis) {
      const float leading = std::fma(point[axis], scale_, zero_[axis] - rough[axis]);
      return std::fma(point[axis], scale_rest_, leading) + zero_rest_[axis];
    });
    const Floats carry = rest.floor();
    placed = {Ints::of(rough + carry), rest - carry};
    return true;
  }

  /// Takes any point, in doubles if it must. Out of range, the offset reaches from the range's border.
  [[nodiscard]] VOXHOOD_HD AnchoredPoint anchored(const Float3& point) const {
    if (AnchoredPoint placed{}; place(Floats::of(point), placed)) return placed;
    const Doubles from_origin = Doubles::of(point) - Doubles::of(exact_.origin);
    const Doubles voxels =
        Doubles::from([&, this](int axis) { return from_origin[axis] / exact_.voxel_size; });
    const Doubles whole = Doubles::from([&](int axis) {
      return std::floor(std::fmin(std::fmax(voxels[axis], double{-kRange}), double{kRange}));
    });
    return {Ints::of(whole), Floats::of(voxels - whole)};
  }

  /// What GridSpace::voxel_at gives. It takes doubles only beside a voxel's boundary.
  [[nodiscard]] VOXHOOD_HD Int3 voxel_in_floats(const Floats& point) const {
    AnchoredPoint placed{};
    if (!place(point, placed) || !(placed.offset - Floats::all(0.5F)).is_within(0.5F - 2 * kTolerance)) {
      return exact_.voxel_at(point);
    }
    return Ints::from([&](int axis) {
      const std::int32_t cell = placed.voxel[axis];
      return cell >= -kCoordinateLimit && cell < kCoordinateLimit ? cell : kCoordinateLimit;
    });
  }

  [[nodiscard]] VOXHOOD_HD Int3 voxel_at(Double3 point) const { return exact_.voxel_at(point); }

  template <XyzOf<float> Point>
  [[nodiscard]] VOXHOOD_HD Int3 voxel_at(const Point& point) const {
#ifdef __CUDA_ARCH__
    return voxel_in_floats(Floats::of(point));
#else
    return exact_.voxel_at(point);  // A CPU is faster in doubles.
#endif
  }

  [[nodiscard]] VOXHOOD_HD float length_in_voxels(float length) const {
    return suits_floats() ? length * scale_ : static_cast<float>(length / exact_.voxel_size);
  }

  [[nodiscard]] VOXHOOD_HD float length_in_world(float voxels) const {
    return suits_floats() ? voxels * voxel_size_ : static_cast<float>(voxels * exact_.voxel_size);
  }

  [[nodiscard]] VOXHOOD_HD Floats in_world(const AnchoredPoint& point) const {
    if (suits_floats()) return (Floats::of(point.voxel) - zero_ + (point.offset - zero_rest_)) * voxel_size_;
    return Floats::of(Doubles::of(exact_.origin) +
                      (Doubles::of(point.voxel) + Doubles::of(point.offset)) * exact_.voxel_size);
  }

 private:
  [[nodiscard]] VOXHOOD_HD bool suits_floats() const { return scale_ > 0; }

  GridSpace exact_;
  float scale_ = 0;  ///< Voxels for each world unit; zero if the space does not suit floats.
  float scale_rest_ = 0;
  float voxel_size_ = 0;
  Floats zero_{};  ///< Where the world's zero lies, in whole voxels.
  Floats zero_rest_{};
};

}  // namespace voxhood::detail
