// Casts a pixel's rays: one from the eye, one to the sun and one to the sky. Each pixel of a 4x4 tile sends
// the last two in another direction, and light.glsl averages them.
uniform ivec2 rows;   // The first to trace, and the one after the last.
uniform vec2 jitter;  // From 0 to 1.
uniform float resolution;
uniform vec3 sun;
uniform bool casts_shadows;

// What original.glsl has drawn.
layout(binding = 2) uniform sampler2D original_shapes;
layout(binding = 3) uniform sampler2D original_colors;

struct Pixel {
  vec4 surface;  // Its linear colour, and the sun's cosine. For the ground that is minus its opacity.
  vec4 light;    // Its distance in world units; whether it sees the sky and the sun; how far it faces up.
};

// One of 16 points, spread evenly over the unit sphere.
vec3 point_for(ivec2 pixel) {
  float turn = float(((pixel.x & 3) * 5 + (pixel.y & 3) * 4) & 15);
  float height = 1.0 - (turn + jitter.y) / 8.0;
  float angle = 2.39996 * turn + 6.28319 * jitter.x;
  return vec3(cos(angle), 0.0, sin(angle)) * sqrt(max(1.0 - height * height, 0.0)) + vec3(0.0, height, 0.0);
}

// Its shadows are those of the voxels, so the rays start clear of them.
Surface original_at(ivec2 pixel, vec3 direction) {
  vec4 shape = texelFetch(original_shapes, pixel, 0);
  if (shape.w == 0.0) return NOTHING;
  vec3 color = pow(texelFetch(original_colors, pixel, 0).rgb, vec3(2.2));
  return Surface(true, true, shape.w, color, shape.xyz, shape.xyz,
                 eye + direction * shape.w + 2.0 * shape.xyz);
}

Pixel trace(ivec2 pixel) {
  vec2 share_of_screen = (vec2(pixel) + jitter) / vec2(size);
  vec3 direction = direction_at(share_of_screen);
  float to_ground = direction.y < 0.0 && eye.y > 0.0 ? -eye.y / direction.y : FAR;
  Surface surface =
      shows_original(share_of_screen) ? original_at(pixel, direction) : surface_at(pixel, direction);
  Pixel result = Pixel(vec4(0.0, 0.0, 0.0, -1e-6), vec4(FAR, 1.0, 1.0, 1.0));
  vec3 normal = surface.is_hit ? surface.normal : vec3(0.0, 1.0, 0.0);
  vec3 start = surface.is_hit ? surface.start : eye + direction * to_ground;

  if (surface.is_hit) {
    // Under this much sun and the whole sky, a surface has about its own colour.
    const float neutral_sun = 0.36;
    result.surface = vec4(surface.color, surface.is_lit ? max(dot(surface.shading, sun), 0.0) : neutral_sun);
    result.light.xw =
        vec2(surface.distance / resolution, surface.is_lit ? 0.5 + 0.5 * surface.shading.y : 1.0);
    if (!surface.is_lit) return result;
  } else {
    float opacity = to_ground < FAR ? exp(-0.7 * dot(start, start) / (resolution * resolution)) : 0.0;
    if (opacity < 0.004) return result;
    result.surface = vec4(0.058, 0.068, 0.098, -opacity);
    result.light.x = to_ground / resolution;
  }

  vec3 spread = point_for(pixel);
  // One loop, so that the shader holds one more copy of the walk and not two.
  for (int ray = casts_occlusion ? 0 : 1; ray < (casts_shadows && dot(normal, sun) > -0.1 ? 2 : 1); ++ray) {
    vec3 aim = normalize(ray == 0 ? normal + 0.98 * spread : sun + 0.07 * spread);
    float max_distance = ray == 0 ? (surface.is_hit ? 0.16 : 0.6) * resolution : FAR;
    float seen = seen_along(start, aim, max_distance, ray == 0 ? 0.25 * dot(aim, normal) : 0.02);
    result.light.yz = ray == 0 ? vec2(seen, 1.0) : vec2(result.light.y, seen);
  }
  if (casts_shadows && dot(normal, sun) <= -0.1) result.light.z = 0.0;
  return result;
}

#ifdef AS_COMPUTE_SHADER
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2D surface_image;
layout(binding = 1, rgba32f) writeonly uniform image2D light_image;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, rows.x);
  if (pixel.x >= size.x || pixel.y >= rows.y) return;
  Pixel result = trace(pixel);
  imageStore(surface_image, pixel, result.surface);
  imageStore(light_image, pixel, result.light);
}
#else
layout(location = 0) out vec4 surface;
layout(location = 1) out vec4 light;

void main() {
  Pixel result = trace(ivec2(gl_FragCoord.xy));
  surface = result.surface;
  light = result.light;
}
#endif
