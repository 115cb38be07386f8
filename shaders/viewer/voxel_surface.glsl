// Voxels as cubes, which take some of their shading from their triangles.
layout(std430, binding = NORMALS_BINDING) restrict readonly buffer Normals { float normals[]; };

bool is_shown(ivec3 voxel) {
  return dot(clip.xyz, center_of(voxel)) < clip.w && voxhood_contains_voxel(0, voxel);
}

// Darkens a face towards its edges, and more where a neighbour stands on it.
float shade_of_face(VoxhoodHit hit, float voxel_pixels) {
  ivec3 normal = ivec3(round(hit.normal));
  vec3 within = hit.point - center_of(hit.voxel);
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

Surface surface_at(ivec2 pixel, vec3 direction) {
  VoxhoodHit hit = cast_ray(eye, direction, FAR);
  if (!hit.is_hit) return NOTHING;
  uint index = voxhood_index_of_voxel(0, hit.voxel);
  vec3 of_triangle = vec3(0.0);
  if (has_normals && index != VOXHOOD_NO_INDEX) {
    of_triangle = vec3(normals[3u * index], normals[3u * index + 1u], normals[3u * index + 2u]);
  }
  bool is_smooth = of_triangle != vec3(0.0) && !hit.started_inside;
  vec3 normal = is_smooth ? faceforward(of_triangle, direction - 0.3 * hit.normal, of_triangle) : hit.normal;
  vec3 color = marked(color_of(hit, index, has_normals ? of_triangle : hit.normal), hit.voxel);

  // Faces that are only a pixel or two wide would make moire, so they give way to the triangle.
  float voxel_pixels = voxel_pixels_at(hit.distance);
  float detail = smoothstep(1.5, 5.0, voxel_pixels);
  if (detail > 0.0 && casts_occlusion) color *= mix(1.0, shade_of_face(hit, voxel_pixels), detail);
  vec3 shading = normalize(mix(normal, hit.normal, 0.6 * detail));
  // Far enough out that the steps of a slope do not shade each other.
  vec3 start = is_smooth ? center_of(hit.voxel) + 2.0 * normal : hit.point + 0.02 * normal;
  return Surface(true, true, hit.distance, color, shading, normal, start);
}

// A ray has no width, so it ignores the slope of a field's cone.
float seen_along(vec3 start, vec3 aim, float max_distance, float slope) {
  VoxhoodHit blocker = cast_ray(start, aim, max_distance);
  return blocker.is_hit && !blocker.started_inside ? pow(blocker.distance / max_distance, 2.0) : 1.0;
}
