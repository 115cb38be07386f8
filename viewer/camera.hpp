#pragma once

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <optional>

namespace voxhood::view {

struct Bounds {
  glm::vec3 low;
  glm::vec3 high;

  friend bool operator==(const Bounds&, const Bounds&) = default;
};

/// What it leaves open is found by framing the scene.
struct CameraChoice {
  float yaw = 0;    ///< In degrees. At 0 the eye is towards +z, and at 90 towards +x.
  float pitch = 0;  ///< In degrees above the target.
  std::optional<float> distance{};
  std::optional<glm::vec3> target{};
};

/// Orbits a target, with y up. Drags are in screen heights, with y down.
class Camera {
 public:
  static constexpr float kMostDistance = 10'000;

  [[nodiscard]] float yaw() const { return yaw_; }
  [[nodiscard]] float pitch() const { return pitch_; }
  [[nodiscard]] float distance() const { return distance_; }
  [[nodiscard]] glm::vec3 target() const { return target_; }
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
    yaw_ = std::remainder(yaw_ - glm::degrees(4 * drag.x), 360.0F);
    pitch_ = std::clamp(pitch_ + glm::degrees(4 * drag.y), -90.0F, 90.0F);
  }

  void choose(const CameraChoice& choice) {
    yaw_ = choice.yaw;
    pitch_ = choice.pitch;
    distance_ = choice.distance.value_or(distance_);
    target_ = choice.target.value_or(target_);
  }

  void pan(glm::vec2 drag) { target_ -= offset_for(drag, distance_); }
  void zoom(float steps) {
    distance_ = std::clamp(distance_ * std::pow(0.87F, steps), 0.005F, kMostDistance);
  }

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
    const float yaw = glm::radians(yaw_);
    const float pitch = glm::radians(pitch_);
    return -glm::vec3(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
  }
  [[nodiscard]] glm::vec3 right() const {
    return {std::cos(glm::radians(yaw_)), 0, -std::sin(glm::radians(yaw_))};
  }
  [[nodiscard]] glm::vec3 up() const { return glm::cross(right(), forward()); }

  glm::vec3 target_{0};
  float distance_ = 3;
  float yaw_ = 17;
  float pitch_ = 19;
};

}  // namespace voxhood::view
