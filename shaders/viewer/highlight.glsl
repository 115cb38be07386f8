// Triangles in one colour, over the finished picture. All is in world space.
uniform vec3 eye;

#ifdef AS_VERTEX_SHADER
layout(location = 0) in vec3 position;  // In the mesh's own space.
uniform mat3 turn;
uniform vec3 place;
uniform mat3 to_screen;  // The inverse of the lens.

out vec3 point;

void main() {
  const float nearest = 1e-4;
  point = turn * position + place;
  vec3 seen = to_screen * (point - eye);
  gl_Position = vec4(seen.xy, seen.z - 2.0 * nearest, seen.z);
}
#else
layout(binding = 0) uniform sampler2D mean_image;
uniform vec2 pixel_scale;  // From this target's pixels to that image's.
uniform vec4 clip;         // What lies at dot(clip.xyz, point) > clip.w is cut away.
uniform float slack;       // How far behind the scene's surface a point still counts as seen.
uniform vec4 color;

in vec3 point;
out vec4 result;

void main() {
  if (dot(clip.xyz, point) > clip.w) discard;
  float scene = texelFetch(mean_image, ivec2(gl_FragCoord.xy * pixel_scale), 0).a;
  bool is_hidden = distance(point, eye) - slack > scene;
  result = vec4(color.rgb, is_hidden ? 0.25 * color.a : color.a);
}
#endif
