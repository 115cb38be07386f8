// Averages the sun and sky rays of each 4x4 pixels, lights the surface, and adds it to the samples so far.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) readonly uniform image2D surface_image;
layout(binding = 1, rgba32f) readonly uniform image2D light_image;
layout(binding = 2, rgba32f) uniform image2D mean_image;  // A linear colour, and the distance.
layout(binding = 3, rgba8) writeonly uniform image2D color_image;

uniform ivec2 size;
uniform int earlier_samples;

// The shares of the sky and of the sun that a pixel sees. Neighbours count only at about its own distance.
vec2 visibility_at(ivec2 pixel, float own_distance) {
  vec3 sum = vec3(0.0);
  for (int y = -1; y < 3; ++y) {
    for (int x = -1; x < 3; ++x) {
      vec4 other = imageLoad(light_image, clamp(pixel + ivec2(x, y), ivec2(0), size - 1));
      if (abs(other.x - own_distance) <= own_distance * 16.0 / float(size.y)) sum += vec3(other.yz, 1.0);
    }
  }
  return sum.xy / sum.z;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  vec4 surface = imageLoad(surface_image, pixel);
  vec4 light = imageLoad(light_image, pixel);
  vec2 aside = vec2(pixel) / vec2(size) - vec2(0.5, 0.55);
  vec3 color =
      mix(vec3(0.019, 0.023, 0.036), vec3(0.005, 0.006, 0.011), smoothstep(0.0, 0.75, length(aside)));

  if (light.x < 1e8) {
    bool is_ground = surface.a < 0.0;
    vec2 seen = visibility_at(pixel, light.x);
    vec3 sky = mix(vec3(0.26, 0.25, 0.27), vec3(0.56, 0.60, 0.68), light.w) * mix(0.1, 1.0, seen.x * seen.x);
    vec3 sunlight = vec3(1.25, 1.15, 1.0) * seen.y * (is_ground ? 0.5 : surface.a);
    // The sheen shows the form of surfaces whose colour is dark.
    vec3 lit = surface.rgb * (sky + sunlight) + (is_ground ? vec3(0.0) : 0.03 * sunlight * sunlight);
    lit /= 1.0 + max(max(lit.r, max(lit.g, lit.b)) - 0.6, 0.0) * 0.75;
    color = mix(color, lit, is_ground ? -surface.a : 1.0);
  }
  vec4 mean = vec4(color, light.x);
  if (earlier_samples > 0) {
    mean = imageLoad(mean_image, pixel);
    mean.rgb += (color - mean.rgb) / float(earlier_samples + 1);
  }
  imageStore(mean_image, pixel, mean);
  // A little noise hides the steps in dark gradients.
  float dither = fract(dot(vec2(pixel), vec2(0.75488, 0.56984))) - 0.5;
  imageStore(color_image, pixel, vec4(pow(mean.rgb, vec3(1.0 / 2.2)) + dither / 255.0, 1.0));
}
