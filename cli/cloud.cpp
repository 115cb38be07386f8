#include "cloud.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>
#include <vector>

#include "voxhood/voxhood.hpp"

namespace cli {
namespace {

/// In linear light.
class ColorMean {
 public:
  void add(voxhood::Color color) {
    sum_ += glm::convertSRGBToLinear(glm::dvec4(color.red, color.green, color.blue, color.alpha) / 255.0);
    ++count_;
  }

  [[nodiscard]] voxhood::Color result() const {
    constexpr double kGamma = 2.4;  // Without it, GLM takes a rounded exponent.
    const glm::u8vec4 bytes(glm::round(glm::convertLinearToSRGB(sum_ / count_, kGamma) * 255.0));
    return {bytes.r, bytes.g, bytes.b, bytes.a};
  }

 private:
  glm::dvec4 sum_{0};
  double count_ = 0;
};

}  // namespace

voxhood::Grid grid_of_points(const voxhood::io::Mesh& cloud, voxhood::GridSettings settings) {
  settings.mode = voxhood::Mode::conservative;
  voxhood::Grid grid(settings);
  voxhood::Voxelizer voxelizer;
  const bool takes_means = settings.channels.colors && settings.coloring == voxhood::Coloring::mean;
  std::vector<std::uint32_t> indices(takes_means ? cloud.vertices.size() : 0);
  voxelizer.build_points(grid, cloud.vertices, indices);
  if (takes_means) {
    std::vector<ColorMean> means(voxhood::statistics(grid).voxels);
    for (std::size_t point = 0; point < indices.size(); ++point) {
      means[indices[point]].add(cloud.colors[point]);
    }
    std::vector<voxhood::Color> colors;
    colors.reserve(means.size());
    for (const ColorMean& mean : means) colors.push_back(mean.result());
    voxhood::write_layer(grid, "colors", colors);
  } else if (settings.channels.colors) {
    voxelizer.scatter_layer(grid, "colors", cloud.vertices, cloud.colors);
  }
  return grid;
}

}  // namespace cli
