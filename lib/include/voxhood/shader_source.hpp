// The shader code that queries a shader block. docs/shaders.md is the manual.
#pragma once

#include <string_view>

namespace voxhood {

/// The text of voxhood.glsl, for OpenGL and Vulkan. Put it after a shader's #version.
std::string_view glsl_source();

/// The text of voxhood.hlsl, which Slang takes too.
std::string_view hlsl_source();

}  // namespace voxhood
