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
  LinearForm place;  ///< Of the polygon's points, in texels from the first one's start.

  /// Over the polygon, `coordinate` differs from its offset by `low` to `high`, and by less than 128.
  VOXHOOD_HD static TexelRun of(const LinearForm& coordinate, float low, float high, std::int32_t size,
                                Wrap wrap) {
    // An equivalent offset, whose texels fit in 32 bits.
    const float period = wrap == Wrap::mirror ? 2 : 1;
    const float periods = std::floor(coordinate.offset * (wrap == Wrap::mirror ? 0.5F : 1));
    const float near_image = wrap == Wrap::clamp ? smaller(larger(coordinate.offset, -128.0F), 128.0F)
                                                 : coordinate.offset - period * periods;
    const float center = near_image * static_cast<float>(size);
    const float whole = std::floor(center);
    // Shrinking the polygon a little keeps out the texels that only rounding would bring in.
    const float scale = static_cast<float>(size) * (63.0F / 64);
    const float before = std::floor(center - whole + low * scale);
    return {static_cast<std::int32_t>(whole) + static_cast<std::int32_t>(before),
            static_cast<std::int32_t>(std::floor(center - whole + high * scale) - before) + 1,
            {coordinate.slope * scale, center - whole - before}};
  }

  /// Gives a polygon some width where its texture coordinates lie on a line, as in a strip of colours.
  VOXHOOD_HD void spread_across(const TexelRun& other, const Polygon& outline) {
    const Point2 along = other.place.slope;
    float extent = 0x1p-100F;
    for (std::uint32_t index = 0; index < outline.count; ++index) {
      extent = larger(extent, std::fabs(cross(along, outline.corners[index])));
    }
    const Point2 across = Point2{-along.y, along.x} * (1 / extent);
    // Within one texel, any width is exact.
    place = count == 1
                ? LinearForm{across * 0.5F, 0.5F}
                : LinearForm{place.slope + across * (cross(along, place.slope) < 0 ? -0x1p-7F : 0x1p-7F),
                             place.offset};
  }
};

VOXHOOD_HD inline std::int32_t wrapped(std::int32_t texel, std::int32_t count, Wrap wrap) {
  if (texel >= 0 && texel < count) return texel;
  if (wrap == Wrap::clamp) return texel < 0 ? -1 : count;
  const std::int32_t period = wrap == Wrap::mirror ? 2 * count : count;
  const std::int32_t within = (texel % period + period) % period;
  return within < count ? within : period - 1 - within;
}

class TextureFilter {
 public:
  VOXHOOD_HD TextureFilter(const Texture& texture, const CoarseTexel* coarse_texels, Wrap wrap_u, Wrap wrap_v)
      : texture_(&texture), coarse_texels_(coarse_texels), wrap_u_(wrap_u), wrap_v_(wrap_v) {}

  /// The forms give the texture coordinates of the outline's points, and must be finite. The outline
  /// surrounds (0, 0), and is used up.
  [[nodiscard]] VOXHOOD_HD Light mean(LinearForm u, LinearForm v, Polygon& outline) const {
    Point2 low{};
    Point2 high{};
    VOXHOOD_NO_UNROLL
    for (std::uint32_t index = 0; index < outline.count; ++index) {
      const Point2 step{u.along(outline.corners[index]), v.along(outline.corners[index])};
      low = {lower_of(low.x, step.x), lower_of(low.y, step.y)};
      high = {upper_of(high.x, step.x), upper_of(high.y, step.y)};
    }
    const TextureLevel level(*texture_, coarse_texels_, level_for(high - low));
    if (level.width == 1 && level.height == 1) {
      if (wrap_u_ != Wrap::clamp && wrap_v_ != Wrap::clamp) return level.at(0, 0);
      limit_span(u, low.x, high.x);
      limit_span(v, low.y, high.y);
    }

    TexelRun columns = TexelRun::of(u, low.x, high.x, level.width, wrap_u_);
    TexelRun rows = TexelRun::of(v, low.y, high.y, level.height, wrap_v_);
    if (columns.count == 1 && rows.count == 1) return texel_at(level, columns.first, rows.first);

    const float area = outline.measures().area;
    if (std::fabs(area * cross(columns.place.slope, rows.place.slope)) < kLeastArea) {
      if (columns.count > rows.count) {
        rows.spread_across(columns, outline);
      } else {
        columns.spread_across(rows, outline);
      }
    }
    for (std::uint32_t index = 0; index < outline.count; ++index) {
      outline.corners[index] = {columns.place.at(outline.corners[index]),
                                rows.place.at(outline.corners[index])};
    }
    const bool is_clockwise = (area < 0) != (cross(columns.place.slope, rows.place.slope) < 0);
    const float orientation = is_clockwise ? -1.0F : 1.0F;
    return columns.count <= 2 && rows.count <= 2 ? sum_four_texels(level, columns, rows, outline, orientation)
                                                 : sum_texels(level, columns, rows, outline, orientation);
  }

 private:
  static constexpr float kMaxTexels = 81;
  static constexpr std::int32_t kMaxColumns = 32;

  /// In texels. Below it, the shares would drown in rounding.
  static constexpr float kLeastArea = 0x1p-8F;
  static constexpr float kLeastShare = 0x1p-20F;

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

  /// No level is coarser than the last, so there the image grows about its middle until few enough fit.
  VOXHOOD_HD static void limit_span(LinearForm& coordinate, float& low, float& high) {
    constexpr float kMaxSpan = 8;
    if (high - low <= kMaxSpan) return;
    const float scale = kMaxSpan / (high - low);
    coordinate = {coordinate.slope * scale, 0.5F + (coordinate.offset - 0.5F) * scale};
    low *= scale;
    high *= scale;
  }

  [[nodiscard]] VOXHOOD_HD Light texel_at(const TextureLevel& level, std::int32_t x, std::int32_t y) const {
    return level.at(wrapped(x, level.width, wrap_u_), wrapped(y, level.height, wrap_v_));
  }

  /// Most images have fewer texels than the surface has voxels, and this takes one short loop.
  [[nodiscard]] VOXHOOD_HD Light sum_four_texels(const TextureLevel& level, const TexelRun& columns,
                                                 const TexelRun& rows, const Polygon& outline,
                                                 float orientation) const {
    const Polygon::Quadrants shares = outline.quadrants_around({1, 1});
    const std::int32_t x[2] = {wrapped(columns.first, level.width, wrap_u_),
                               wrapped(columns.first + columns.count - 1, level.width, wrap_u_)};
    const std::int32_t y[2] = {wrapped(rows.first, level.height, wrap_v_),
                               wrapped(rows.first + rows.count - 1, level.height, wrap_v_)};
    LightMean mean;
    VOXHOOD_UNROLL
    for (int texel = 0; texel < 4; ++texel) {
      const float share = shares.areas[texel] * orientation;
      mean.add(level.at(x[texel % 2], y[texel / 2]), share > kLeastShare ? share : 0);
    }
    return mean.is_empty() ? level.at(x[0], y[0]) : mean.result();
  }

  /// By Green's theorem, a texel's share is the integral of clamp(x, 0, 1) dy along the outline. As in a font
  /// rasteriser, each edge notes only how that changes from one texel of a row to the next.
  [[nodiscard]] VOXHOOD_HD Light sum_texels(const TextureLevel& level, const TexelRun& columns,
                                            const TexelRun& rows, const Polygon& outline,
                                            float orientation) const {
    LightMean mean;
    float changes[kMaxColumns + 1];
    for (std::int32_t column = 0; column <= columns.count; ++column) changes[column] = 0;
    for (std::int32_t row = 0; row < rows.count; ++row) {
      const Point2 start{0, static_cast<float>(row)};
      Point2 from = outline.corners[outline.count - 1] - start;
      for (std::uint32_t index = 0; index < outline.count; ++index) {
        const Point2 to = outline.corners[index] - start;
        add_edge(from, to, columns.count, changes);
        from = to;
      }
      const std::int32_t y = wrapped(rows.first + row, level.height, wrap_v_);
      float share = 0;
      for (std::int32_t column = 0; column < columns.count; ++column) {
        share -= changes[column] * orientation;
        changes[column] = 0;
        if (share > kLeastShare) {
          mean.add(level.at(wrapped(columns.first + column, level.width, wrap_u_), y), share);
        }
      }
    }
    return mean.is_empty() ? texel_at(level, columns.first, rows.first) : mean.result();
  }

  /// Adds the part of an edge that has y from 0 to 1.
  VOXHOOD_HD static void add_edge(Point2 from, Point2 to, std::int32_t columns,
                                  float (&changes)[kMaxColumns + 1]) {
    const float first_y = smaller(larger(from.y, 0.0F), 1.0F);
    const float last_y = smaller(larger(to.y, 0.0F), 1.0F);
    const float rise = last_y - first_y;
    if (std::fabs(rise) < 0x1p-30F) return;
    const float slope = (to.x - from.x) / (to.y - from.y);
    const auto x_at = [&](float y) {
      return smaller(larger(from.x + slope * (y - from.y), 0.0F), static_cast<float>(columns));
    };
    float left = smaller(x_at(first_y), x_at(last_y));
    const float right = larger(x_at(first_y), x_at(last_y));
    std::int32_t column = smaller(static_cast<std::int32_t>(left), columns - 1);
    const auto add = [&](float end, float part_rise) {
      const float beyond = part_rise * ((left + end) / 2 - static_cast<float>(column));
      changes[column] += part_rise - beyond;
      changes[column + 1] += beyond;
    };
    float rest = rise;
    while (right > static_cast<float>(column + 1)) {
      const auto end = static_cast<float>(column + 1);
      const float part_rise = rest * ((end - left) / (right - left));
      add(end, part_rise);
      rest -= part_rise;
      left = end;
      ++column;
    }
    add(right, rest);
  }

  const Texture* texture_;
  const CoarseTexel* coarse_texels_;
  Wrap wrap_u_;
  Wrap wrap_v_;
};

}  // namespace voxhood::detail
