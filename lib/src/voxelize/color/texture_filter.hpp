// The mean of a texture over a polygon. Texels are squares, and each counts by the area that the polygon has
// in it. The level is the finest at which the polygon's bounds hold few enough texels.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxelize/color/polygon.hpp"
#include "voxelize/color/texture.hpp"

namespace voxhood::detail {

/// The texels that a polygon's bounds meet along one axis of a level.
struct TexelRun {
  std::int32_t first;
  std::int32_t count;
  float center;  ///< The polygon's, in texels from the first one's start.

  /// `low` and `high` are in texels from the centre, which is in texels from the image's start.
  VOXHOOD_HD static TexelRun of(float center, float low, float high) {
    const float whole = std::floor(center);
    const float part = center - whole;
    const float before = std::floor(part + low);
    return {static_cast<std::int32_t>(whole) + static_cast<std::int32_t>(before),
            static_cast<std::int32_t>(std::floor(part + high) - before) + 1, part - before};
  }
};

VOXHOOD_HD inline std::uint32_t wrapped(std::int32_t texel, std::uint32_t size, Wrap wrap) {
  const auto count = static_cast<std::int32_t>(size);
  if (texel >= 0 && texel < count) return static_cast<std::uint32_t>(texel);
  if (wrap == Wrap::clamp) return texel < 0 ? 0 : size - 1;
  const std::int32_t period = wrap == Wrap::mirror ? 2 * count : count;
  const std::int32_t within = (texel % period + period) % period;
  return static_cast<std::uint32_t>(within < count ? within : period - 1 - within);
}

class TextureFilter {
 public:
  VOXHOOD_HD TextureFilter(const Texture& texture, const CoarseTexel* coarse_texels, Wrap wrap_u, Wrap wrap_v)
      : texture_(&texture), coarse_texels_(coarse_texels), wrap_u_(wrap_u), wrap_v_(wrap_v) {}

  /// The outline is relative to the centre, and is used up. Both are texture coordinates, and finite.
  [[nodiscard]] VOXHOOD_HD Light mean(Point2 center, Polygon& outline) const {
    Point2 low{};
    Point2 high{};
    for (std::uint32_t index = 0; index < outline.count; ++index) {
      const Point2 corner = outline.corners[index];
      low = {smaller(low.x, corner.x), smaller(low.y, corner.y)};
      high = {larger(high.x, corner.x), larger(high.y, corner.y)};
    }
    const TextureLevel level(*texture_, coarse_texels_, level_for(high - low));
    if (level.width == 1 && level.height == 1) return level.at(0, 0);

    // Shrinking it a little keeps out the texels that only rounding would bring in.
    constexpr float kShrink = 63.0F / 64;
    const Point2 size{static_cast<float>(level.width), static_cast<float>(level.height)};
    const auto in_texels = [&](Point2 step) { return Point2{step.x * size.x, step.y * size.y} * kShrink; };
    low = in_texels(low);
    high = in_texels(high);
    const TexelRun columns = TexelRun::of(near_image(center.x, wrap_u_) * size.x, low.x, high.x);
    const TexelRun rows = TexelRun::of(near_image(center.y, wrap_v_) * size.y, low.y, high.y);
    if (columns.count == 1 && rows.count == 1) return texel_at(level, columns.first, rows.first);

    const Point2 origin{columns.center, rows.center};
    for (std::uint32_t index = 0; index < outline.count; ++index) {
      outline.corners[index] = origin + in_texels(outline.corners[index]);
    }
    float area = outline.measures().area;
    if (std::fabs(area) < 0x1p-10F * static_cast<float>(columns.count * rows.count)) {
      // The coordinates lie on a line, as in a strip of colours. Its bounds stand in for it.
      outline.set_rectangle(
          {columns.count > 1 ? origin.x + low.x : 0, rows.count > 1 ? origin.y + low.y : 0},
          {columns.count > 1 ? origin.x + high.x : 1, rows.count > 1 ? origin.y + high.y : 1});
      area = 1;
    }
    return sum_texels(level, columns, rows, outline, area < 0 ? -1.0F : 1.0F);
  }

 private:
  static constexpr float kMaxTexels = 81;
  static constexpr std::int32_t kMaxColumns = 32;

  [[nodiscard]] VOXHOOD_HD std::uint32_t level_for(Point2 extent) const {
    std::uint32_t level = 0;
    while (texture_->has_level(level + 1)) {
      const float columns = extent.x * static_cast<float>(texture_->width(level)) + 1;
      const float rows = extent.y * static_cast<float>(texture_->height(level)) + 1;
      if (columns < kMaxColumns - 1 && columns * rows <= kMaxTexels) break;
      ++level;
    }
    return level;
  }

  /// An equivalent coordinate whose texels fit in 32 bits. No polygon that is read spans 128 images.
  VOXHOOD_HD static float near_image(float coordinate, Wrap wrap) {
    if (wrap == Wrap::clamp) return smaller(larger(coordinate, -128.0F), 128.0F);
    return coordinate - 2 * std::floor(coordinate / 2);
  }

  [[nodiscard]] VOXHOOD_HD Light texel_at(const TextureLevel& level, std::int32_t x, std::int32_t y) const {
    return level.at(wrapped(x, level.width, wrap_u_), wrapped(y, level.height, wrap_v_));
  }

  /// The mean of clamp(x, 0, 1) over the x from `low` to `high`.
  VOXHOOD_HD static float mean_clamped(float low, float high) {
    if (high <= 0) return 0;
    if (low >= 1) return 1;
    const float from = larger(low, 0.0F);
    const float to = smaller(high, 1.0F);
    if (from == low && to == high) return (from + to) / 2;
    return ((to - from) * (from + to) / 2 + (high - to)) / (high - low);
  }

  /// By Green's theorem, a texel's share is the integral of clamp(x, 0, 1) dy along the outline.
  [[nodiscard]] VOXHOOD_HD Light sum_texels(const TextureLevel& level, const TexelRun& columns,
                                            const TexelRun& rows, const Polygon& outline,
                                            float orientation) const {
    LightMean mean;
    // Its weight is nothing beside any real share, and stands in if rounding leaves none.
    mean.add(texel_at(level, columns.first + static_cast<std::int32_t>(columns.center),
                      rows.first + static_cast<std::int32_t>(rows.center)),
             0x1p-60F);
    float shares[kMaxColumns];
    for (std::int32_t row = 0; row < rows.count; ++row) {
      for (std::int32_t column = 0; column < columns.count; ++column) shares[column] = 0;
      const Point2 start{0, static_cast<float>(row)};
      Point2 from = outline.corners[outline.count - 1] - start;
      for (std::uint32_t index = 0; index < outline.count; ++index) {
        const Point2 to = outline.corners[index] - start;
        add_edge(from, to, columns.count, shares);
        from = to;
      }
      for (std::int32_t column = 0; column < columns.count; ++column) {
        const float share = shares[column] * orientation;
        if (share > 0x1p-20F) mean.add(texel_at(level, columns.first + column, rows.first + row), share);
      }
    }
    return mean.result();
  }

  /// Adds the part of an edge that has y from 0 to 1.
  VOXHOOD_HD static void add_edge(Point2 from, Point2 to, std::int32_t columns,
                                  float (&shares)[kMaxColumns]) {
    const float first_y = smaller(larger(from.y, 0.0F), 1.0F);
    const float last_y = smaller(larger(to.y, 0.0F), 1.0F);
    if (first_y == last_y) return;
    const auto x_at = [&](float y) { return from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)); };
    const float first_x = x_at(first_y);
    const float last_x = x_at(last_y);
    for (std::int32_t column = 0; column < columns; ++column) {
      const auto left = static_cast<float>(column);
      shares[column] +=
          (last_y - first_y) * mean_clamped(smaller(first_x, last_x) - left, larger(first_x, last_x) - left);
    }
  }

  const Texture* texture_;
  const CoarseTexel* coarse_texels_;
  Wrap wrap_u_;
  Wrap wrap_v_;
};

}  // namespace voxhood::detail
