#pragma once

#include <random>
#include <vector>

#include "moment.hpp"

namespace voxhood::view {

/// Spheres that fall on the voxels and the ground. They pass through each other.
class Pour {
 public:
  /// Adds some above the moment's bounds if it `pours`, moves all, and writes the moment's spheres and
  /// contacts.
  void step(const Grid& grid, double seconds, bool pours, Moment& moment);

 private:
  struct Ball {
    glm::dvec3 center;
    glm::dvec3 velocity;
    double age;
  };

  void add(double seconds, const Bounds& bounds);

  std::vector<Ball> balls_;
  double due_ = 0;
  std::mt19937 random_{std::random_device{}()};
};

}  // namespace voxhood::view
