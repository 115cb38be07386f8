// A chain's levels as plain containers, made straight from the finest voxels.
#pragma once

#include <cmath>
#include <glm/glm.hpp>

#include "support/layers.hpp"
#include "voxhood/level_chain.hpp"

namespace voxhood::test {

inline glm::dvec3 linear_light_of(Color color) {
  const auto decoded = [](double byte) {
    return byte / 255 <= 0.04045 ? byte / 255 / 12.92 : std::pow((byte / 255 + 0.055) / 1.055, 2.4);
  };
  return {decoded(color.red), decoded(color.green), decoded(color.blue)};
}

/// For each voxel of a level, the finest voxels within it.
inline std::map<Int3, std::vector<Int3>> finest_within(const Grid& finest, int level) {
  std::map<Int3, std::vector<Int3>> within;
  for (const Int3& voxel : list_voxels(finest)) {
    within[{voxel.x >> level, voxel.y >> level, voxel.z >> level}].push_back(voxel);
  }
  return within;
}

/// Gives a colour of its own to each voxel that has one.
inline void speckle(Grid& grid) {
  std::vector<Color> colors = read_layer<Color>(grid, "colors");
  // By voxel, since the indices that an edit hands out depend on the threads.
  const std::vector<Int3> voxels = list_voxels(grid);
  const std::vector<std::uint32_t> indices = index_voxels(grid, voxels);
  for (std::size_t number = 0; number < voxels.size(); ++number) {
    if (indices[number] == kNoIndex || colors[indices[number]] == Color{}) continue;
    colors[indices[number]] = value_for<Color>(voxels[number], 2);
  }
  write_layer(grid, "colors", colors);
}

/// Sums over all finest voxels, with no use of the library's levels.
class BruteSampler {
 public:
  BruteSampler(const Grid& finest, int level_count) {
    const LayerModel<Color> colors =
        finest.channels().colors ? layer_model_of<Color>(finest, "colors") : LayerModel<Color>{};
    for (int level = 0; level < level_count; ++level) {
      std::map<Int3, Texel>& texels = levels_.emplace_back();
      for (const auto& [voxel, parts] : finest_within(finest, level)) {
        glm::dvec4 light{};
        for (const Int3& part : parts) {
          const auto color = colors.find(part);
          if (color != colors.end() && color->second != Color{}) {
            light += glm::dvec4(linear_light_of(color->second), 1) * (color->second.alpha + 1.0 / 64);
          }
        }
        texels[voxel] = {light / std::max(light.w, 1e-30),
                         std::ldexp(static_cast<double>(parts.size()), -3 * level)};
      }
    }
  }

  /// The point is in voxel space.
  [[nodiscard]] glm::dvec4 sample(glm::dvec3 point, double level) const {
    glm::dvec4 light{};
    double coverage = 0;
    for (std::size_t number = 0; number < levels_.size(); ++number) {
      const glm::dvec3 place = point / std::exp2(number);
      const Int3 nearest{static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)};
      for (const Int3& voxel : voxels_between({nearest.x - 2, nearest.y - 2, nearest.z - 2},
                                              {nearest.x + 1, nearest.y + 1, nearest.z + 1})) {
        const glm::dvec4 away(place - glm::dvec3(voxel.x, voxel.y, voxel.z) - 0.5,
                              level - static_cast<double>(number));
        const glm::dvec4 tent = glm::max(1.0 - glm::abs(away), 0.0);
        const double weight = tent.x * tent.y * tent.z * tent.w;
        if (weight == 0 || !levels_[number].contains(voxel)) continue;
        const Texel& texel = levels_[number].at(voxel);
        coverage += weight * texel.coverage;
        light += weight * texel.coverage * texel.light;
      }
    }
    return glm::dvec4(glm::dvec3(light) / std::max(light.w, 1e-30), 1) * coverage;
  }

 private:
  struct Texel {
    glm::dvec4 light;  ///< With 1 in w if it has a colour.
    double coverage;
  };

  std::vector<std::map<Int3, Texel>> levels_;
};

}  // namespace voxhood::test
