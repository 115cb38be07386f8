#include "estimate.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "measures.hpp"
#include "voxhood/voxhood.hpp"

namespace cli {
namespace {

/// Below this, a build finds out soon enough by itself.
constexpr double kFewBricks = 1 << 20;

/// On the low side. The area alone would count coinciding triangles twice, and a coarse build alone would
/// count a needle as a strip.
double bricks_of(const voxhood::io::Mesh& mesh, const voxhood::GridSettings& settings) {
  const double brick = 4 * settings.space.voxel_size;
  const double by_area = area_of(mesh) / brick / brick;
  const auto [low, high] = mesh.bounds();
  const double longest = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  // The build has the better message for a mesh that is out of range.
  if (by_area < kFewBricks || longest / settings.space.voxel_size > 2.0 * voxhood::kCoordinateLimit) return 0;
  const double bricks_per_voxel = std::sqrt(by_area / kFewBricks);
  const voxhood::Grid coarse = voxhood::voxelize(
      mesh.view(),
      {.space = {brick * bricks_per_voxel, low}, .backend = settings.backend, .cuts_out = settings.cuts_out});
  return std::min(
      by_area, static_cast<double>(voxhood::statistics(coarse).voxels) * bricks_per_voxel * bricks_per_voxel);
}

/// The grid's and the voxeliser's together; docs/design.md has the figures.
double bytes_per_brick(const voxhood::GridSettings& settings) {
  const double for_solid = settings.mode >= voxhood::Mode::solid ? 150 : 0;
  const double for_colors = settings.coloring == voxhood::Coloring::mean ? 832 : 192;
  return 18 / settings.load_factor + 32 + for_solid + (settings.channels.colors ? for_colors : 0);
}

}  // namespace

void require_memory_for(const voxhood::io::Mesh& mesh, const voxhood::GridSettings& settings) {
  const double bricks = bricks_of(mesh, settings);
  const double bytes = bricks * bytes_per_brick(settings);
  const auto refuse = [&](const std::string& reason) {
    std::ostringstream message;
    message << "it is too large at this voxel size: it needs about " << std::llround(bricks / 1e6)
            << " million bricks and " << std::llround(std::ceil(bytes / 1e9)) << " GB of memory, and "
            << reason << "; use larger voxels";
    throw voxhood::Error(message.str());
  };
  if (bricks > voxhood::kMaxCapacity) {
    refuse("a grid holds " + std::to_string(voxhood::kMaxCapacity / 1'000'000) + " million");
  }
  try {
    const voxhood::Buffer<std::byte> trial(static_cast<std::size_t>(bytes),
                                           voxhood::default_memory(settings.backend));
  } catch (const std::exception& /*failure*/) {
    refuse("that much cannot be allocated");
  }
}

}  // namespace cli
