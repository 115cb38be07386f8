// Spheres and glowing dots, as squares that face the eye. All is in the scene's units.
uniform vec3 eye;
uniform mat3 lens;
uniform bool glows;

#ifdef AS_VERTEX_SHADER
layout(std430, binding = SOURCE_BINDING) restrict readonly buffer Markers { vec4 markers[]; };
uniform float least_radius;  // At a distance of 1.
uniform vec4 clip;           // Markers at dot(clip.xyz, point) > clip.w are cut away.

out vec2 aside;
flat out vec2 distance_and_radius;

void main() {
  vec4 marker = markers[gl_VertexID / 6];
  int corner = gl_VertexID % 6 % 3 + gl_VertexID % 6 / 3;
  aside = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
  vec3 toward = marker.xyz - eye;
  distance_and_radius = vec2(length(toward), marker.w);
  float radius = max(marker.w, least_radius * length(toward)) * (glows ? 2.5 : 1.0);
  toward += radius * (aside.x * normalize(lens[0]) + aside.y * normalize(lens[1]));
  vec3 place = inverse(lens) * toward;
  gl_Position = dot(clip.xyz, marker.xyz) > clip.w ? vec4(0.0) : vec4(place.xy, 0.0, place.z);
}
#else
layout(binding = 0) uniform sampler2D mean_image;
uniform vec2 pixel_scale;  // From this target's pixels to that image's.
uniform vec3 color;
uniform vec3 sun;

in vec2 aside;
flat in vec2 distance_and_radius;
out vec4 result;

void main() {
  float spread = length(aside);
  float bulge = sqrt(max(1.0 - spread * spread, 0.0));
  float scene = texelFetch(mean_image, ivec2(gl_FragCoord.xy * pixel_scale), 0).a;
  bool is_hidden = distance_and_radius.x - distance_and_radius.y * (glows ? 7.0 : bulge) > scene;
  if (glows) {
    float core = 1.0 - smoothstep(0.2, 0.45, spread);
    float halo = 0.1 * pow(bulge, 6.0);
    result = is_hidden ? vec4(color, 0.45 * halo) : vec4(mix(color, vec3(1.0), 0.45 * core), max(core, halo));
    return;
  }
  vec3 back = -normalize(cross(lens[1], lens[0]));
  vec3 normal = aside.x * normalize(lens[0]) + aside.y * normalize(lens[1]) + bulge * back;
  float shine = pow(max(dot(normal, normalize(sun + back)), 0.0), 40.0);
  vec3 lit = pow(color, vec3(2.2)) * (0.2 + 0.1 * normal.y + 0.7 * max(dot(normal, sun), 0.0)) + 0.5 * shine;
  result =
      vec4(pow(lit, vec3(1.0 / 2.2)), is_hidden ? 0.0 : clamp((1.0 - spread) / fwidth(spread), 0.0, 1.0));
}
#endif
