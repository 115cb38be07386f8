// Splits the group of colours with the largest squared error at its mean, until there are 255 groups. Then
// each colour takes the nearest of their means. All sums are integers, so no order of colours matters.
#include "io/vox/palette.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace voxhood::detail {
namespace {

struct CountedColor {
  std::uint32_t code;
  std::uint32_t count;

  [[nodiscard]] std::int32_t part(std::size_t number) const {
    return static_cast<std::int32_t>(code >> 8 * number & 255);
  }
};

class ColorGroup {
 public:
  explicit ColorGroup(std::span<CountedColor> colors) : colors_(colors) {
    for (const CountedColor& color : colors) {
      count_ += color.count;
      for (std::size_t part = 0; part < 3; ++part) {
        sums_[part] += std::int64_t{color.count} * color.part(part);
      }
    }
    for (std::size_t part = 0; part < 3; ++part) {
      mean_[part] = static_cast<std::int32_t>((sums_[part] + count_ / 2) / count_);
      for (const CountedColor& color : colors) {
        const std::int64_t difference = color.part(part) - mean_[part];
        errors_[part] += color.count * difference * difference;
      }
    }
  }

  [[nodiscard]] std::int64_t error() const { return errors_[0] + errors_[1] + errors_[2]; }

  [[nodiscard]] Color mean() const {
    const auto byte = [&](std::size_t part) { return static_cast<std::uint8_t>(mean_[part]); };
    return {byte(0), byte(1), byte(2), 255};
  }

  [[nodiscard]] std::int32_t squared_distance_to(const CountedColor& color) const {
    const auto square = [&](std::size_t part) {
      return (color.part(part) - mean_[part]) * (color.part(part) - mean_[part]);
    };
    return square(0) + square(1) + square(2);
  }

  /// Keeps the lower colours, and returns the others. There must be at least two.
  ColorGroup split() {
    const auto part = static_cast<std::size_t>(std::ranges::max_element(errors_) - errors_.begin());
    const std::span<CountedColor> upper = std::ranges::partition(
        colors_, [&](const CountedColor& color) { return color.part(part) * count_ <= sums_[part]; });
    *this = ColorGroup(colors_.first(colors_.size() - upper.size()));
    return ColorGroup(upper);
  }

 private:
  std::span<CountedColor> colors_;
  std::int64_t count_ = 0;
  std::array<std::int64_t, 3> sums_{};
  std::array<std::int32_t, 3> mean_{};
  std::array<std::int64_t, 3> errors_{};
};

}  // namespace

Palette::Palette(Counts counts) : indices_(std::move(counts.by_code_)) {
  std::vector<CountedColor> counted;
  counted.reserve(indices_.size());
  for (const auto& [code, count] : indices_) counted.push_back({code, count});
  if (counted.empty()) return;
  std::vector<ColorGroup> groups{ColorGroup(counted)};
  while (groups.size() < std::min<std::size_t>(counted.size(), 255)) {
    groups.push_back(std::ranges::max_element(groups, {}, &ColorGroup::error)->split());
  }
  std::ranges::transform(groups, colors_.begin(), &ColorGroup::mean);
  for (auto& [code, index] : indices_) {
    // With the index in the low byte, the least of these numbers names the nearest mean.
    std::int32_t least = INT32_MAX;
    std::int32_t number = 0;
    for (const ColorGroup& group : groups) {
      least = std::min(least, group.squared_distance_to({code, 1}) << 8 | number++);
    }
    index = static_cast<std::uint32_t>(least & 255);
  }
}

}  // namespace voxhood::detail
