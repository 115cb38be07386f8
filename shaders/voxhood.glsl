// Lookups and rays on voxhood's tables, for any stage of GLSL 4.30 core. docs/opengl.md is the manual, and
// docs/design.md gives the layout. Names with "detail" in them may change.
//
// These may be defined before this file:
//   VOXHOOD_BINDING            the storage binding of grid 0; the others follow. Default 0.
//   VOXHOOD_GRIDS              how many grids are bound. Default 1.
//   VOXHOOD_BASELINE_BINDING   the binding of a baseline's block. Default none.
//
// The argument `grid` counts from 0, and must be the same for all invocations.
#ifndef VOXHOOD_GLSL
#define VOXHOOD_GLSL

#ifndef VOXHOOD_BINDING
#define VOXHOOD_BINDING 0
#endif
#ifndef VOXHOOD_GRIDS
#define VOXHOOD_GRIDS 1
#endif

const uint VOXHOOD_NO_INDEX = 0xffffffffu;
const uint VOXHOOD_NO_ID = 0xffffffffu;
const int VOXHOOD_COORDINATE_LIMIT = 1 << 21;

layout(std430, binding = VOXHOOD_BINDING) restrict readonly buffer VoxhoodDetailGrid {
  vec3 origin;
  float voxel_size;
  vec3 origin_rest;  // What single precision loses of the origin.
  uvec4 reserved[2];

  ivec3 lowest_voxel;
  uint buckets;
  uvec3 voxels_along;
  uint slots;
  uvec2 voxels;
  uint bricks;
  uint indexed_voxels;
  uint has_full_cells;
  uvec4 body[];  // The guide words, the slots and the index.
}
voxhood_detail_grids[VOXHOOD_GRIDS];

// Probing

const uint VOXHOOD_DETAIL_LEVELS = 11u;
const uvec2 VOXHOOD_DETAIL_ALL_CELLS = uvec2(0xffffffffu);

struct VoxhoodDetailTable {
  int grid;
  uint buckets;
  uint slots_start;  // In the body.
};

struct VoxhoodDetailProbe {
  uvec2 mask;  // Zero if the table lacks the brick.
  uint hash;
  uint home;
  uint guide;
  uint first;  // The slots from `first` to `last` were read.
  uint last;
  uint reads;
};

VoxhoodDetailTable voxhood_detail_table(int grid) {
  uint buckets = voxhood_detail_grids[grid].buckets;
  return VoxhoodDetailTable(grid, buckets, (buckets + 7u & ~7u) >> 2);
}

uint voxhood_detail_word(int grid, uint index) {
  return voxhood_detail_grids[grid].body[index >> 2][index & 3u];
}

uint voxhood_detail_mix(uint bits) {
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return bits ^ bits >> 16;
}

uint voxhood_detail_scale(uint hash, uint range) {
  uint high, low;
  umulExtended(hash, range, high, low);
  return high;
}

uint voxhood_detail_cell(uvec3 at) { return (at.x & 3u) | (at.y & 3u) << 2 | (at.z & 3u) << 4; }
uint voxhood_detail_half(uvec2 mask, uint cell) { return cell < 32u ? mask.x : mask.y; }
bool voxhood_detail_has(uvec2 mask, uint cell) {
  return (voxhood_detail_half(mask, cell) >> (cell & 31u) & 1u) != 0u;
}
uvec3 voxhood_detail_brick(ivec3 voxel) { return uvec3(voxel + VOXHOOD_COORDINATE_LIMIT) >> 2; }

// Starts a probe by reading its guide word. Here and below, the table must not be empty.
VoxhoodDetailProbe voxhood_detail_guide(VoxhoodDetailTable table, uint hash) {
  uint bucket = voxhood_detail_scale(hash, table.buckets);
  uint guide = voxhood_detail_word(table.grid, bucket);
  uint bit = 1u << voxhood_detail_scale(hash * table.buckets, 24u);
  uint first = 2u * bucket + (guide >> 24) + uint(bitCount(guide & bit - 1u));
  return VoxhoodDetailProbe(uvec2(0u), hash, 2u * bucket, guide, first, first, (guide & bit) != 0u ? 2u : 1u);
}

VoxhoodDetailProbe voxhood_detail_find(VoxhoodDetailTable table, uvec3 brick, uint level) {
  uint high = brick.y >> 12 | brick.z << 8 | level << 28;
  uint product = (high ^ high >> 8) * 0x9e3779b1u;
  uint hash = voxhood_detail_mix((brick.x | brick.y << 20) ^ product ^ product >> 15);
  VoxhoodDetailProbe probe = voxhood_detail_guide(table, hash);
  if (probe.reads == 1u) return probe;

  uvec4 slot = voxhood_detail_grids[table.grid].body[table.slots_start + probe.first];
  while (slot.y < hash || (slot.y == hash && slot.x < high)) {
    slot = voxhood_detail_grids[table.grid].body[table.slots_start + ++probe.last];
  }
  probe.mask = slot.xy == uvec2(high, hash) ? slot.zw : uvec2(0u);
  probe.reads += probe.last - probe.first;
  return probe;
}

// The brick must be absent from the table.
bool voxhood_detail_lies_in_full_cell(VoxhoodDetailTable table, uvec3 brick, uint level) {
  if (voxhood_detail_grids[table.grid].has_full_cells == 0u) return false;
  for (; level + 1u < VOXHOOD_DETAIL_LEVELS; ++level, brick >>= 2) {
    uvec2 above = voxhood_detail_find(table, brick >> 2, level + 1u).mask;
    if (above != uvec2(0u)) return voxhood_detail_has(above, voxhood_detail_cell(brick));
  }
  return false;
}

bool voxhood_detail_is_in_bounds(int grid, ivec3 voxel) {
  return all(lessThan(uvec3(voxel) - uvec3(voxhood_detail_grids[grid].lowest_voxel),
                      voxhood_detail_grids[grid].voxels_along));
}

// Compares bits, because compilers assume that floats are never NaN.
bvec3 voxhood_detail_is_within(vec3 vector, float limit) {
  return lessThanEqual(floatBitsToUint(vector) & 0x7fffffffu, uvec3(floatBitsToUint(limit)));
}

// Lookups

// A world point in voxel space, where voxel (i, j, k) is the unit cube from that point.
vec3 voxhood_to_voxels(int grid, vec3 point) {
  precise vec3 offset = point - voxhood_detail_grids[grid].origin - voxhood_detail_grids[grid].origin_rest;
  return offset / voxhood_detail_grids[grid].voxel_size;
}

vec3 voxhood_to_world(int grid, vec3 point) {
  return point * voxhood_detail_grids[grid].voxel_size + voxhood_detail_grids[grid].origin_rest +
         voxhood_detail_grids[grid].origin;
}

// A coordinate that is out of range or not a number becomes VOXHOOD_COORDINATE_LIMIT, where no voxel is set.
ivec3 voxhood_voxel_at(int grid, vec3 point) {
  const vec3 limit = vec3(VOXHOOD_COORDINATE_LIMIT);
  vec3 cell = floor(voxhood_to_voxels(grid, point));
  return ivec3(mix(limit, cell, voxhood_detail_is_within(cell, limit.x)));
}

// Any coordinates are allowed.
bool voxhood_contains_voxel(int grid, ivec3 voxel) {
  if (!voxhood_detail_is_in_bounds(grid, voxel)) return false;
  VoxhoodDetailTable table = voxhood_detail_table(grid);
  uvec2 mask = voxhood_detail_find(table, voxhood_detail_brick(voxel), 0u).mask;
  if (mask != uvec2(0u)) return voxhood_detail_has(mask, voxhood_detail_cell(uvec3(voxel)));
  return voxhood_detail_lies_in_full_cell(table, voxhood_detail_brick(voxel), 0u);
}

// A voxel's position in the layers' arrays. Returns VOXHOOD_NO_INDEX if the voxel is not set, if it lies deep
// in a solid, or if the grid keeps no index.
uint voxhood_index_of_voxel(int grid, ivec3 voxel) {
  if (!voxhood_detail_is_in_bounds(grid, voxel) || voxhood_detail_grids[grid].indexed_voxels == 0u) {
    return VOXHOOD_NO_INDEX;
  }
  VoxhoodDetailTable table = voxhood_detail_table(grid);
  VoxhoodDetailProbe probe = voxhood_detail_find(table, voxhood_detail_brick(voxel), 0u);
  uint cell = voxhood_detail_cell(uvec3(voxel));
  if (!voxhood_detail_has(probe.mask, cell)) return VOXHOOD_NO_INDEX;
  int before = bitCount(voxhood_detail_half(probe.mask, cell) & (1u << (cell & 31u)) - 1u) +
               (cell < 32u ? 0 : bitCount(probe.mask.x));
  uint index_start = 4u * (table.slots_start + voxhood_detail_grids[grid].slots);
  return voxhood_detail_word(grid, index_start + probe.last) + uint(before);
}

// All indices lie below this. After an edit, some belong to no voxel.
uint voxhood_index_count(int grid) { return voxhood_detail_grids[grid].indexed_voxels; }

// How many slots after its home a voxel's brick lies. It is -1 if the voxel is not set, or lies deep in a
// solid and has no brick.
int voxhood_probe_distance(int grid, ivec3 voxel) {
  if (!voxhood_detail_is_in_bounds(grid, voxel)) return -1;
  VoxhoodDetailProbe probe = voxhood_detail_find(voxhood_detail_table(grid), voxhood_detail_brick(voxel), 0u);
  return voxhood_detail_has(probe.mask, voxhood_detail_cell(uvec3(voxel))) ? int(probe.last - probe.home)
                                                                           : -1;
}

// A baseline: a perfect spatial hash, or linear probing

#ifdef VOXHOOD_BASELINE_BINDING
layout(std430, binding = VOXHOOD_BASELINE_BINDING) restrict readonly buffer VoxhoodDetailBaseline {
  ivec3 first_voxel;
  uint holds_bricks;
  uint slots;
  uint table_side;  // Zero for linear probing.
  uint offset_side;
  uint offset_scale;
  uvec2 aside;   // In linear probing, the mask of the key that marks an empty slot.
  uint words[];  // The offsets, and the slots.
}
voxhood_detail_baseline;

uint voxhood_detail_baseline_start(uint slot) {
  uint side = voxhood_detail_baseline.offset_side;
  return side * side * side + (slot << 1u + voxhood_detail_baseline.holds_bricks);
}

uint voxhood_detail_baseline_key(uint slot) {
  return voxhood_detail_baseline.words[voxhood_detail_baseline_start(slot)];
}

uint voxhood_detail_wrap(uvec3 cell, uint side) {
  cell %= side;
  return cell.x + side * (cell.y + side * cell.z);
}

// The table must not be empty.
VoxhoodDetailProbe voxhood_detail_baseline_home(uint key) {
  uint hash = voxhood_detail_mix(key);
  uint home = voxhood_detail_scale(hash, voxhood_detail_baseline.slots);
  if (voxhood_detail_baseline.table_side == 0u)
    return VoxhoodDetailProbe(uvec2(0u), hash, home, 0u, home, home, 1u);

  uvec3 cell = uvec3(key & 2047u, key >> 11 & 2047u, key >> 22);
  uint entry = voxhood_detail_wrap(cell, voxhood_detail_baseline.offset_side);
  uint offset = voxhood_detail_baseline.words[entry];
  cell += voxhood_detail_baseline.offset_scale * (uvec3(offset) >> uvec3(0u, 8u, 16u) & 255u);
  home = voxhood_detail_wrap(cell, voxhood_detail_baseline.table_side);
  return VoxhoodDetailProbe(uvec2(0u), entry, home, offset, home, home, 2u);
}

VoxhoodDetailProbe voxhood_detail_baseline_find(ivec3 voxel) {
  const uint empty = 0xffffffffu;
  VoxhoodDetailProbe probe = VoxhoodDetailProbe(uvec2(0u), 0u, 0u, 0u, 0u, 0u, 0u);
  uvec3 cell =
      uvec3(voxel) - uvec3(voxhood_detail_baseline.first_voxel) >> 2u * voxhood_detail_baseline.holds_bricks;
  if (any(greaterThanEqual(cell, uvec3(2048u, 2048u, 1024u))) || voxhood_detail_baseline.slots == 0u)
    return probe;
  uint key = cell.x | cell.y << 11 | cell.z << 22;
  bool is_linear = voxhood_detail_baseline.table_side == 0u;
  if (is_linear && key == empty) {
    probe.mask = voxhood_detail_baseline.aside;
    return probe;
  }

  probe = voxhood_detail_baseline_home(key);
  uint resident = voxhood_detail_baseline_key(probe.last);
  for (; is_linear && resident != key && resident != empty; ++probe.reads) {
    probe.last = probe.last + 1u == voxhood_detail_baseline.slots ? 0u : probe.last + 1u;
    resident = voxhood_detail_baseline_key(probe.last);
  }
  if (resident != key) return probe;
  probe.mask = VOXHOOD_DETAIL_ALL_CELLS;
  if (voxhood_detail_baseline.holds_bricks != 0u) {
    uint start = voxhood_detail_baseline_start(probe.last);
    probe.mask = uvec2(voxhood_detail_baseline.words[start + 2u], voxhood_detail_baseline.words[start + 3u]);
  }
  return probe;
}

// As voxhood_contains_voxel, on a block from voxhood::baselines::glsl_block.
bool voxhood_baseline_contains_voxel(ivec3 voxel) {
  return voxhood_detail_has(voxhood_detail_baseline_find(voxel).mask, voxhood_detail_cell(uvec3(voxel)));
}
#endif

// Rays

// Without a hit, all fields but `reads` are zero.
struct VoxhoodHit {
  bool is_hit;
  bool started_inside;  // The distance and the normal are then zero.
  float distance;       // In the ray's units.
  vec3 point;           // In the ray's space, on the voxel.
  vec3 normal;          // Of the face that the ray came in through, pointing out of the voxel.
  ivec3 voxel;
  uint reads;  // Of guide words and slots.
};

// A ray's state, in mirrored coordinates in which the ray rises along every axis.
struct VoxhoodDetailWalk {
  ivec3 mirror;
  ivec3 first;
  ivec3 position;
  vec3 offset;  // Of the start, within the first voxel.
  vec3 slope;
  vec3 per_voxel;
  float reach;
  bvec3 entered;  // The axis of the last step.
};

// Steps out of the aligned cube of 2^bits voxels. Returns the position's bits that changed; zero if the ray
// ends.
int voxhood_detail_leave(inout VoxhoodDetailWalk walk, uint bits) {
  ivec3 ends = walk.position | (1 << bits) - 1;
  vec3 times = (vec3(ends - walk.first) + (1.0 - walk.offset)) * walk.per_voxel;
  float time = min(times.x, min(times.y, times.z));
  if (time > walk.reach) return 0;
  bool is_x = times.x == time;
  bool is_y = !is_x && times.y == time;
  walk.entered = bvec3(is_x, is_y, !is_x && !is_y);
  ivec3 most = ends + ivec3(walk.entered);
  ivec3 least = walk.position + (most - walk.position) * ivec3(walk.entered);
  ivec3 next = clamp(walk.first + ivec3(walk.slope * time + walk.offset), least, most);
  ivec3 changed = next ^ walk.position;
  walk.position = next;
  return changed.x | changed.y | changed.z;
}

uvec3 voxhood_detail_cell_at(VoxhoodDetailWalk walk, uint level) {
  return uvec3(walk.position ^ walk.mirror) >> 2u * level;
}

uvec2 voxhood_detail_cells(VoxhoodDetailTable table, uvec3 brick, uint level, inout uint reads) {
  VoxhoodDetailProbe probe;
#ifdef VOXHOOD_DETAIL_RAYS_READ_BASELINE
  if (level == 0u) {
    probe = voxhood_detail_baseline_find(ivec3(brick << 2) - VOXHOOD_COORDINATE_LIMIT);
  } else
#endif
  {
    probe = voxhood_detail_find(table, brick, level);
  }
  reads += probe.reads;
  return probe.mask;
}

// Goes on to the first voxel that is set.
bool voxhood_detail_walk(int grid, inout VoxhoodDetailWalk walk, inout uint reads) {
  VoxhoodDetailTable table = voxhood_detail_table(grid);
  uvec3 size = voxhood_detail_grids[grid].voxels_along;
  uint top = uint(findMSB(max(max(size.x, size.y), max(size.z, 2u)) - 1u)) >> 1;
  uint level = top;
  uvec2 above[VOXHOOD_DETAIL_LEVELS];
  uvec2 cells = uvec2(0u);
  bool is_new_brick = true;
  while (true) {
    if (is_new_brick) {
      uvec3 brick = voxhood_detail_cell_at(walk, level + 1u);
      cells = voxhood_detail_cells(table, brick, level, reads);
      // Below the top, a brick's bit is set in its parent, so it is full if the table lacks it.
      if (cells == uvec2(0u) && (level < top || voxhood_detail_lies_in_full_cell(table, brick, level)))
        return true;
      above[level] = cells;
      is_new_brick = false;
    }
    uint cell = voxhood_detail_cell(voxhood_detail_cell_at(walk, level));
    if (!voxhood_detail_has(cells, cell)) {
      bool is_octant_empty = (voxhood_detail_half(cells, cell) >> (cell & 10u) & 0x00330033u) == 0u;
      int changed = voxhood_detail_leave(walk, 2u * level + uint(is_octant_empty));
      uint shared_level = uint(findMSB(changed)) >> 1;
      if (changed == 0 || shared_level == VOXHOOD_DETAIL_LEVELS) return false;
      if (shared_level > level) {
        level = min(shared_level, top);
        cells = above[level];
        is_new_brick = shared_level > top;
      }
      cell = voxhood_detail_cell(voxhood_detail_cell_at(walk, level));
    }
    if (!is_new_brick && voxhood_detail_has(cells, cell)) {
      if (level == 0u) return true;
      --level;
      is_new_brick = true;
    }
  }
}

// With a slope near zero, the walk may step along an axis long before or after the ray does. This finds where
// the ray comes within the tolerance of a voxel instead, from how far ahead each of the voxel's near faces
// is.
float voxhood_detail_entry_within(inout VoxhoodDetailWalk walk, vec3 ahead, float tolerance) {
  vec3 nearly = (ahead - tolerance) * walk.per_voxel;
  vec3 leaves = (ahead + 1.0 + tolerance) * walk.per_voxel;
  float latest = max(nearly.x, max(nearly.y, nearly.z));
  if (latest <= 0.0) return 0.0;
  bool is_x = nearly.x == latest;
  bool is_y = !is_x && nearly.y == latest;
  walk.entered = bvec3(is_x, is_y, !is_x && !is_y);
  float enters = dot(mix(vec3(0.0), ahead * walk.per_voxel, walk.entered), vec3(1.0));
  return max(min(min(enters, leaves.x), min(leaves.y, leaves.z)), 0.0);
}

// Casts a ray in voxel space. `origin` and the hit's point are relative to the lowest corner of voxel `base`.
// A base near the ray keeps it precise anywhere in the coordinate range.
VoxhoodHit voxhood_cast_ray_in_voxels(int grid, ivec3 base, vec3 origin, vec3 direction, float max_distance) {
  VoxhoodHit hit = VoxhoodHit(false, false, 0.0, vec3(0.0), vec3(0.0), ivec3(0), 0u);
  bool is_sound = all(voxhood_detail_is_within(origin, 1e15)) &&
                  all(voxhood_detail_is_within(direction, 1e37)) &&
                  (floatBitsToUint(max_distance) & 0x7fffffffu) <= 0x7f800000u && max_distance >= 0.0;
  if (!is_sound || voxhood_detail_grids[grid].slots == 0u) return hit;
  float longest = max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
  direction = longest > 1e-37 ? normalize(direction / longest) : vec3(0.0);

  VoxhoodDetailWalk walk;
  bvec3 falls = lessThan(direction, vec3(0.0));
  bvec3 is_level = lessThan(abs(direction), vec3(1e-20));
  walk.slope = abs(direction);
  walk.per_voxel = 1.0 / max(walk.slope, 1e-20);

  // Clip the ray to the bounds.
  vec3 low = vec3(voxhood_detail_grids[grid].lowest_voxel - base);
  vec3 high = low + vec3(voxhood_detail_grids[grid].voxels_along);
  bvec3 is_outside = notEqual(step(low, origin) - step(high, origin), vec3(1.0));
  vec3 to_near = mix(vec3(-1.0), mix(low - origin, origin - high, falls) * walk.per_voxel, is_outside);
  vec3 to_far = mix(high - origin, origin - low, falls) * walk.per_voxel;
  float enters = max(max(to_near.x, to_near.y), max(to_near.z, 0.0));
  float leaves = min(min(to_far.x, to_far.y), min(to_far.z, longest > 1e-37 ? max_distance : 0.0));
  for (int axis = 0; axis < 3; ++axis) {
    if (is_outside[axis] && (is_level[axis] || falls[axis] == origin[axis] < low[axis])) return hit;
  }
  if (enters > leaves) return hit;
  bvec3 is_last_in = equal(to_near, vec3(enters));
  walk.entered = bvec3(is_last_in.x && !any(is_last_in.yz), is_last_in.y && !is_last_in.z, is_last_in.z);
  walk.reach = leaves - enters + 0.01 + 1e-6 * leaves;

  vec3 start = origin + direction * enters;
  vec3 first = clamp(floor(start), low, high - 1.0);
  walk.mirror = ivec3(falls) * (2 * VOXHOOD_COORDINATE_LIMIT - 1);
  walk.first = base + ivec3(first) + VOXHOOD_COORDINATE_LIMIT ^ walk.mirror;
  walk.position = walk.first;
  vec3 within = clamp(start - first, 0.0, 1.0);
  walk.offset = mix(mix(within, 1.0 - within, falls), vec3(0.0), is_level);
  if (!voxhood_detail_walk(grid, walk, hit.reads)) return hit;

  ivec3 voxel = (walk.position ^ walk.mirror) - VOXHOOD_COORDINATE_LIMIT;
  vec3 corner = vec3(voxel - base);
  vec3 face = corner + vec3(falls);
  vec3 ahead = mix(face - origin, origin - face, falls);
  float travelled = max(dot(mix(vec3(0.0), ahead * walk.per_voxel, walk.entered), vec3(1.0)), 0.0);
  float tolerance = 1.0 / 256.0 + 1e-6 * (enters + walk.reach);
  if (any(greaterThan(abs(walk.slope * travelled - ahead - 0.5), vec3(0.5 + tolerance)))) {
    travelled = voxhood_detail_entry_within(walk, ahead, tolerance);
  }
  if (travelled > max_distance) return hit;
  vec3 point = mix(clamp(origin + direction * travelled, corner, corner + 1.0), face, walk.entered);
  vec3 normal = mix(vec3(0.0), vec3(falls) * 2.0 - 1.0, walk.entered);
  return VoxhoodHit(true, !any(walk.entered), travelled, point, normal, voxel, hit.reads);
}

// The first voxel that a ray in world space enters, or the one that it starts in. The direction may have any
// length; zero tests the origin alone. A ray with a number that is not finite hits nothing, but
// `max_distance`, in world units, may be infinite.
VoxhoodHit voxhood_cast_ray(int grid, vec3 origin, vec3 direction, float max_distance) {
  float size = voxhood_detail_grids[grid].voxel_size;
  VoxhoodHit hit = voxhood_cast_ray_in_voxels(grid, ivec3(0), voxhood_to_voxels(grid, origin), direction,
                                              max_distance / size);
  hit.distance *= size;
  if (hit.is_hit) hit.point = voxhood_to_world(grid, hit.point);
  return hit;
}

#endif
