// Numbers the tiles that may lie within reach of a triangle, so that any thread can find any of them. A small
// triangle takes its bounding box. A large one takes a box that is sheared along its longest edge and its
// plane, so that the count follows its area.
#pragma once

#include <cmath>
#include <cstdint>

#include "field/band/plane_triangle.hpp"
#include "voxhood/detail/collision/cube_walk.hpp"

namespace voxhood::detail {

class TileCover {
 public:
  /// `reach` is in voxels.
  VOXHOOD_HD TileCover(const Triangle& triangle, float reach) {
    const auto margin = static_cast<std::int32_t>(std::ceil(reach * kUnitsPerVoxel)) - kUnitsPerVoxel / 2;
    voxels_ = {Ints::from([&](int axis) { return (triangle.lowest(axis) - margin) >> kVoxelShift; }),
               Ints::from([&](int axis) { return (triangle.highest(axis) + margin) >> kVoxelShift; }), false};
    rows_ = run_of_box(row_axis_);
    columns_ = run_of_box(column_axis_);
    layers_ = run_of_box(layer_axis());
    if (count() > kFewTiles) shear(triangle, reach);
  }

  [[nodiscard]] VOXHOOD_HD std::uint64_t count() const {
    return std::uint64_t{rows_.count} * columns_.count * layers_.count;
  }

  /// The bricks of a tile that lie in the bounding box; zero if the tile does not meet it.
  VOXHOOD_HD std::uint64_t find_tile(std::uint32_t number, BrickKey& tile) const {
    const std::uint32_t stack = number / layers_.count;
    const std::int32_t row = rows_.at(stack / columns_.count, 0, 0);
    const std::int32_t column = columns_.at(stack % columns_.count, row, 0);
    const std::int32_t layer = layers_.at(number % layers_.count, row, column);
    if (!is_in_box(column_axis_, column) || !is_in_box(layer_axis(), layer)) return 0;
    const Ints at =
        unit_along(row_axis_) * row + unit_along(column_axis_) * column + unit_along(layer_axis()) * layer;
    tile = BrickKey::of_voxel(at * kTileSide).parent();
    return voxels_.cells_of(tile);
  }

 private:
  static constexpr std::uint64_t kFewTiles = 64;
  static constexpr int kTileShift = 4;

  /// Consecutive tiles along one axis.
  struct Run {
    std::int32_t first = 0;
    std::uint32_t count = 0;
    bool is_sheared = false;  ///< It then starts at start + per_row * row + per_column * column.
    double start = 0;
    double per_row = 0;
    double per_column = 0;

    [[nodiscard]] VOXHOOD_HD std::int32_t at(std::uint32_t index, std::int32_t row,
                                             std::int32_t column) const {
      const std::int32_t lowest =
          is_sheared ? static_cast<std::int32_t>(std::ceil(start + per_row * row + per_column * column))
                     : first;
      return lowest + static_cast<std::int32_t>(index);
    }
  };

  [[nodiscard]] VOXHOOD_HD int layer_axis() const { return 3 - row_axis_ - column_axis_; }

  [[nodiscard]] VOXHOOD_HD Run run_of_box(int axis) const {
    const std::int32_t first = Ints::of(voxels_.low)[axis] >> kTileShift;
    return {first, static_cast<std::uint32_t>((Ints::of(voxels_.high)[axis] >> kTileShift) - first + 1)};
  }

  [[nodiscard]] VOXHOOD_HD bool is_in_box(int axis, std::int32_t tile) const {
    return tile >= (Ints::of(voxels_.low)[axis] >> kTileShift) &&
           tile <= (Ints::of(voxels_.high)[axis] >> kTileShift);
  }

  VOXHOOD_HD void shear(const Triangle& triangle, float reach) {
    using Vector = Triple<double>;
    // In these coordinates, the tiles' centres are the integers.
    const auto corner = [&](std::uint32_t number) {
      return Vector::of(triangle.position(number)) * (1.0 / (kTileSide * kUnitsPerVoxel)) - Vector::all(0.5);
    };
    const Normal exact = triangle.normal();
    const Vector normal = Vector::from([&](int axis) { return static_cast<double>(exact.along[axis]); });
    const Vector extent =
        Vector::from([&](int axis) { return triangle.highest(axis) - triangle.lowest(axis) + 0.0; });
    const bool has_plane = normal.manhattan_length() > 0;
    const int depth = has_plane ? longest_axis(normal) : (longest_axis(extent) + 1) % 3;
    row_axis_ = extent[(depth + 1) % 3] >= extent[(depth + 2) % 3] ? (depth + 1) % 3 : (depth + 2) % 3;
    column_axis_ = 3 - depth - row_axis_;

    Vector spanning{};
    VOXHOOD_UNROLL
    for (std::uint32_t from = 0; from < 3; ++from) {
      const Vector edge = corner((from + 1) % 3) - corner(from);
      if (std::fabs(edge[row_axis_]) > std::fabs(spanning[row_axis_])) spanning = edge;
    }
    const auto slope_of = [&, this](int axis) {
      return spanning[axis] != 0 ? spanning[axis] / spanning[row_axis_] : 0;
    };
    const auto run_along = [&, this](int axis, double per_row, double per_column) {
      const auto height = [&, this](std::uint32_t number) {
        const Vector at = corner(number);
        return at[axis] - per_row * at[row_axis_] - per_column * at[column_axis_];
      };
      const double margin =
          (reach + kTileSide / 2.0) / kTileSide * (1 + std::fabs(per_row) + std::fabs(per_column));
      const double start = smaller(height(0), smaller(height(1), height(2))) - margin;
      const double end = larger(height(0), larger(height(1), height(2))) + margin;
      const Run sheared{0, static_cast<std::uint32_t>(end - start) + 1, true, start, per_row, per_column};
      return sheared.count < run_of_box(axis).count ? sheared : run_of_box(axis);
    };
    rows_ = run_of_box(row_axis_);
    columns_ = run_along(column_axis_, slope_of(column_axis_), 0);
    layers_ = has_plane ? run_along(depth, -normal[row_axis_] / normal[depth],
                                    -normal[column_axis_] / normal[depth])
                        : run_along(depth, slope_of(depth), 0);
  }

  VOXHOOD_HD static int longest_axis(const Triple<double>& vector) {
    const int y_or_z = std::fabs(vector.y) > std::fabs(vector.z) ? 1 : 2;
    return std::fabs(vector.x) > std::fabs(vector[y_or_z]) ? 0 : y_or_z;
  }

  VoxelRange voxels_{};  ///< Those whose centre lies within reach of the triangle's bounding box.
  int row_axis_ = 2;
  int column_axis_ = 1;
  Run rows_;
  Run columns_;
  Run layers_;
};

}  // namespace voxhood::detail
