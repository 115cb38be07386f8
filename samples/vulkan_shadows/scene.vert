#version 450

layout(location = 0) in vec3 position;
layout(location = 0) out vec3 point;

// It looks down at a slant.
void main() {
  point = position;
  vec3 seen = mat3(0.8, -0.36, 0.48, 0.0, 0.8, 0.6, -0.6, -0.48, 0.64) * position;
  gl_Position = vec4(0.7 * seen.x, -0.7 * seen.y, 0.5 - 0.2 * seen.z, 1.0);
}
