// The rays and shapes of shapes.hpp, and the Hit of hit.hpp, in single precision. Queries on them use no
// doubles, which most GPUs run at 1/64 of their float rate. docs/precision.md says how exact they are.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/attributes.hpp"
#include "voxhood/vector.hpp"

namespace voxhood {

struct FloatRay {
  Float3 origin{};
  Float3 direction{};              ///< Of any length. Zero tests the origin alone.
  float max_distance = HUGE_VALF;  ///< In world units, whatever the direction's length.
};

struct FloatSphere {
  Float3 center{};
  float radius = 0;
};

struct FloatCapsule {
  Float3 start{};
  Float3 end{};
  float radius = 0;
};

struct FloatBox {
  Float3 min{};
  Float3 max{};
};

/// A unit quaternion. Other lengths are normalised.
struct FloatRotation {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;
};

struct FloatOrientedBox {
  Float3 center{};
  Float3 half_size{};        ///< Along its own axes.
  FloatRotation rotation{};  ///< From its own axes to the world's.
};

/// What a FloatRay, or a search around a FloatSphere, found. Without a hit, all fields have their defaults.
struct alignas(16) FloatHit {
  /// In world units, and never negative. It is infinite for a miss, so that it can stand alone.
  float distance = HUGE_VALF;

  Float3 point{};  ///< In world space, on the voxel.

  /// In world space, of unit length, from the voxel towards the query. Zero if the query started inside.
  Float3 normal{};

  std::uint32_t index = kNoIndex;  ///< As Hit::index.
  Int3 voxel{};
  std::uint32_t reserved = 0;

  VOXHOOD_HD explicit operator bool() const { return distance < HUGE_VALF; }
};

}  // namespace voxhood
