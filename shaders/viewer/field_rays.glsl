// Rays against the part of the field that the clipping plane leaves.
#ifdef SHOWS_SLICE
// The distance up to which the slice is drawn. Further out, the band's limit bends the contours.
float slice_edge() { return voxhood_field_band(0) - 0.5; }

// The gradient and the distance, in a set voxel. A sample's lower bound would bend the outermost contour too.
vec4 slope_at(vec3 point) {
  vec3 lowest = floor(point - 0.5);
  uint reads = 0u;
  VoxhoodDetailCorners corners = voxhood_detail_corners(0, voxel_at(lowest), reads);
  if (!corners.are_any_stored) return vec4(0.0, 0.0, 0.0, -voxhood_field_band(0));
  return voxhood_detail_interpolate(corners.below, corners.above, point - 0.5 - lowest);
}
#endif

// A hit on the plane has `started_inside`.
VoxhoodHit cast_ray(vec3 origin, vec3 direction, float max_distance) {
  vec2 kept = kept_part(origin, direction, max_distance);
  vec3 start = origin + direction * kept.x;
#ifdef SHOWS_SLICE
  ivec3 voxel = voxel_at(start);
  if (kept.x < kept.y && voxhood_contains_voxel(0, voxel) && slope_at(start).w < slice_edge()) {
    return VoxhoodHit(true, true, kept.x, start, clip.xyz, voxel, 0u);
  }
#endif
  VoxhoodFieldHit hit = voxhood_field_cast_ray_in_voxels(0, base, start, direction, kept.y - kept.x);
  if (hit.started_inside) hit.normal = kept.x > 0.0 ? clip.xyz : -direction;
  return VoxhoodHit(hit.is_hit, hit.started_inside, hit.distance + kept.x, hit.point, hit.normal, hit.voxel,
                    hit.reads);
}
