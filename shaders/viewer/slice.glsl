// The field on the clipping plane: its distances with contour lines, and beyond the band its bricks.
uniform vec3 slice_colors[4];  // From the band's inner edge to the surface, and from there to the outer edge.

// How much of a pixel a line covers. Both lengths are in pixels.
float coverage(float away, float width) { return clamp(0.5 * width + 0.5 - abs(away), 0.0, 1.0); }

const vec3 BORDER = vec3(0.42, 0.45, 0.53);

// Whether the border of a stored brick passes through the pixel that shows this point of the plane.
bool is_on_border(vec3 point, float voxel_pixels) {
  vec3 to_sides = abs(fract((point + vec3(base & 3)) / 4.0 + 0.5) - 0.5) * 4.0 + 4.0 * abs(clip.xyz);
  return voxel_pixels > 2.0 && min(to_sides.x, min(to_sides.y, to_sides.z)) * voxel_pixels < 0.6 &&
         voxhood_index_of_voxel(0, voxel_at(point)) != VOXHOOD_NO_INDEX;
}

vec3 color_of_slice(vec3 point, float voxel_pixels) {
  vec4 slope = slope_at(point);
  // In pixels on the plane, for each voxel of distance.
  float stretch = voxel_pixels / max(length(slope.xyz - dot(slope.xyz, clip.xyz) * clip.xyz), 1e-3);
  float depth = abs(slope.w) / slice_edge();
  if (depth > 1.0)
    return 0.55 * slice_colors[0] + (is_on_border(point, voxel_pixels) ? 0.3 * BORDER : vec3(0.0));

  vec3 color = slope.w < 0.0 ? mix(slice_colors[1], slice_colors[0], depth)
                             : mix(slice_colors[2], slice_colors[3], depth);
  // With distance, every other line fades out.
  float doublings = max(log2(5.0 / voxel_pixels), 0.0);
  float spacing = exp2(floor(doublings));
  float line = round(slope.w / spacing);
  float strength = 1.0 - mod(line, 2.0) * fract(doublings);
  color *= 1.0 - 0.4 * strength * coverage((slope.w - spacing * line) * stretch, 1.0);
  return mix(color, vec3(1.0), coverage(slope.w * stretch, 2.0));
}

// NOTHING where the ray passes through the plane.
Surface slice_at(vec3 direction, VoxhoodHit hit) {
  float away = kept_part(eye, direction, FAR).x;
  if (away >= FAR) return NOTHING;
  vec3 point = eye + direction * away;
  float voxel_pixels = voxel_pixels_at(away);
  if (!hit.started_inside && !is_on_border(point, voxel_pixels)) return NOTHING;
  vec3 color = hit.started_inside ? color_of_slice(point, voxel_pixels) : BORDER;
  return Surface(true, false, away, marked(color, voxel_at(point)), clip.xyz, clip.xyz, point);
}
