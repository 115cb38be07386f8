#pragma once

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace voxhood::view {

struct Bounds {
  glm::vec3 low;
  glm::vec3 high;

  friend bool operator==(const Bounds&, const Bounds&) = default;
};

/// Orbits a target, with y up. Drags are in screen heights, with y down.
class Camera {
 public:
  [[nodiscard]] glm::vec3 eye() const { return target_ - forward() * distance_; }

  /// From (x, y, 1) on the screen, with x and y from -1 to 1, to a direction.
  [[nodiscard]] glm::mat3 lens(float aspect) const {
    return {right() * (kSlope * aspect), up() * kSlope, forward()};
  }

  /// How far a point at this distance moves to follow a drag.
  [[nodiscard]] glm::vec3 offset_for(glm::vec2 drag, float distance) const {
    return (right() * drag.x - up() * drag.y) * (2 * kSlope * distance);
  }

  void orbit(glm::vec2 drag) {
    yaw_ -= 4 * drag.x;
    pitch_ = std::clamp(pitch_ + 4 * drag.y, -1.55F, 1.55F);
  }

  void pan(glm::vec2 drag) { target_ -= offset_for(drag, distance_); }
  void zoom(float steps) { distance_ = std::clamp(distance_ * std::pow(0.87F, steps), 0.005F, 100.0F); }

  /// `aspect` is that of the area that the panels leave free.
  void frame(const Bounds& bounds, float aspect) {
    target_ = (bounds.low + bounds.high) / 2.0F;
    const glm::vec3 half = (bounds.high - bounds.low) / 2.0F;
    const float width = glm::mix(std::max(half.x, half.z), std::hypot(half.x, half.z), 0.2F);
    distance_ =
        1.2F * std::max({width / std::max(aspect, 0.3F), half.y, 0.6F * width}) / kSlope + 0.3F * width;
  }

  friend bool operator==(const Camera&, const Camera&) = default;

 private:
  /// The tangent of half the field of view.
  static constexpr float kSlope = 0.3F;

  [[nodiscard]] glm::vec3 forward() const {
    return -glm::vec3(std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), std::cos(yaw_) * std::cos(pitch_));
  }
  [[nodiscard]] glm::vec3 right() const { return {std::cos(yaw_), 0, -std::sin(yaw_)}; }
  [[nodiscard]] glm::vec3 up() const { return glm::cross(right(), forward()); }

  glm::vec3 target_{0};
  float distance_ = 3;
  float yaw_ = 0.3F;
  float pitch_ = 0.33F;
};

}  // namespace voxhood::view
