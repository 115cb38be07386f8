// A field's smooth surface, its slice, or the mesh that mesh.glsl has drawn.
uniform float offset;  // The distance on the surface that is shown.

#ifdef SHOWS_MESH
layout(binding = 1) uniform sampler2D mesh_image;
#endif

// The channels of the eight voxels around the point, blended so that they show no cubes.
vec3 blended_channels(VoxhoodHit hit) {
  vec3 lowest = floor(hit.point - 0.5);
  vec3 within = hit.point - 0.5 - lowest;
  vec4 sum = vec4(FULL_CELL, 1.0) * 1e-4;
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 aside = ivec3(corner) >> ivec3(0, 1, 2) & 1;
    uint index = voxhood_index_of_voxel(0, voxel_at(lowest) + aside);
    if (is_blank(index)) continue;
    vec3 shares = mix(1.0 - within, within, vec3(aside));
    sum += vec4(color_of(hit, index, hit.normal), 1.0) * shares.x * shares.y * shares.z;
  }
  return sum.rgb / sum.a;
}

vec3 color_of_field(VoxhoodHit hit) {
  if (colors_by_table()) return color_in_table(hit);
  if (hit.started_inside) return FULL_CELL;
  return coloring == BY_NORMAL ? 0.5 + 0.5 * hit.normal : blended_channels(hit);
}

Surface surface_at(ivec2 pixel, vec3 direction) {
  float shade = 1.0;
#ifdef SHOWS_MESH
  vec4 drawn = texelFetch(mesh_image, pixel, 0);
  if (drawn.w == 0.0) return NOTHING;
  vec3 point = eye + direction * abs(drawn.w);
  VoxhoodHit hit = VoxhoodHit(true, false, abs(drawn.w), point, normalize(drawn.xyz), voxel_at(point), 0u);
  // No light reaches the inner side, which the plane has opened.
  bool is_lit = drawn.w > 0.0;
  shade = length(drawn.xyz) * (is_lit ? 1.0 : 0.04 + 0.16 * abs(dot(hit.normal, direction)));
#else
  VoxhoodHit hit = cast_ray(eye, direction, FAR);
#ifdef SHOWS_SLICE
  Surface slice = slice_at(direction, hit);
  if (slice.is_hit) return slice;
#endif
  if (!hit.is_hit) return NOTHING;
  bool is_lit = true;
#endif
  vec3 color = shade * marked(color_of_field(hit), hit.voxel);
  return Surface(true, is_lit, hit.distance, color, hit.normal, hit.normal, hit.point + 0.5 * hit.normal);
}

// One cone of those that voxhood_field_soft_shadow and voxhood_field_ambient_occlusion add up. The
// neighbouring pixels take the others.
float seen_along(vec3 start, vec3 aim, float max_distance, float slope) {
  vec2 kept = kept_part(start, aim, max_distance);
  VoxhoodDetailCone cone =
      VoxhoodDetailCone(vec3(base) + start + aim * kept.x, aim, kept.y - kept.x, slope, max_distance < FAR);
  return voxhood_detail_openness(0, cone, offset);
}
