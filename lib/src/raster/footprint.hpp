// Splits a triangle into equal pieces of work, in number proportional to the bricks that it meets.
//
// Projected along its dominant axis w, a triangle lies in a parallelogram of twice its area. That is cut into
// rows along v and those into columns one brick wide along u, numbered so that any thread can find any
// column. The plane rises by at most one brick per brick, so a column holds at most four candidates. Rounding
// here only ever adds candidates; brick_mask decides.
#pragma once

#include <cmath>
#include <cstdint>

#include "raster/triangle.hpp"
#include "voxhood/vector.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kMaxBricksInColumn = 4;

/// The bricks of a column that the triangle may meet.
struct Candidates {
  std::int32_t u = 0;
  std::int32_t v = 0;
  std::int32_t first_w = 0;
  std::uint32_t count = 0;
  std::int32_t depth_axis = 0;

  [[nodiscard]] VOXHOOD_HD Int3 brick(std::uint32_t index) const {
    const std::int32_t w = first_w + static_cast<std::int32_t>(index);
    if (depth_axis == 0) return {w, u, v};
    return depth_axis == 1 ? Int3{v, w, u} : Int3{u, v, w};
  }
};

class alignas(16) Footprint {
 public:
  static constexpr int kSlopeShift = 30;
  static constexpr double kSlopeOne = 1 << kSlopeShift;

  /// The members that a triangle determines.
  struct Layout {
    std::int32_t depth_axis;
    bool clockwise;
    std::uint32_t rows;
    std::uint32_t row_columns;
    float row_start;
    float row_shift;
    std::int32_t slope_u;
    std::int32_t slope_v;
  };

  Footprint() = default;

  /// For prepare_lanes.hpp, which finds the layouts of several triangles at once.
  Footprint(const Triangle& triangle, const Layout& layout)
      : triangle_(triangle),
        depth_axis_(static_cast<std::int16_t>(layout.depth_axis)),
        clockwise_(layout.clockwise ? 1 : 0),
        rows_(layout.rows),
        row_columns_(layout.row_columns),
        row_start_(layout.row_start),
        row_shift_(layout.row_shift),
        slope_u_(layout.slope_u),
        slope_v_(layout.slope_v) {}

  VOXHOOD_HD explicit Footprint(const Triangle& triangle) : triangle_(triangle) {
    const Normal normal = supporting_normal(triangle);
    const std::int64_t size[3] = {magnitude(normal.along[0]), magnitude(normal.along[1]),
                                  magnitude(normal.along[2])};
    depth_axis_ = size[1] > size[2] ? 1 : 2;
    if (size[0] > larger(size[1], size[2])) depth_axis_ = 0;

    const Turned<std::int64_t> facing = turned(normal.along);
    clockwise_ = facing.w < 0 ? 1 : 0;
    const double per_depth = -kSlopeOne / static_cast<double>(facing.w);
    slope_u_ = static_cast<std::int32_t>(static_cast<double>(facing.u) * per_depth);
    slope_v_ = static_cast<std::int32_t>(static_cast<double>(facing.v) * per_depth);
    lay_out_rows(turned_triangle());
  }

  [[nodiscard]] VOXHOOD_HD const Triangle& triangle() const { return triangle_; }
  [[nodiscard]] VOXHOOD_HD std::uint64_t column_count() const { return std::uint64_t{rows_} * row_columns_; }

  [[nodiscard]] VOXHOOD_HD Candidates candidates(std::uint32_t column) const {
    const Triangle seen = turned_triangle();
    const std::uint32_t row = column / row_columns_;
    const auto row_start =
        static_cast<std::int32_t>(larger(row_start_ + row_shift_ * static_cast<float>(row), 0.0F));
    const std::int32_t u =
        (seen.lowest(0) >> kBrickShift) + row_start + static_cast<std::int32_t>(column - row * row_columns_);
    const std::int32_t v = (seen.lowest(1) >> kBrickShift) + static_cast<std::int32_t>(row);
    if (u > seen.highest(0) >> kBrickShift) return {};

    const std::int32_t low_u = u * kUnitsPerBrick;
    const std::int32_t low_v = v * kUnitsPerBrick;
    std::int64_t signs = 0;
    VOXHOOD_UNROLL
    for (int edge = 0; edge < 3; ++edge) {
      signs |= HalfPlane::of_edge(seen, edge, 0, 1, clockwise_ != 0).max_value(low_u, low_v, kUnitsPerBrick);
    }
    if (signs < 0) return {};

    // The plane's depth at the column's corners. Rounded slopes and shifts are off by under 4 units in all.
    constexpr std::int32_t kMargin = 8;
    const auto depth_at = [&, this](bool far_u, bool far_v) {
      const std::int64_t rise =
          std::int64_t{slope_u_} * (low_u + (far_u ? kUnitsPerBrick : 0) - seen.corner[0][0]) +
          std::int64_t{slope_v_} * (low_v + (far_v ? kUnitsPerBrick : 0) - seen.corner[0][1]);
      // The column meets the shadow, so this is within two bricks of the triangle and fits.
      return seen.corner[0][2] + static_cast<std::int32_t>(rise >> kSlopeShift);
    };
    const std::int32_t first =
        larger(depth_at(slope_u_ < 0, slope_v_ < 0) - kMargin, seen.lowest(2)) >> kBrickShift;
    const std::int32_t last =
        smaller(depth_at(slope_u_ > 0, slope_v_ > 0) + kMargin, seen.highest(2)) >> kBrickShift;
    return {u, v, first, static_cast<std::uint32_t>(larger(last - first + 1, 0)), depth_axis_};
  }

 private:
  template <class T>
  struct Turned {
    T u;
    T v;
    T w;
  };

  /// The triangle's normal or, if it has collapsed, that of some plane through it.
  VOXHOOD_HD static Normal supporting_normal(const Triangle& triangle) {
    const Normal normal = triangle.normal();
    if ((normal.along[0] | normal.along[1] | normal.along[2]) != 0) return normal;
    VOXHOOD_UNROLL
    for (int corner = 1; corner < 3; ++corner) {
      const std::int32_t x = triangle.corner[corner][0] - triangle.corner[0][0];
      const std::int32_t y = triangle.corner[corner][1] - triangle.corner[0][1];
      if (x != 0 || y != 0) return {{-y, x, 0}};
    }
    return {{1, 0, 0}};
  }

  // Selecting, not indexing, keeps the values in a GPU's registers.
  template <class T>
  [[nodiscard]] VOXHOOD_HD Turned<T> turned(const T (&xyz)[3]) const {
    if (depth_axis_ == 0) return {xyz[1], xyz[2], xyz[0]};
    if (depth_axis_ == 1) return {xyz[2], xyz[0], xyz[1]};
    return {xyz[0], xyz[1], xyz[2]};
  }

  /// The triangle with its axes in the order u, v, w.
  [[nodiscard]] VOXHOOD_HD Triangle turned_triangle() const {
    const Turned<std::int32_t> a = turned(triangle_.corner[0]);
    const Turned<std::int32_t> b = turned(triangle_.corner[1]);
    const Turned<std::int32_t> c = turned(triangle_.corner[2]);
    return {{{a.u, a.v, a.w}, {b.u, b.v, b.w}, {c.u, c.v, c.w}}};
  }

  /// Takes the bounding box, or the parallelogram along the edge that spans all rows if that is narrower.
  VOXHOOD_HD void lay_out_rows(const Triangle& seen) {
    const std::int32_t first_u = seen.lowest(0) >> kBrickShift;
    const std::int32_t first_v = seen.lowest(1) >> kBrickShift;
    rows_ = static_cast<std::uint32_t>((seen.highest(1) >> kBrickShift) - first_v + 1);
    row_columns_ = static_cast<std::uint32_t>((seen.highest(0) >> kBrickShift) - first_u + 1);
    row_start_ = 0;
    row_shift_ = 0;
    if (rows_ <= 2 || row_columns_ <= 2) return;

    std::int32_t run = 0;
    std::int32_t rise = 0;
    VOXHOOD_UNROLL
    for (int edge = 0; edge < 3; ++edge) {
      const HalfPlane side = HalfPlane::of_edge(seen, edge, 0, 1, false);
      if (magnitude(side.a) <= magnitude(rise)) continue;
      run = side.b;
      rise = -side.a;
    }
    const double shift = static_cast<double>(run) / rise;

    // Where lines along that edge through the corners cross the first row's lower side, in bricks.
    const auto crossing = [&](int corner) {
      return (seen.corner[corner][0] - first_u * kUnitsPerBrick -
              shift * (seen.corner[corner][1] - first_v * kUnitsPerBrick)) /
             kUnitsPerBrick;
    };
    const double left = smaller(crossing(0), smaller(crossing(1), crossing(2))) + smaller(shift, 0.0);
    const double right = larger(crossing(0), larger(crossing(1), crossing(2))) + larger(shift, 0.0);
    const double float_error = (magnitude(left) + magnitude(shift) * rows_ + 1) * 0x1p-21;
    const double columns = std::floor(right - left + 2 * float_error) + 2;
    if (columns >= row_columns_) return;
    row_columns_ = static_cast<std::uint32_t>(columns);
    row_start_ = static_cast<float>(left - float_error);
    row_shift_ = static_cast<float>(shift);
  }

  Triangle triangle_{};
  std::int16_t depth_axis_ = 0;
  std::int16_t clockwise_ = 0;  ///< A bool would leave padding, which a GPU copies byte by byte.
  std::uint32_t rows_ = 0;
  std::uint32_t row_columns_ = 0;
  float row_start_ = 0;  ///< Row r starts floor(row_start_ + r * row_shift_) bricks into the bounding box.
  float row_shift_ = 0;
  std::int32_t slope_u_ = 0;  ///< The plane's dw/du, times kSlopeOne.
  std::int32_t slope_v_ = 0;
};

static_assert(sizeof(Footprint) == 64);

}  // namespace voxhood::detail
