// The tests' shader, as each compiler has compiled it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace voxhood::test {

struct Language {
  std::string_view name;
  std::span<const std::uint32_t> spirv;
  std::uint32_t grid;  ///< The element of the binding that the shader asks about.
};

/// GLSL, HLSL, and Slang if its compiler was found.
std::span<const Language> languages();

}  // namespace voxhood::test
