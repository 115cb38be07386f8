#pragma once

#include <random>
#include <vector>

#include "moment.hpp"

namespace voxhood::view {

/// Spheres that fall on the ground and the scene, and roll off it. They pass through each other.
class Pour {
 public:
  /// Adds some above the moment's bounds if it `pours`, moves all, and writes the moment's spheres and
  /// contacts. They meet the moment's field, or without one its grid. Those must be mapped.
  void step(double seconds, bool pours, Moment& moment);

 private:
  struct Ball {
    glm::dvec3 center;
    glm::dvec3 velocity;
    double age;
    glm::dvec3 spin{};  ///< Times the radius.

    void meet(const glm::dvec3& normal);
  };

  void add(double seconds, const Bounds& bounds);

  template <class Obstacle>
  void move_over(const Obstacle& obstacle, double seconds, Moment& moment);

  std::vector<Ball> balls_;
  double due_ = 0;
  std::mt19937 random_{std::random_device{}()};
};

}  // namespace voxhood::view
