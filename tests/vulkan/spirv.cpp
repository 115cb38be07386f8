#include "vulkan/spirv.hpp"

namespace voxhood::test {

std::span<const Language> languages() {
  static constexpr std::uint32_t kGlsl[] = {
#include "glsl.inc"
  };
  static constexpr std::uint32_t kHlsl[] = {
#include "hlsl.inc"
  };
#ifdef VOXHOOD_WITH_SLANG
  static constexpr std::uint32_t kSlang[] = {
#include "slang.inc"
  };
#endif
  static constexpr Language kLanguages[] = {
      {"GLSL", kGlsl, 1},
      {"HLSL", kHlsl, 0},
#ifdef VOXHOOD_WITH_SLANG
      {"Slang", kSlang, 1},
#endif
  };
  return kLanguages;
}

}  // namespace voxhood::test
