// The exact sign of a tetrahedron's volume. Doubles settle nearly all cases, with the error bound of Shewchuk
// (1997). The rest are summed without rounding, in a fixed-point number that spans every possible product.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/triangles/vectors.hpp"

namespace voxhood::detail::triangles {

/// Sums products of three stored coordinates. Those are multiples of 2^-149, and less than 2^100.
class ExactSum {
 public:
  VOXHOOD_HD void add_product(double a, double b, double c) {
    const double high = a * b;
    add_product(high, c);
    add_product(std::fma(a, b, -high), c);
  }

  [[nodiscard]] VOXHOOD_HD int sign() const {
    std::int64_t carry = 0;
    bool has_bits = false;
    VOXHOOD_NO_UNROLL
    for (const std::int64_t digit : digits_) {
      carry += digit;
      has_bits = has_bits || static_cast<std::uint32_t>(carry) != 0;
      carry >>= 32;
    }
    if (carry < 0) return -1;
    return has_bits || carry > 0 ? 1 : 0;
  }

 private:
  static constexpr int kLowestExponent = -3 * 149 - 52;
  static constexpr int kDigits = (300 - 52 - kLowestExponent) / 32 + 3;

  VOXHOOD_HD void add_product(double a, double b) {
    const double high = a * b;
    add(high);
    add(std::fma(a, b, -high));
  }

  VOXHOOD_HD void add(double term) {
    if (term == 0) return;
    const auto bits = with_same_bits<std::uint64_t>(std::fabs(term));
    const std::uint64_t mantissa = bits % (1ULL << 52) + (1ULL << 52);
    const int position = static_cast<int>(bits >> 52) - 1075 - kLowestExponent;
    const std::uint64_t upper = mantissa >> (32 - position % 32);
    const std::int64_t factor = term < 0 ? -1 : 1;
    std::int64_t* const digit = digits_ + position / 32;
    digit[0] += factor * static_cast<std::uint32_t>(mantissa << position % 32);
    digit[1] += factor * static_cast<std::uint32_t>(upper);
    digit[2] += factor * static_cast<std::uint32_t>(upper >> 32);
  }

  std::int64_t digits_[kDigits] = {};  ///< In base 2^32, with their carries still in them.
};

VOXHOOD_HD VOXHOOD_NO_INLINE inline int exact_orientation(const Doubles (&points)[4]) {
  ExactSum sum;
  VOXHOOD_NO_UNROLL
  for (int omitted = 0; omitted < 4; ++omitted) {
    // Taking the others in cyclic order, the minors' signs alternate.
    const Doubles a = points[(omitted + 1) % 4] * (omitted % 2 == 0 ? 1 : -1);
    const Doubles& b = points[(omitted + 2) % 4];
    const Doubles& c = points[(omitted + 3) % 4];
    VOXHOOD_NO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      sum.add_product(a[axis], b[(axis + 1) % 3], c[(axis + 2) % 3]);
      sum.add_product(-a[axis], b[(axis + 2) % 3], c[(axis + 1) % 3]);
    }
  }
  return sum.sign();
}

/// The sign of dot(b - a, cross(c - a, d - a)).
VOXHOOD_HD VOXHOOD_NO_INLINE inline int orientation(Doubles a, Doubles b, Doubles c, Doubles d) {
  const Doubles u = b - a;
  const Doubles v = c - a;
  const Doubles w = d - a;
  const Doubles ahead{v.y * w.z, v.z * w.x, v.x * w.y};
  const Doubles behind{v.z * w.y, v.x * w.z, v.y * w.x};
  const double volume = dot(u, ahead - behind);
  const double error = dot(u.absolute(), ahead.absolute() + behind.absolute()) * 0x1p-50;
  if (std::fabs(volume) > error) return volume > 0 ? 1 : -1;
  return error == 0 ? 0 : exact_orientation({a, b, c, d});
}

/// The same for a triangle's area, seen along an axis.
VOXHOOD_HD inline int orientation_along(int axis, const Doubles& a, const Doubles& b, const Doubles& c) {
  const auto flat = [&](const Doubles& point) {
    return Doubles{point[(axis + 1) % 3], point[(axis + 2) % 3], 0};
  };
  return orientation(flat(a), flat(b), flat(c), flat(a) + Doubles{0, 0, 1});
}

}  // namespace voxhood::detail::triangles
