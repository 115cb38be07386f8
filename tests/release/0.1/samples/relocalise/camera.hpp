// A depth camera that stands 1 m above the floor. y is up, and lengths are in metres.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>
#include <voxhood/voxhood.hpp>

inline constexpr int kWidth = 176;
inline constexpr int kHeight = 144;
inline constexpr std::size_t kPixels = std::size_t{kWidth} * kHeight;
inline constexpr double kDepthStep = 0.04;  ///< A depth takes one byte.

struct Pose {
  double x = 0;
  double z = 0;
  double heading = 0;
};

inline std::vector<voxhood::Hit> scan(const voxhood::Grid& scene, const Pose& pose) {
  std::vector<voxhood::Ray> rays;
  rays.reserve(kPixels);
  const double ahead_x = std::cos(pose.heading);
  const double ahead_z = std::sin(pose.heading);
  for (int row = 0; row < kHeight; ++row) {
    for (int column = 0; column < kWidth; ++column) {
      const double aside = (column - kWidth / 2.0) / kWidth;
      rays.push_back(
          {{pose.x, 1, pose.z},
           {ahead_x - aside * ahead_z, (kHeight / 2.0 - row) / kWidth, ahead_z + aside * ahead_x}});
    }
  }
  return voxhood::cast_rays(scene, rays);
}

inline std::vector<std::uint8_t> depth_view(const voxhood::Grid& scene, const Pose& pose) {
  std::vector<std::uint8_t> view;
  view.reserve(kPixels);
  for (const voxhood::Hit& hit : scan(scene, pose)) {
    view.push_back(hit ? static_cast<std::uint8_t>(std::min(hit.distance / kDepthStep, 255.0)) : 255);
  }
  return view;
}
