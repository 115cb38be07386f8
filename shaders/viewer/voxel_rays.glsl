// Rays against the voxels that the clipping plane leaves.
VoxhoodHit cast_ray(vec3 origin, vec3 direction, float max_distance) {
  vec2 kept = kept_part(origin, direction, max_distance);
  VoxhoodHit hit =
      voxhood_cast_ray_in_voxels(0, base, origin + direction * kept.x, direction, kept.y - kept.x);
  hit.distance += kept.x;
  if (hit.started_inside) hit.normal = kept.x > 0.0 ? clip.xyz : -direction;
  return hit;
}
