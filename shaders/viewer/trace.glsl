// Casts a pixel's rays: one from the eye, one to the sun and one to the sky. Each pixel of a 4x4 tile sends
// the last two in another direction, and light.glsl averages them.
layout(std430, binding = INSTANCE_IDS_BINDING) restrict readonly buffer InstanceIds { uint instance_ids[]; };
layout(std430, binding = NORMALS_BINDING) restrict readonly buffer Normals { float normals[]; };
layout(std430, binding = COLORS_BINDING) restrict readonly buffer Colors { uint colors[]; };

uniform ivec2 size;
uniform ivec2 rows;   // The first to trace, and the one after the last.
uniform vec2 jitter;  // From 0 to 1.
uniform float resolution;
uniform vec3 sun;
uniform int coloring;
uniform bool casts_shadows;
uniform bool casts_occlusion;
uniform ivec4 selected;  // A voxel, and whether there is one.
uniform vec3 ramp[RAMP_STOPS];
uniform vec3 instance_colors[INSTANCE_COLORS];

// In the order of Coloring.
const int BY_PROBE = 0;
const int BY_READS = 1;
const int BY_INSTANCE = 2;
const int BY_NORMAL = 3;

const vec3 FULL_CELL = vec3(0.42, 0.44, 0.50);

struct Pixel {
  vec4 surface;  // Its linear colour, and the sun's cosine. For the ground that is minus its opacity.
  vec4 light;    // Its distance in world units; whether it sees the sky and the sun; how far it faces up.
};

vec3 ramp_at(uint count, float most) {
  float place = min(log2(1.0 + RAMP_BEND * float(count) / most) / log2(1.0 + RAMP_BEND), 0.9999) *
                float(RAMP_STOPS - 1);
  return mix(ramp[int(place)], ramp[int(place) + 1], fract(place));
}

vec3 color_of(VoxhoodHit hit, uint index, vec3 normal) {
  if (coloring == BY_READS) return ramp_at(hit.reads, MOST_READS);
  if (coloring == BY_PROBE) {
    VoxhoodDetailProbe probe = probe_for(hit.voxel);
    if (probe.mask == uvec2(0u)) return FULL_CELL;
    // Only linear probing wraps around, and it reads every slot on its way.
    return ramp_at(probe.last >= probe.home ? probe.last - probe.home : probe.reads - 1u,
                   MOST_PROBE_DISTANCE);
  }
  if (index == VOXHOOD_NO_INDEX || instance_ids[index] == VOXHOOD_NO_INDEX) return FULL_CELL;
  if (coloring == BY_INSTANCE) return instance_colors[instance_ids[index] % uint(INSTANCE_COLORS)];
  return coloring == BY_NORMAL ? 0.5 + 0.5 * normal : unpackUnorm4x8(colors[index]).rgb;
}

// Darkens a face towards its edges, and more where a neighbour stands on it.
float shade_of_face(VoxhoodHit hit, float voxel_pixels) {
  ivec3 normal = ivec3(round(hit.normal));
  vec3 within = hit.point - vec3(hit.voxel) - 0.5;
  ivec3 toward = ivec3(sign(within));
  ivec3 first = abs(normal.yzx);
  ivec3 second = abs(normal.zxy);
  vec2 nearness = 2.0 * abs(vec2(dot(within, vec3(first)), dot(within, vec3(second))));
  vec3 shadows = vec3(nearness, nearness.x * nearness.y);
  float shadow = 0.0;
  for (int side = 0; side < 3; ++side) {
    ivec3 aside = toward * (first * int(side != 1) + second * int(side != 0));
    if (is_shown(hit.voxel + normal + aside)) shadow = max(shadow, shadows[side]);
  }
  float seam = smoothstep(1.0 - 2.0 / voxel_pixels, 1.0, max(nearness.x, nearness.y));
  return (1.0 - 0.4 * shadow * shadow) * (1.0 - 0.25 * seam * smoothstep(5.0, 14.0, voxel_pixels));
}

// One of 16 points, spread evenly over the unit sphere.
vec3 point_for(ivec2 pixel) {
  float turn = float(((pixel.x & 3) * 5 + (pixel.y & 3) * 4) & 15);
  float height = 1.0 - (turn + jitter.y) / 8.0;
  float angle = 2.39996 * turn + 6.28319 * jitter.x;
  return vec3(cos(angle), 0.0, sin(angle)) * sqrt(max(1.0 - height * height, 0.0)) + vec3(0.0, height, 0.0);
}

Pixel trace(ivec2 pixel) {
  vec3 direction = direction_at((vec2(pixel) + jitter) / vec2(size));
  float to_ground = direction.y < 0.0 && eye.y > 0.0 ? -eye.y / direction.y : FAR;
  VoxhoodHit hit = cast_ray(eye, direction, FAR);
  Pixel result = Pixel(vec4(0.0, 0.0, 0.0, -1e-6), vec4(FAR, 1.0, 1.0, 1.0));
  vec3 normal = vec3(0.0, 1.0, 0.0);
  vec3 start = eye + direction * to_ground;

  if (hit.is_hit) {
    uint index = voxhood_index_of_voxel(0, hit.voxel);
    vec3 of_triangle = vec3(0.0);
    if (index != VOXHOOD_NO_INDEX) {
      of_triangle = vec3(normals[3u * index], normals[3u * index + 1u], normals[3u * index + 2u]);
    }
    bool is_smooth = of_triangle != vec3(0.0) && !hit.started_inside;
    normal = is_smooth ? faceforward(of_triangle, direction - 0.3 * hit.normal, of_triangle) : hit.normal;
    vec3 color = pow(color_of(hit, index, of_triangle), vec3(2.2));
    if (selected.w != 0 && hit.voxel >> 2 == selected.xyz >> 2) {
      color = hit.voxel == selected.xyz ? vec3(1.6, 0.1, 0.2) : vec3(1.3);
    }

    // Faces that are only a pixel or two wide would make moire, so they give way to the triangle.
    float voxel_pixels = float(size.y) / (2.0 * length(lens[1]) * max(hit.distance, 1e-3));
    float detail = smoothstep(1.5, 5.0, voxel_pixels);
    if (detail > 0.0 && casts_occlusion) color *= mix(1.0, shade_of_face(hit, voxel_pixels), detail);
    vec3 shading = normalize(mix(normal, hit.normal, 0.6 * detail));
    result.surface = vec4(color, max(dot(shading, sun), 0.0));
    result.light.xw = vec2(hit.distance / resolution, 0.5 + 0.5 * shading.y);
    // Far enough out that the steps of a slope do not shade each other.
    start = is_smooth ? vec3(hit.voxel) + 0.5 + 2.0 * normal : hit.point + 0.02 * normal;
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
    float max_distance = ray == 0 ? (hit.is_hit ? 0.16 : 0.6) * resolution : FAR;
    VoxhoodHit blocker = cast_ray(start, aim, max_distance);
    float seen = blocker.is_hit && !blocker.started_inside ? pow(blocker.distance / max_distance, 2.0) : 1.0;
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
