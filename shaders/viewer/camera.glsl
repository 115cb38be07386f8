// Rays from the eye, and the clipping plane. Points are in voxel space, from the corner of voxel `base`.
uniform ivec3 base;
uniform vec3 eye;
uniform mat3 lens;    // From (x, y, 1) on the screen, with x and y from -1 to 1, to a direction.
uniform vec4 clip;    // What lies at dot(clip.xyz, point) > clip.w is cut away.
uniform float split;  // As in Sight.

// Saved voxels may lack these channels.
uniform bool has_ids;
uniform bool has_normals;

const float FAR = 1e9;

ivec3 voxel_at(vec3 point) { return base + ivec3(floor(point)); }
vec3 center_of(ivec3 voxel) { return vec3(voxel - base) + 0.5; }

bool shows_original(vec2 share_of_screen) { return split > 0.0 && share_of_screen.x < 0.5; }

vec3 direction_at(vec2 share_of_screen) {
  vec2 place = 2.0 * share_of_screen - 1.0;
  if (shows_original(share_of_screen)) place.x += 2.0 * split;
  return normalize(lens * vec3(place, 1.0));
}

// The distances between which a ray is on the side of the plane that is kept.
vec2 kept_part(vec3 origin, vec3 direction, float max_distance) {
  const float margin = 0.01;
  float height = dot(clip.xyz, origin) - clip.w + margin;
  float climb = dot(clip.xyz, direction);
  if (height > 0.0) return vec2(climb < 0.0 ? -height / climb : 2.0 * FAR, max_distance);
  return vec2(0.0, climb > 0.0 ? min(max_distance, -height / climb) : max_distance);
}

// The probe for a voxel's brick, in whichever table is shown.
VoxhoodDetailProbe probe_for(ivec3 voxel) {
#ifdef VOXHOOD_DETAIL_RAYS_READ_BASELINE
  return voxhood_detail_baseline_find(voxel);
#else
  return voxhood_detail_find(voxhood_detail_table(0), voxhood_detail_brick(voxel), 0u);
#endif
}
