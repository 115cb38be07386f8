// Up to 255 colours for any number, by median cut (Heckbert 1982).
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "voxhood/attributes.hpp"

namespace voxhood::detail {

class Palette {
 public:
  void add(Color color) { indices_.try_emplace(code_of(color)); }

  /// The last entry is not used.
  std::array<Color, 256> choose() {
    std::vector<std::uint32_t> codes;
    codes.reserve(indices_.size());
    for (const auto& [code, index] : indices_) codes.push_back(code);
    std::vector<Group> groups;
    if (!codes.empty()) groups.push_back(group_of(codes));
    while (groups.size() < std::min<std::size_t>(codes.size(), 255)) {
      Group& widest = *std::ranges::max_element(groups, {}, &Group::width);
      const std::span<std::uint32_t> all = widest.codes;
      std::ranges::sort(all, {},
                        [&](std::uint32_t code) { return std::pair(part_of(code, widest.part), code); });
      widest = group_of(all.first(all.size() / 2));
      groups.push_back(group_of(all.subspan(all.size() / 2)));
    }
    std::array<Color, 256> colors{};
    for (std::size_t index = 0; index < groups.size(); ++index) {
      for (const std::uint32_t code : groups[index].codes) indices_[code] = static_cast<std::uint8_t>(index);
      colors[index] = groups[index].middle;
    }
    return colors;
  }

  /// After `choose`, for a colour that was added.
  [[nodiscard]] std::uint8_t index_of(Color color) const { return indices_.at(code_of(color)); }

 private:
  struct Group {
    std::span<std::uint32_t> codes;
    Color middle;
    int width = 0;
    int part = 0;  ///< In which it is widest.
  };

  static std::uint32_t code_of(Color color) { return color.red + 256U * (color.green + 256U * color.blue); }
  static int part_of(std::uint32_t code, int part) { return static_cast<int>(code >> 8 * part & 255); }

  static Group group_of(std::span<std::uint32_t> codes) {
    Group group{codes, {}};
    const auto middle = [&](int part) {
      const auto [low, high] =
          std::ranges::minmax(codes, {}, [&](std::uint32_t code) { return part_of(code, part); });
      const int width = part_of(high, part) - part_of(low, part);
      if (width > group.width) group = {codes, {}, width, part};
      return static_cast<std::uint8_t>(part_of(low, part) + width / 2);
    };
    group.middle = {middle(0), middle(1), middle(2), 255};
    return group;
  }

  std::unordered_map<std::uint32_t, std::uint8_t> indices_;
};

}  // namespace voxhood::detail
