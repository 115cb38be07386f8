// The rays that grids and fields are timed with.
#pragma once

#include <cstddef>
#include <glm/glm.hpp>
#include <random>
#include <vector>

#include "voxhood/shapes.hpp"

namespace voxhood::bench {

using Point = glm::dvec3;

inline Point point_of(const Double3& point) { return {point.x, point.y, point.z}; }

/// Each coordinate lies from -extent to extent.
Point any_point(std::mt19937_64& random, double extent);

/// The pixels of a 16:9 picture, row by row. The camera looks at the box's centre from in front and above,
/// and the box fills most of the picture's height.
std::vector<Ray> camera_rays(const Point& low, const Point& high, std::size_t count);

/// From anywhere in the box, in any direction.
std::vector<Ray> random_rays(const Point& low, const Point& high, std::size_t count, std::mt19937_64& random);

}  // namespace voxhood::bench
