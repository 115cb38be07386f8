// The rays and shapes of shapes.hpp, and the Hit of hit.hpp, in single precision. Queries on them use no
// doubles, which most GPUs run at 1/64 of their float rate. docs/precision.md says how exact they are.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/attributes.hpp"
#include "voxhood/vector.hpp"

namespace voxhood {

/// A Float3 that converts from any vector of floats with members x, y and z, such as glm::vec3 and float3.
struct FloatVector : Float3 {
  constexpr FloatVector() = default;
  VOXHOOD_HD constexpr FloatVector(float along_x, float along_y, float along_z)
      : Float3{along_x, along_y, along_z} {}

  template <detail::XyzOf<float> Vector>
  VOXHOOD_HD constexpr FloatVector(const Vector& vector) : Float3{vector.x, vector.y, vector.z} {}
};

struct FloatRay {
  FloatVector origin{};
  FloatVector direction{};         ///< Of any length. Zero tests the origin alone.
  float max_distance = HUGE_VALF;  ///< In world units, whatever the direction's length.
};

struct FloatSphere {
  FloatVector center{};
  float radius = 0;
};

struct FloatCapsule {
  FloatVector start{};
  FloatVector end{};
  float radius = 0;
};

struct FloatBox {
  FloatVector min{};
  FloatVector max{};
};

/// A unit quaternion. Other lengths are normalised; with zero, a shape meets nothing.
struct FloatRotation {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;
};

struct FloatOrientedBox {
  FloatVector center{};
  FloatVector half_size{};   ///< Along its own axes.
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
