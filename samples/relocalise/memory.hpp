// A sparse distributed memory (Kanerva 1988), whose addresses are depth views and whose contents are poses.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>

#include "camera.hpp"

/// The sum of absolute differences between a view and each of the first stored ones, all in the GPU's memory.
void enqueue_distances(const std::uint8_t* views, const std::uint8_t* view, std::size_t pixels,
                       std::span<std::uint32_t> distances);

/// The same on the CPU.
inline std::vector<std::uint32_t> distances_to(const std::uint8_t* views, const std::uint8_t* view,
                                               std::size_t count) {
  std::vector<std::uint32_t> distances(count);
#pragma omp parallel for
  for (std::ptrdiff_t number = 0; number < std::ssize(distances); ++number) {
    const auto stored = static_cast<std::size_t>(number);
    int sum = 0;
    for (std::size_t pixel = 0; pixel < kPixels; ++pixel) {
      sum += std::abs(views[stored * kPixels + pixel] - view[pixel]);
    }
    distances[stored] = static_cast<std::uint32_t>(sum);
  }
  return distances;
}

/// The mean of the poses within the access radius, or else the nearest.
inline Pose recall(std::span<const Pose> poses, std::span<const std::uint32_t> distances) {
  constexpr std::size_t kAccessRadius = 5 * kPixels / 2;  // 10 cm a pixel, noise included.
  const Pose nearest =
      poses[static_cast<std::size_t>(std::ranges::min_element(distances) - distances.begin())];
  Pose sum;
  double count = 0;
  for (std::size_t stored = 0; stored < distances.size(); ++stored) {
    if (distances[stored] > kAccessRadius) continue;
    // Headings wrap around, so they are averaged as turns from the nearest one.
    const double turn = poses[stored].heading - nearest.heading;
    sum = {sum.x + poses[stored].x, sum.z + poses[stored].z,
           sum.heading + std::atan2(std::sin(turn), std::cos(turn))};
    ++count;
  }
  return count == 0 ? nearest : Pose{sum.x / count, sum.z / count, nearest.heading + sum.heading / count};
}
