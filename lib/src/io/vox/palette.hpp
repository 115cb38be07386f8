#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "voxhood/attributes.hpp"

namespace voxhood::detail {

/// Up to 255 opaque colours that stand for any number. They are exact if there are no more than that.
class Palette {
 public:
  class Counts {
   public:
    void add(Color color) { ++by_code_[code_of(color)]; }

   private:
    friend class Palette;
    std::unordered_map<std::uint32_t, std::uint32_t> by_code_;
  };

  explicit Palette(Counts counts);

  /// The last entry is not used.
  [[nodiscard]] const std::array<Color, 256>& colors() const { return colors_; }

  /// For a colour that was counted.
  [[nodiscard]] std::uint32_t index_of(Color color) const { return indices_.at(code_of(color)); }

 private:
  static std::uint32_t code_of(Color color) { return color.red + 256U * (color.green + 256U * color.blue); }

  std::array<Color, 256> colors_{};
  std::unordered_map<std::uint32_t, std::uint32_t> indices_;
};

}  // namespace voxhood::detail
