// Draws a model's own triangles with their material, for trace.glsl to light. All is in voxel space.
uniform vec3 eye;

#ifdef AS_VERTEX_SHADER
layout(std430, binding = SOURCE_BINDING) restrict readonly buffer Posed { uvec4 posed[]; };
layout(location = 0) in uint vertex;
layout(location = 1) in vec2 place_in_image;
uniform mat3 turn;
uniform vec3 place;
uniform mat3 to_screen;  // The inverse of the lens, moved by the pixel's jitter.

out vec3 point;
out vec2 tex_coord;
out vec4 vertex_color;  // Linear.

void main() {
  const float nearest = 0.01;
  point = turn * uintBitsToFloat(posed[vertex].xyz) + place;
  tex_coord = place_in_image;
  vec4 srgb = unpackUnorm4x8(posed[vertex].w);
  vec3 curved = pow((srgb.rgb + 0.055) / 1.055, vec3(2.4));
  vertex_color = vec4(mix(curved, srgb.rgb / 12.92, lessThan(srgb.rgb, vec3(0.04045))), srgb.a);
  vec3 seen = to_screen * (point - eye);
  gl_Position = vec4(seen.xy, seen.z - 2.0 * nearest, seen.z);
}

#else
layout(binding = 0) uniform sampler2D image;
uniform bool has_image;
uniform bool is_cloud;
uniform vec4 base_color;
uniform int alpha_mode;
uniform float alpha_cutoff;
uniform vec4 clip;
uniform vec2 jitter;

// In the order of AlphaMode.
const int MASK = 1;
const int BLEND = 2;

in vec3 point;
in vec2 tex_coord;
in vec4 vertex_color;
layout(location = 0) out vec4 shape;  // The normal on the eye's side, and the distance.
layout(location = 1) out vec4 color;  // In sRGB, as a voxel's.

void main() {
  const float farthest = 1e7;
  vec4 texel = has_image ? texture(image, tex_coord) : vec4(1.0);
  vec3 across = cross(dFdx(point), dFdy(point));
  float alpha = base_color.a * (has_image ? texel.a : vertex_color.a);
  // A blended surface shows in its share of the samples.
  float chance = fract(dot(gl_FragCoord.xy, vec2(0.75488, 0.56984)) + jitter.x);
  if (alpha_mode == MASK ? alpha < alpha_cutoff : alpha_mode == BLEND && alpha <= chance) discard;
  if (dot(clip.xyz, point) > clip.w) discard;

  shape =
      vec4(normalize(is_cloud || dot(across, across) < 1e-20 ? eye - point : across), distance(point, eye));
  vec3 light = base_color.rgb * texel.rgb * vertex_color.rgb;
  color = vec4(
      mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308))), 1.0);
  gl_FragDepth = shape.w / farthest;
}
#endif
