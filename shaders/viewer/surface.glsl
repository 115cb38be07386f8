// What a pixel sees, and the colours that voxels and fields share. voxel_surface.glsl and field_surface.glsl
// each define surface_at and seen_along for trace.glsl.
layout(std430, binding = INSTANCE_IDS_BINDING) restrict readonly buffer InstanceIds { uint instance_ids[]; };
layout(std430, binding = COLORS_BINDING) restrict readonly buffer Colors { uint colors[]; };

uniform ivec2 size;
uniform int coloring;
uniform bool casts_occlusion;
uniform ivec4 selected;  // A voxel, and whether there is one.
uniform vec3 ramp[RAMP_STOPS];
uniform vec3 instance_colors[INSTANCE_COLORS];

// In the order of Coloring.
const int BY_PROBE = 0;
const int BY_READS = 1;
const int BY_INSTANCE = 2;
const int BY_NORMAL = 3;
const int BY_COLOR = 4;

const vec3 FULL_CELL = vec3(0.42, 0.44, 0.50);

struct Surface {
  bool is_hit;
  bool is_lit;  // If not, it shows its colour as it is.
  float distance;
  vec3 color;    // Linear.
  vec3 shading;  // The normal for the light's cosines.
  vec3 normal;   // The one for the rays to the sun and the sky.
  vec3 start;    // Of those rays.
};

const Surface NOTHING = Surface(false, false, FAR, vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));

// How many pixels a voxel covers at this distance, each way.
float voxel_pixels_at(float distance) {
  return float(size.y) / (2.0 * length(lens[1]) * max(distance, 1e-3));
}

vec3 ramp_at(uint count, float most) {
  float place = min(log2(1.0 + RAMP_BEND * float(count) / most) / log2(1.0 + RAMP_BEND), 0.9999) *
                float(RAMP_STOPS - 1);
  return mix(ramp[int(place)], ramp[int(place) + 1], fract(place));
}

bool colors_by_table() { return coloring == BY_PROBE || coloring == BY_READS; }

vec3 color_in_table(VoxhoodHit hit) {
  if (coloring == BY_READS) return ramp_at(hit.reads, MOST_READS);
  VoxhoodDetailProbe probe = probe_for(hit.voxel);
  if (probe.mask == uvec2(0u)) return FULL_CELL;
  // Only linear probing wraps around, and it reads every slot on its way.
  return ramp_at(probe.last >= probe.home ? probe.last - probe.home : probe.reads - 1u, MOST_PROBE_DISTANCE);
}

// Whether a voxel has nothing to be coloured by, as inside a solid.
bool is_blank(uint index) {
  if (coloring == BY_COLOR) return index == VOXHOOD_NO_INDEX || colors[index] == 0u;
  return has_ids && (index == VOXHOOD_NO_INDEX || instance_ids[index] == VOXHOOD_NO_ID);
}

vec3 color_of(VoxhoodHit hit, uint index, vec3 normal) {
  if (colors_by_table()) return color_in_table(hit);
  if (is_blank(index)) return FULL_CELL;
  if (coloring == BY_INSTANCE)
    return instance_colors[has_ids ? instance_ids[index] % uint(INSTANCE_COLORS) : 0u];
  return coloring == BY_NORMAL ? 0.5 + 0.5 * normal : unpackUnorm4x8(colors[index]).rgb;
}

// Turns a colour linear, and marks the selected voxel and its brick.
vec3 marked(vec3 color, ivec3 voxel) {
  if (selected.w == 0 || voxel >> 2 != selected.xyz >> 2) return pow(color, vec3(2.2));
  return voxel == selected.xyz ? vec3(1.6, 0.1, 0.2) : vec3(1.3);
}
