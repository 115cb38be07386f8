// The colours that the picture and the panels share, in sRGB.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>

namespace voxhood::view {

/// Viridis (van der Walt and Smith, CC0), from 0.2 on: its darkest part would be lost in the shade.
inline constexpr std::array<glm::vec3, 9> kRamp{{{0.254F, 0.265F, 0.530F},
                                                 {0.205F, 0.376F, 0.554F},
                                                 {0.164F, 0.471F, 0.558F},
                                                 {0.128F, 0.567F, 0.551F},
                                                 {0.135F, 0.659F, 0.518F},
                                                 {0.260F, 0.745F, 0.444F},
                                                 {0.478F, 0.821F, 0.32F},
                                                 {0.741F, 0.873F, 0.150F},
                                                 {0.993F, 0.906F, 0.144F}}};

/// Where the ramp ends. These are fixed, so that tables and load factors can be compared by eye.
inline constexpr float kMostProbeDistance = 32;
inline constexpr float kMostReads = 128;

inline constexpr std::array<glm::vec3, 6> kInstanceColors{{{0.33F, 0.66F, 0.93F},
                                                           {0.97F, 0.70F, 0.27F},
                                                           {0.36F, 0.80F, 0.60F},
                                                           {0.76F, 0.55F, 0.92F},
                                                           {0.90F, 0.88F, 0.80F},
                                                           {0.92F, 0.48F, 0.36F}}};

/// A slice's distances: from the band's inner edge to the surface, and from there to the outer edge.
inline constexpr std::array<glm::vec3, 4> kSliceColors{
    {{0.13F, 0.27F, 0.56F}, {0.50F, 0.78F, 0.97F}, {0.99F, 0.78F, 0.42F}, {0.62F, 0.24F, 0.17F}}};

inline constexpr glm::vec3 kSharedColor{1.0F, 0.27F, 0.42F};
inline constexpr glm::vec3 kIntersectionColor{1.0F, 0.2F, 0.9F};
inline constexpr glm::vec3 kContactColor{1.0F, 0.55F, 0.1F};
inline constexpr glm::vec3 kSphereColor{0.93F, 0.94F, 0.98F};

/// The ramp bends, to give the many small counts more of it.
inline constexpr float kRampBend = 4;

inline float place_on_ramp(float count, float most) {
  return std::min(std::log2(1 + kRampBend * count / most) / std::log2(1 + kRampBend), 1.0F);
}

inline glm::vec3 ramp_at(float place) {
  const float scaled = std::min(place, 0.9999F) * (kRamp.size() - 1);
  const auto stop = static_cast<std::size_t>(scaled);
  return glm::mix(kRamp.at(stop), kRamp.at(stop + 1), glm::fract(scaled));
}

}  // namespace voxhood::view
