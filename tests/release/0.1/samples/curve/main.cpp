// Two moving surfaces, and the curve in which they cut each other: the voxels that both have.
#include <cmath>
#include <iostream>
#include <string>
#include <vector>
#include <voxhood/voxhood.hpp>

namespace {

constexpr int kSide = 64;  // Vertices along a sheet, which covers x and y from -1 to 1.
constexpr double kVoxelSize = 1.0 / 128;

double bowl(double x, double y, double time) { return x * x + y * y - 0.3 - 0.15 * std::sin(time); }
double waves(double x, double y, double time) { return 0.15 * std::sin(5 * x + time) * std::cos(4 * y); }

std::vector<int> sheet_indices() {
  std::vector<int> indices;
  for (int at = 0; at < kSide * (kSide - 1); ++at) {
    if (at % kSide != kSide - 1) {
      indices.insert(indices.end(), {at, at + 1, at + kSide, at + 1, at + kSide + 1, at + kSide});
    }
  }
  return indices;
}

std::vector<voxhood::Double3> sheet_vertices(double (*height)(double, double, double), double time) {
  std::vector<voxhood::Double3> vertices;
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const double x = 2.0 * column / (kSide - 1) - 1;
      const double y = 2.0 * row / (kSide - 1) - 1;
      vertices.emplace_back(x, y, height(x, y, time));
    }
  }
  return vertices;
}

}  // namespace

int main() try {
  // Grids in one space have the same voxels, and so can be compared. Both are kept from frame to frame, and
  // so is the voxeliser's scratch memory.
  const voxhood::GridSettings settings{.space = {.voxel_size = kVoxelSize}};
  voxhood::Grid first(settings);
  voxhood::Grid second(settings);
  voxhood::Voxelizer voxelizer;
  const std::vector<int> indices = sheet_indices();

  for (const double time : {0, 2, 4}) {
    voxelizer.build(first, {sheet_vertices(bowl, time), indices});
    voxelizer.build(second, {sheet_vertices(waves, time), indices});
    const std::vector<voxhood::Int3> curve = voxhood::list_shared_voxels(first, second);

    // Draw it from above, and see how far apart the true surfaces are along it.
    std::vector<std::string> picture(24, std::string(48, ' '));
    double gap = 0;
    for (const voxhood::Int3& voxel : curve) {
      const auto [x, y, z] = settings.space.center_of(voxel);
      picture.at(static_cast<std::size_t>(12 + 12 * y)).at(static_cast<std::size_t>(24 + 24 * x)) = '#';
      gap = std::max(gap, std::abs(bowl(x, y, time) - waves(x, y, time)) / kVoxelSize);
    }
    for (const std::string& line : picture) std::cout << line << '\n';
    std::cout << curve.size() << " voxels, at which the surfaces are at most " << gap << " voxels apart\n";
    if (curve.empty() || gap > 4) return 1;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
