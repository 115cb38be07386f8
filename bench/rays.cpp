#include "rays.hpp"

#include <cmath>

namespace voxhood::bench {

Point any_point(std::mt19937_64& random, double extent) {
  std::uniform_real_distribution any(-extent, extent);
  return Point{any(random), any(random), any(random)};
}

std::vector<Ray> camera_rays(const Point& low, const Point& high, std::size_t count) {
  const auto width = static_cast<std::size_t>(std::lround(std::sqrt(static_cast<double>(count) * 16 / 9)));
  const Point forward = glm::normalize(Point(-0.4, -0.3, -1));
  const Point right = glm::normalize(glm::cross(forward, Point(0, 1, 0)));
  const Point eye = (low + high) / 2.0 - forward * glm::distance(low, high);
  std::vector<Ray> rays(count);
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    const std::size_t row = pixel / width;
    const glm::dvec2 at =
        glm::dvec2(pixel % width, row) / static_cast<double>(width) - glm::dvec2(0.5, 0.5 * 9 / 16);
    rays[pixel] = {eye, forward + 1.25 * (right * at.x + glm::cross(forward, right) * at.y)};
  }
  return rays;
}

std::vector<Ray> random_rays(const Point& low, const Point& high, std::size_t count,
                             std::mt19937_64& random) {
  std::vector<Ray> rays(count);
  for (Ray& ray : rays) ray = {glm::mix(low, high, any_point(random, 0.5) + 0.5), any_point(random, 1)};
  return rays;
}

}  // namespace voxhood::bench
