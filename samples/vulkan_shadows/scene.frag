#version 450
#extension GL_GOOGLE_include_directive : require
#include "voxhood.glsl"

layout(location = 0) in vec3 point;
layout(location = 0) out vec4 color;

float sunlight(vec3 point, vec3 to_sun) { return voxhood_cast_ray(0, point, to_sun, 100.0).is_hit ? 0.0 : 1.0; }

void main() {
  vec3 to_sun = normalize(vec3(-0.5, 1.0, 0.3));
  vec3 normal = normalize(cross(dFdy(point), dFdx(point)));
  // The ray starts two voxels out, since the surface lies within its own voxels.
  float sun = max(dot(normal, to_sun), 0.0) * sunlight(point + 0.02 * normal, to_sun);
  color = vec4(vec3(0.15, 0.2, 0.3) + vec3(0.8, 0.7, 0.5) * sun, 1.0);
}
