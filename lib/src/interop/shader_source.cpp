#include "voxhood/shader_source.hpp"

namespace voxhood {

std::string_view glsl_source() {
  return
#include "voxhood.glsl.inc"
      ;
}

std::string_view hlsl_source() {
  return
#include "voxhood.hlsl.inc"
      ;
}

}  // namespace voxhood
