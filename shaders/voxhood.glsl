// Queries on voxhood's grids, distance fields and chains, for any stage of GLSL 4.30 core, in OpenGL or
// Vulkan. docs/shaders.md is the manual, and docs/design.md gives the layout. Names with "detail" in them may
// change. voxhood.hlsl is made from this file; cmake/hlsl.cmake says which GLSL it can translate.
//
// These may be defined before this file:
//   VOXHOOD_BINDING            the storage binding of the grids. Default 0. In OpenGL, further grids take the
//                              next bindings; in Vulkan, the next elements of this one.
//   VOXHOOD_SET                in Vulkan, the descriptor set. Default 0.
//   VOXHOOD_GRIDS              how many grids, fields and chains are bound. Default 1.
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

#ifdef VOXHOOD_SET
#define VOXHOOD_DETAIL_STORAGE(number) layout(std430, set = VOXHOOD_SET, binding = number)
#else
#define VOXHOOD_DETAIL_STORAGE(number) layout(std430, binding = number)
#endif

VOXHOOD_DETAIL_STORAGE(VOXHOOD_BINDING) restrict readonly buffer VoxhoodDetailGrid {
  vec3 origin;
  float voxel_size;
  vec3 origin_rest;      // What single precision loses of the origin.
  float band;            // In voxels. This and the next are zero for a grid.
  uint distances_start;  // In words of the body.
  uint level_count;      // This and the next are zero unless it is a chain.
  uint directory_start;  // In words of the body.
  uint reserved[5];

  ivec3 lowest_voxel;
  uint buckets;
  uvec3 voxels_along;
  uint slots;
  uvec2 voxels;
  uint bricks;
  uint indexed_voxels;
  uint has_full_cells;
  uvec4 body[];  // The guide words, the slots, the index, and a field's distances or a chain's levels.
}
voxhood_detail_grids[VOXHOOD_GRIDS];

// HLSL starts here.

const uint VOXHOOD_NO_INDEX = 0xffffffffu;
const uint VOXHOOD_NO_ID = 0xffffffffu;
const int VOXHOOD_COORDINATE_LIMIT = 1 << 21;

// Probing

const uint VOXHOOD_DETAIL_LEVELS = 11u;
const uvec2 VOXHOOD_DETAIL_ALL_CELLS = uvec2(0xffffffffu);

struct VoxhoodDetailTable {
  int grid;
  uint buckets;
  uint slots_start;  // In the body.
  uint guide_start;  // In words of the body.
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
  return VoxhoodDetailTable(grid, buckets, (buckets + 7u & ~7u) >> 2, 0u);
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
bool voxhood_detail_is_empty(uvec2 mask) { return (mask.x | mask.y) == 0u; }
uvec3 voxhood_detail_brick(ivec3 voxel) { return uvec3(voxel + VOXHOOD_COORDINATE_LIMIT) >> 2; }

// Starts a probe by reading its guide word. Here and below, the table must not be empty.
VoxhoodDetailProbe voxhood_detail_guide(VoxhoodDetailTable table, uint hash) {
  uint bucket = voxhood_detail_scale(hash, table.buckets);
  uint guide = voxhood_detail_word(table.grid, table.guide_start + bucket);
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
    ++probe.last;
    slot = voxhood_detail_grids[table.grid].body[table.slots_start + probe.last];
  }
  probe.mask = slot.x == high && slot.y == hash ? slot.zw : uvec2(0u);
  probe.reads += probe.last - probe.first;
  return probe;
}

// Whether the nearest coarser brick in the table has the brick's cell.
bool voxhood_detail_is_set_above(VoxhoodDetailTable table, uvec3 brick, uint level) {
  for (; level + 1u < VOXHOOD_DETAIL_LEVELS; ++level, brick >>= 2) {
    uvec2 above = voxhood_detail_find(table, brick >> 2, level + 1u).mask;
    if (!voxhood_detail_is_empty(above)) return voxhood_detail_has(above, voxhood_detail_cell(brick));
  }
  return false;
}

// The brick must be absent from the table.
bool voxhood_detail_lies_in_full_cell(VoxhoodDetailTable table, uvec3 brick, uint level) {
  if (voxhood_detail_grids[table.grid].has_full_cells == 0u) return false;
  return voxhood_detail_is_set_above(table, brick, level);
}

// How many cells of a mask are set before this one.
uint voxhood_detail_rank(uvec2 mask, uint cell) {
  return uint(bitCount(voxhood_detail_half(mask, cell) & (1u << (cell & 31u)) - 1u) +
              (cell < 32u ? 0 : bitCount(mask.x)));
}

// The table must have an index.
uint voxhood_detail_first_index(VoxhoodDetailTable table, uint slot) {
  uint index_start = 4u * (table.slots_start + voxhood_detail_grids[table.grid].slots);
  return voxhood_detail_word(table.grid, index_start + slot);
}

bool voxhood_detail_is_in_bounds(int grid, ivec3 voxel) {
  return all(lessThan(uvec3(voxel) - uvec3(voxhood_detail_grids[grid].lowest_voxel),
                      voxhood_detail_grids[grid].voxels_along));
}

// Compares bits, because compilers assume that floats are never NaN.
bvec3 voxhood_detail_is_within(vec3 values, float limit) {
  return lessThanEqual(floatBitsToUint(values) & 0x7fffffffu, uvec3(floatBitsToUint(limit)));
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
  if (!voxhood_detail_is_empty(mask)) return voxhood_detail_has(mask, voxhood_detail_cell(uvec3(voxel)));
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
  return voxhood_detail_first_index(table, probe.last) + voxhood_detail_rank(probe.mask, cell);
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
VOXHOOD_DETAIL_STORAGE(VOXHOOD_BASELINE_BINDING) restrict readonly buffer VoxhoodDetailBaseline {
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

ivec3 voxhood_detail_voxel_of(VoxhoodDetailWalk walk) {
  return (walk.position ^ walk.mirror) - VOXHOOD_COORDINATE_LIMIT;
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
      if (voxhood_detail_is_empty(cells)) {
        if (level < top) return true;
        if (voxhood_detail_lies_in_full_cell(table, brick, level)) return true;
      }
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

// Normalises the direction, and starts a walk where the ray is first within the bounds, after a distance of
// `enters`. False if it never is, or is faulty.
bool voxhood_detail_start_walk(int grid, ivec3 base, vec3 origin, inout vec3 direction, float max_distance,
                               out VoxhoodDetailWalk walk, out float enters) {
  bool is_sound = all(voxhood_detail_is_within(origin, 1e15)) &&
                  all(voxhood_detail_is_within(direction, 1e37)) &&
                  (floatBitsToUint(max_distance) & 0x7fffffffu) <= 0x7f800000u && max_distance >= 0.0;
  bool misses = !is_sound || voxhood_detail_grids[grid].slots == 0u;
  float longest = max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
  direction = longest > 1e-37 ? normalize(direction / longest) : vec3(0.0);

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
  enters = max(max(to_near.x, to_near.y), max(to_near.z, 0.0));
  float leaves = min(min(to_far.x, to_far.y), min(to_far.z, longest > 1e-37 ? max_distance : 0.0));
  for (int axis = 0; axis < 3; ++axis) {
    if (is_outside[axis] && (is_level[axis] || falls[axis] == origin[axis] < low[axis])) misses = true;
  }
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
  return !misses && enters <= leaves;
}

// Casts a ray in voxel space. `origin` and the hit's point are relative to the lowest corner of voxel `base`.
// A base near the ray keeps it precise anywhere in the coordinate range.
VoxhoodHit voxhood_cast_ray_in_voxels(int grid, ivec3 base, vec3 origin, vec3 direction, float max_distance) {
  VoxhoodHit hit = VoxhoodHit(false, false, 0.0, vec3(0.0), vec3(0.0), ivec3(0), 0u);
  VoxhoodDetailWalk walk;
  float enters;
  if (!voxhood_detail_start_walk(grid, base, origin, direction, max_distance, walk, enters)) return hit;
  if (!voxhood_detail_walk(grid, walk, hit.reads)) return hit;

  bvec3 falls = lessThan(direction, vec3(0.0));
  ivec3 voxel = voxhood_detail_voxel_of(walk);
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

// Samples of a distance field
//
// From here on, `grid` must name a field. Distances are interpolated in cubes that lie between the voxel
// centres: cube (i, j, k) has the centre of voxel (i, j, k) as its lowest corner.

const int VOXHOOD_DETAIL_BAND_STEPS = 32767;

struct VoxhoodFieldSample {
  float distance;   // Negative inside. Not a number for a point that is not finite.
  vec3 gradient;    // It points outwards, and its length is about 1. It fades to zero at the band's edge.
  bool is_in_band;  // If not, the distance has the right sign, but its magnitude is only a lower bound.
};

// The distances at a cube's corners, in voxels. Corner (x, y) of a face is component x + 2y.
struct VoxhoodDetailCorners {
  vec4 below;
  vec4 above;
  bool are_any_stored;
  bool are_in_band;
};

// How far distances are stored on each side of the surface, in voxels. Zero if `grid` names a grid.
float voxhood_field_band(int grid) { return voxhood_detail_grids[grid].band; }

float voxhood_detail_voxels_per_step(int grid) {
  return voxhood_field_band(grid) / float(VOXHOOD_DETAIL_BAND_STEPS);
}

// The index at which the 64 distances of any voxel's brick start, or VOXHOOD_NO_INDEX.
uint voxhood_detail_block_of(int grid, ivec3 voxel, inout uint reads) {
  if (!voxhood_detail_is_in_bounds(grid, voxel)) return VOXHOOD_NO_INDEX;
  VoxhoodDetailTable table = voxhood_detail_table(grid);
  VoxhoodDetailProbe probe = voxhood_detail_find(table, voxhood_detail_brick(voxel), 0u);
  reads += probe.reads;
  if (voxhood_detail_is_empty(probe.mask)) return VOXHOOD_NO_INDEX;
  return voxhood_detail_first_index(table, probe.last);
}

// A voxel's stored distance, in steps; zero if it has no block.
int voxhood_detail_steps(int grid, uint block, ivec3 voxel) {
  if (block == VOXHOOD_NO_INDEX) return 0;
  uint index = block + voxhood_detail_cell(uvec3(voxel));
  uint pair = voxhood_detail_word(grid, voxhood_detail_grids[grid].distances_start + (index >> 1));
  return bitfieldExtract(int(pair), 16 * int(index & 1u), 16);
}

ivec4 voxhood_detail_steps_of_face(int grid, uvec4 blocks, ivec3 lowest) {
  return ivec4(voxhood_detail_steps(grid, blocks.x, lowest),
               voxhood_detail_steps(grid, blocks.y, lowest + ivec3(1, 0, 0)),
               voxhood_detail_steps(grid, blocks.z, lowest + ivec3(0, 1, 0)),
               voxhood_detail_steps(grid, blocks.w, lowest + ivec3(1, 1, 0)));
}

VoxhoodDetailCorners voxhood_detail_corners(int grid, ivec3 cube, inout uint reads) {
  uvec3 ends_brick = uvec3(equal(cube & 3, ivec3(3)));
  uint crossed = ends_brick.x | ends_brick.y << 1 | ends_brick.z << 2;
  // Most cubes lie in one or two bricks, and each brick is looked up once.
  uvec4 blocks_below = uvec4(0u);
  uvec4 blocks_above = uvec4(0u);
  uint brick = 0u;
  // Mesa 22's llvmpipe miscompiles this as a do-while loop.
  for (int left = 1 << bitCount(crossed); left > 0; --left) {
    uint block = voxhood_detail_block_of(grid, cube + (ivec3(brick) >> ivec3(0, 1, 2) & 1), reads);
    blocks_below += block * uvec4(equal(uvec4(0u, 1u, 2u, 3u) & crossed, uvec4(brick)));
    blocks_above += block * uvec4(equal(uvec4(4u, 5u, 6u, 7u) & crossed, uvec4(brick)));
    brick = brick - 1u & crossed;
  }

  vec4 below = vec4(voxhood_detail_steps_of_face(grid, blocks_below, cube));
  vec4 above = vec4(voxhood_detail_steps_of_face(grid, blocks_above, cube + ivec3(0, 0, 1)));
  // The band is wider than a cube, so a corner beyond it has the sign of the others.
  const vec4 band = vec4(VOXHOOD_DETAIL_BAND_STEPS);
  vec4 beyond = dot(below + above, vec4(1.0)) < 0.0 ? -band : band;
  below = mix(below, beyond, equal(blocks_below, uvec4(VOXHOOD_NO_INDEX)));
  above = mix(above, beyond, equal(blocks_above, uvec4(VOXHOOD_NO_INDEX)));
  float scale = voxhood_detail_voxels_per_step(grid);
  return VoxhoodDetailCorners(below * scale, above * scale,
                              !all(equal(blocks_below & blocks_above, uvec4(VOXHOOD_NO_INDEX))),
                              all(lessThan(max(abs(below), abs(above)), band)));
}

// The gradient in xyz, and the value in w.
vec4 voxhood_detail_interpolate(vec4 below, vec4 above, vec3 within) {
  vec4 rises = above - below;
  vec4 face = below + rises * within.z;
  vec2 across = face.zw - face.xy;
  vec2 row = face.xy + across * within.y;
  vec2 row_rises = mix(rises.xy, rises.zw, within.y);
  return vec4(row.y - row.x, mix(across.x, across.y, within.x), mix(row_rises.x, row_rises.y, within.x),
              row.x + (row.y - row.x) * within.x);
}

// Interpolating the squared distances to any one point overshoots by exactly the corners' variance.
float voxhood_detail_bound_at_edge(VoxhoodDetailCorners corners, vec3 within) {
  float squared =
      voxhood_detail_interpolate(corners.below * corners.below, corners.above * corners.above, within).w;
  return sqrt(max(squared - dot(within, 1.0 - within), 0.0));
}

// The same bound where all corners lie beyond the band, at its lowest.
float voxhood_detail_bound_beyond_band(int grid) {
  return sqrt(voxhood_field_band(grid) * voxhood_field_band(grid) - 0.75);
}

// Adds the way out of the largest cell that has no brick in the table, and gives the sign.
float voxhood_detail_bound_in_uniform_cell(int grid, ivec3 cube, vec3 within) {
  uvec3 brick = voxhood_detail_brick(cube);
  bool is_inside = false;
  uint level = 0u;
  for (; level + 1u < VOXHOOD_DETAIL_LEVELS; ++level, brick >>= 2) {
    uvec2 parent = voxhood_detail_find(voxhood_detail_table(grid), brick >> 2, level + 1u).mask;
    // If this stands after the loop, Mesa 22's lavapipe gives some points the wrong sign.
    is_inside = voxhood_detail_has(parent, voxhood_detail_cell(brick));
    if (!voxhood_detail_is_empty(parent)) break;
  }
  int span = (4 << 2u * level) - 1;
  ivec3 past_first = cube + VOXHOOD_COORDINATE_LIMIT & span;
  vec3 depths = min(vec3(past_first) + within, vec3(span - past_first) - within);
  float voxels = voxhood_detail_bound_beyond_band(grid) + max(min(depths.x, min(depths.y, depths.z)), 0.0);
  return is_inside ? -voxels : voxels;
}

// Adds the way to the table's bounds.
float voxhood_detail_bound_outside(int grid, ivec3 base, vec3 point) {
  const float squarable = 1e18;
  if (!all(voxhood_detail_is_within(point, 3.4e38))) return uintBitsToFloat(0x7fc00000u);
  vec3 low = vec3(voxhood_detail_grids[grid].lowest_voxel - base) - 0.5;
  vec3 high = low + vec3(voxhood_detail_grids[grid].voxels_along) + 1.0;
  return voxhood_detail_bound_beyond_band(grid) +
         length(clamp(max(low - point, point - high), 0.0, squarable));
}

// Whether integers can name the point's cube. False if it is not a number.
bool voxhood_detail_has_cube(vec3 point) {
  return all(voxhood_detail_is_within(point, float(8 * VOXHOOD_COORDINATE_LIMIT)));
}

// Samples in voxel space, with the distance in voxels. `point` is relative to the lowest corner of voxel
// `base`.
VoxhoodFieldSample voxhood_field_sample_in_voxels(int grid, ivec3 base, vec3 point) {
  if (voxhood_detail_has_cube(point)) {
    vec3 lowest = floor(point - 0.5);
    vec3 within = point - 0.5 - lowest;
    ivec3 cube = base + ivec3(lowest);
    uint reads = 0u;
    VoxhoodDetailCorners corners = voxhood_detail_corners(grid, cube, reads);
    if (corners.are_any_stored) {
      vec4 slope = voxhood_detail_interpolate(corners.below, corners.above, within);
      if (corners.are_in_band) return VoxhoodFieldSample(slope.w, slope.xyz, true);
      float bound = voxhood_detail_bound_at_edge(corners, within);
      return VoxhoodFieldSample(slope.w < 0.0 ? -bound : bound, slope.xyz, false);
    }
    if (voxhood_detail_is_in_bounds(grid, cube)) {
      return VoxhoodFieldSample(voxhood_detail_bound_in_uniform_cell(grid, cube, within), vec3(0.0), false);
    }
  }
  return VoxhoodFieldSample(voxhood_detail_bound_outside(grid, base, point), vec3(0.0), false);
}

// The distance and its gradient at a world point, interpolated between the eight voxel centres around it.
VoxhoodFieldSample voxhood_field_sample(int grid, vec3 point) {
  VoxhoodFieldSample found = voxhood_field_sample_in_voxels(grid, ivec3(0), voxhood_to_voxels(grid, point));
  found.distance *= voxhood_detail_grids[grid].voxel_size;
  return found;
}

// The distance that is stored for a voxel's centre, in world units. Beyond the band it is the band's width,
// with the right sign. Any coordinates are allowed.
float voxhood_field_distance_at_voxel(int grid, ivec3 voxel) {
  uint reads = 0u;
  uint block = voxhood_detail_block_of(grid, voxel, reads);
  int steps = voxhood_detail_steps(grid, block, voxel);
  if (block == VOXHOOD_NO_INDEX) {
    steps = voxhood_contains_voxel(grid, voxel) ? -VOXHOOD_DETAIL_BAND_STEPS : VOXHOOD_DETAIL_BAND_STEPS;
  }
  return float(steps) * voxhood_detail_voxels_per_step(grid) * voxhood_detail_grids[grid].voxel_size;
}

// Central differences over one voxel. `place` counts voxels from the cube's lowest corner.
vec3 voxhood_detail_normal(int grid, ivec3 cube, vec3 place) {
  vec3 sum = vec3(0.0);
  uint reads = 0u;
  for (int side = 0; side < 6; ++side) {
    vec3 away = vec3(equal(ivec3(side >> 1), ivec3(0, 1, 2))) * (float(side & 1) - 0.5);
    vec3 lowest = floor(place + away);
    VoxhoodDetailCorners corners = voxhood_detail_corners(grid, cube + ivec3(lowest), reads);
    if (!corners.are_any_stored) return vec3(0.0);
    sum += away * voxhood_detail_interpolate(corners.below, corners.above, place + away - lowest).w;
  }
  return dot(sum, sum) > 0.0 ? normalize(sum) : vec3(0.0);
}

// The gradient's direction at a world point, averaged over a voxel so that it is continuous. Zero where there
// is none.
vec3 voxhood_field_normal(int grid, vec3 point) {
  vec3 place = voxhood_to_voxels(grid, point) - 0.5;
  if (!voxhood_detail_has_cube(place)) return vec3(0.0);
  return voxhood_detail_normal(grid, ivec3(floor(place)), place - floor(place));
}

// Rays in a distance field
//
// Along a ray the interpolated distance in a cube is a cubic, whose first root is the hit (Marmitt et al.
// 2004).

const float VOXHOOD_DETAIL_NO_ROOT = -1.0;

// Without a hit, all fields but `reads` are zero.
struct VoxhoodFieldHit {
  bool is_hit;
  bool started_inside;  // The ray then ends at its origin, and the normal is zero.
  float distance;       // In the ray's units.
  vec3 point;           // In the ray's space, on the surface.
  vec3 normal;          // As voxhood_field_normal gives it.
  ivec3 voxel;          // The one that holds the point.
  uint reads;           // Of guide words and slots.
};

// The terms from the constant up.
vec4 voxhood_detail_cubic(VoxhoodDetailCorners corners, vec3 start, vec3 direction) {
  const vec4 twist = vec4(1.0, -1.0, -1.0, 1.0);
  vec4 rises = corners.above - corners.below;
  float xyz = dot(rises, twist);
  vec3 mixed = vec3(rises.z - rises.x, rises.y - rises.x, dot(corners.below, twist)) + xyz * start;
  vec4 slope = voxhood_detail_interpolate(corners.below, corners.above, start);
  return vec4(slope.w, dot(slope.xyz, direction), dot(mixed, direction.yzx * direction.zxy),
              direction.x * direction.y * direction.z * xyz);
}

float voxhood_detail_cubic_at(vec4 cubic, float time) {
  return cubic.x + time * (cubic.y + time * (cubic.z + time * cubic.w));
}

// The first time up to `end` at which it turns negative, or VOXHOOD_DETAIL_NO_ROOT.
float voxhood_detail_first_root(vec4 cubic, float end) {
  if (cubic.x < 0.0) return 0.0;
  // If it is negative at its one minimum, the first root lies before that; else the first is the only one.
  float discriminant = cubic.z * cubic.z - 3.0 * cubic.w * cubic.y;
  float root = sqrt(max(discriminant, 0.0));
  vec2 ratio = cubic.z > 0.0 ? vec2(-cubic.y, cubic.z + root) : vec2(root - cubic.z, 3.0 * cubic.w);
  if (discriminant > 0.0 && ratio.x > 0.0 && ratio.x < end * ratio.y &&
      voxhood_detail_cubic_at(cubic, ratio.x / ratio.y) < 0.0) {
    end = ratio.x / ratio.y;
  }
  if (voxhood_detail_cubic_at(cubic, end) >= 0.0) return VOXHOOD_DETAIL_NO_ROOT;
  float start = 0.0;
  for (int halving = 0; halving < 14; ++halving) {
    float middle = 0.5 * (start + end);
    bool is_inside = voxhood_detail_cubic_at(cubic, middle) < 0.0;
    start = is_inside ? start : middle;
    end = is_inside ? middle : end;
  }
  return start;
}

// When the walk came into its cube, and when it will leave.
vec2 voxhood_detail_stay(VoxhoodDetailWalk walk) {
  vec3 behind = vec3(walk.position - walk.first) - walk.offset;
  vec3 exits = (behind + 1.0) * walk.per_voxel;
  float came = max(dot(mix(vec3(0.0), behind * walk.per_voxel, walk.entered), vec3(1.0)), 0.0);
  return vec2(came, max(min(min(exits.x, exits.y), min(exits.z, walk.reach)), came));
}

// Goes on through the cubes to the surface, and sets the hit's flags, distance and reads. `start` is the
// ray's place in the first cube.
void voxhood_detail_march(int grid, inout VoxhoodDetailWalk walk, vec3 start, vec3 direction,
                          inout VoxhoodFieldHit hit) {
  ivec3 first = voxhood_detail_voxel_of(walk);
  uint block = VOXHOOD_NO_INDEX;
  while (true) {
    // With the walk in an outer loop's condition instead, Mesa 22's llvmpipe spoils later reads of the
    // header.
    if (block == VOXHOOD_NO_INDEX) {
      if (!voxhood_detail_walk(grid, walk, hit.reads)) return;
      block = voxhood_detail_block_of(grid, voxhood_detail_voxel_of(walk), hit.reads);
    }
    if (block == VOXHOOD_NO_INDEX) {
      // A full cell, which only a ray that starts in it can reach.
      hit.is_hit = hit.started_inside = true;
      return;
    }
    // The surface may be further from this corner than the far side of the cube, or of its 2x2x2 or 4x4x4
    // cubes.
    ivec3 cube = voxhood_detail_voxel_of(walk);
    float clearance = float(voxhood_detail_steps(grid, block, cube)) * voxhood_detail_voxels_per_step(grid);
    int clear_sizes = int(clearance > 1.99) + int(clearance > 3.99) + int(clearance > 7.99);
    if (clear_sizes == 0) {
      vec2 stay = voxhood_detail_stay(walk);
      vec3 within = start + direction * stay.x - vec3(cube - first);
      vec4 cubic = voxhood_detail_cubic(voxhood_detail_corners(grid, cube, hit.reads), within, direction);
      float root = voxhood_detail_first_root(cubic, stay.y - stay.x);
      if (root != VOXHOOD_DETAIL_NO_ROOT) {
        hit.is_hit = true;
        hit.started_inside = stay.x == 0.0 && cubic.x < 0.0;
        hit.distance = stay.x + root;
        return;
      }
    }
    int changed = voxhood_detail_leave(walk, uint(max(clear_sizes - 1, 0)));
    if (changed == 0 || changed >= 2 * VOXHOOD_COORDINATE_LIMIT) return;
    if (changed >= 4) block = voxhood_detail_block_of(grid, voxhood_detail_voxel_of(walk), hit.reads);
  }
}

// Casts a ray in voxel space. `origin` and the hit's point are relative to the lowest corner of voxel `base`.
VoxhoodFieldHit voxhood_field_cast_ray_in_voxels(int grid, ivec3 base, vec3 origin, vec3 direction,
                                                 float max_distance) {
  VoxhoodFieldHit miss = VoxhoodFieldHit(false, false, 0.0, vec3(0.0), vec3(0.0), ivec3(0), 0u);
  // A cube whose lowest corner lies beyond the band holds no surface, so the table's voxels can stand for the
  // cubes.
  VoxhoodDetailWalk walk;
  float enters;
  if (!voxhood_detail_start_walk(grid, base, origin - 0.5, direction, max_distance, walk, enters))
    return miss;
  ivec3 first = voxhood_detail_voxel_of(walk);
  vec3 start = clamp(origin - 0.5 + direction * enters - vec3(first - base), 0.0, 1.0);
  VoxhoodFieldHit hit = miss;
  voxhood_detail_march(grid, walk, start, direction, hit);
  miss.reads = hit.reads;
  if (!hit.is_hit || enters + hit.distance > max_distance) return miss;

  vec3 place = start + direction * hit.distance;
  hit.distance += enters;
  hit.point = vec3(first - base) + (place + 0.5);
  hit.voxel = first + ivec3(floor(place + 0.5));
  if (hit.started_inside) return hit;
  hit.normal = voxhood_detail_normal(grid, first + ivec3(floor(place)), place - floor(place));
  // In the middle of a thin wall the differences cancel.
  if (all(equal(hit.normal, vec3(0.0)))) hit.normal = -direction;
  return hit;
}

// Where a ray in world space first meets the surface on which the interpolated distance is zero. The
// arguments are as for voxhood_cast_ray.
VoxhoodFieldHit voxhood_field_cast_ray(int grid, vec3 origin, vec3 direction, float max_distance) {
  float size = voxhood_detail_grids[grid].voxel_size;
  VoxhoodFieldHit hit = voxhood_field_cast_ray_in_voxels(grid, ivec3(0), voxhood_to_voxels(grid, origin),
                                                         direction, max_distance / size);
  hit.distance *= size;
  if (hit.is_hit) hit.point = voxhood_to_world(grid, hit.point);
  return hit;
}

// Light in a distance field
//
// A cone is as open as the least ratio of the distance to its radius along its axis. No cone grows wider than
// the band, because the bound beyond it has the shape of the bricks. So wide angles take several cones.

const float VOXHOOD_DETAIL_GOLDEN_ANGLE = 2.39996323;

// In voxel space.
struct VoxhoodDetailCone {
  vec3 apex;
  vec3 axis;  // Of unit length.
  float height;
  float slope;  // The tangent of half its angle.
  bool fades;   // Whether an obstacle counts less, the nearer it is to the far end.
};

// From 0 for a cone whose axis is blocked to 1 for a clear one. Obstacles end where the distance is `level`
// voxels.
float voxhood_detail_openness(int grid, VoxhoodDetailCone cone, float level) {
  // Samples lie at multiples of this, however they are reached, so that the bricks leave no trace.
  const float spacing = 0.5;
  // Half a voxel's diagonal inside the band, so that only points in stored bricks can narrow the cone.
  float widest = voxhood_field_band(grid) - 0.87 - level;
  float openness = 1.0;
  uint reads = 0u;
  for (float along = spacing; along <= min(cone.height, float(2 * VOXHOOD_COORDINATE_LIMIT));) {
    vec3 point = cone.apex + cone.axis * along;
    vec3 lowest = floor(point - 0.5);
    VoxhoodDetailCorners corners = voxhood_detail_corners(grid, ivec3(lowest), reads);
    float clear_way;
    if (corners.are_any_stored) {
      float gap = voxhood_detail_interpolate(corners.below, corners.above, point - 0.5 - lowest).w - level;
      float radius = max(min(cone.slope * along, widest), 1e-3);
      float faded = cone.fades ? along * along / (cone.height * cone.height) : 0.0;
      openness = min(openness, mix(smoothstep(0.0, radius, gap), 1.0, faded));
      if (gap <= 0.0) break;
      clear_way = (gap - radius) / (1.0 + cone.slope);
    } else {
      VoxhoodHit brick = voxhood_cast_ray_in_voxels(grid, ivec3(0), point, cone.axis, cone.height - along);
      if (!brick.is_hit) break;
      if (brick.started_inside) return 0.0;
      clear_way = brick.distance;
    }
    along += spacing * max(ceil(clear_way / spacing), 1.0);
  }
  return openness;
}

// Where the cones of a world point start: far enough out that the surface does not shade itself.
vec3 voxhood_detail_apex(int grid, vec3 point, vec3 normal) {
  return voxhood_to_voxels(grid, point) + 0.5 * normal;
}

// How much of a round light a point on a surface sees, from 0 to 1. `normal` and `to_light` have unit length,
// and `spread` is the light's radius over its distance. The light is split into `cones` parts, each of which
// blurs a shadow's edge over the band's width at most.
float voxhood_field_soft_shadow(int grid, vec3 point, vec3 normal, vec3 to_light, float max_distance,
                                float spread, int cones) {
  float count = float(max(cones, 1));
  VoxhoodDetailCone cone = VoxhoodDetailCone(voxhood_detail_apex(grid, point, normal), to_light,
                                             max_distance / voxhood_detail_grids[grid].voxel_size,
                                             spread * inversesqrt(count), false);
  if (!voxhood_detail_has_cube(cone.apex) || !all(voxhood_detail_is_within(to_light, 2.0))) return 1.0;
  vec3 right = normalize(cross(to_light, abs(to_light.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
  vec3 up = cross(right, to_light);
  float sum = 0.0;
  for (float part = 0.0; part < count; ++part) {
    // A sunflower's spiral, drawn in so that each cone stays on the light.
    float radius = (spread - cone.slope) * sqrt((part + 0.5) / count);
    float angle = VOXHOOD_DETAIL_GOLDEN_ANGLE * part;
    cone.axis = normalize(to_light + radius * (cos(angle) * right + sin(angle) * up));
    sum += voxhood_detail_openness(grid, cone, 0.0);
  }
  return sum / count;
}

// One of `count` directions that are spread evenly over the sphere.
vec3 voxhood_detail_axis_on_sphere(float part, float count) {
  float height = 1.0 - (2.0 * part + 1.0) / count;
  float angle = VOXHOOD_DETAIL_GOLDEN_ANGLE * part;
  return vec3(sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle)), height);
}

// How much of the sky a point on a surface sees: 1 on open ground, and 0 where it is shut in. `normal` has
// unit length. Obstacles count less with distance, and not at all from `radius` on. It takes about `cones`
// cones.
float voxhood_field_ambient_occlusion(int grid, vec3 point, vec3 normal, float radius, int cones) {
  // The axes cover the whole sphere and do not turn with the normal, so the result has no seams.
  float count = 2.0 * float(max(cones, 2));
  VoxhoodDetailCone cone = VoxhoodDetailCone(voxhood_detail_apex(grid, point, normal), normal,
                                             radius / voxhood_detail_grids[grid].voxel_size, 0.0, true);
  if (!voxhood_detail_has_cube(cone.apex)) return 1.0;
  float hidden = 0.0;
  float whole = 1e-6;
  for (float part = 0.0; part < count; ++part) {
    cone.axis = voxhood_detail_axis_on_sphere(part, count);
    float cosine = dot(cone.axis, normal);
    if (cosine <= 0.0) continue;
    // A low cone is narrower, to stay clear of the surface that it starts from.
    cone.slope = min(2.0 * inversesqrt(count), cosine);
    hidden += cosine * (1.0 - voxhood_detail_openness(grid, cone, 0.0));
    whole += cosine;
  }
  return 1.0 - hidden / whole;
}

// Chains of levels
//
// From here on, `grid` must name a chain; docs/levels.md is the manual. Voxel space is that of level 0.

struct VoxhoodDetailLevel {
  VoxhoodDetailTable table;
  uvec4 lowest_voxel;
  uvec4 voxels_along;
  uint index_start;  // These three are in words of the body, and zero if the level lacks the array.
  uint colors_start;
  uint coverage_start;
  bool has_full_cells;
};

// Weighted sums over voxels. A solid's interior adds to the amount, but has no colour to add.
struct VoxhoodDetailBlend {
  vec4 color;  // In linear light, with the sum of its weights in w.
  float amount;
};

// Zero if `grid` names no chain.
int voxhood_chain_level_count(int grid) { return int(voxhood_detail_grids[grid].level_count); }

VoxhoodDetailLevel voxhood_detail_level(int grid, int level) {
  uvec4 entry =
      voxhood_detail_grids[grid].body[(voxhood_detail_grids[grid].directory_start >> 2) + uint(level)];
  uvec4 start = uvec4(voxhood_detail_grids[grid].lowest_voxel, voxhood_detail_grids[grid].buckets);
  uvec4 size = uvec4(voxhood_detail_grids[grid].voxels_along, voxhood_detail_grids[grid].slots);
  uint indexed_voxels = voxhood_detail_grids[grid].indexed_voxels;
  uint has_full_cells = voxhood_detail_grids[grid].has_full_cells;
  if (level > 0) {
    // Its header lies in the body, in the four vectors before its guide words.
    uint header = (entry.x >> 2) - 4u;
    start = voxhood_detail_grids[grid].body[header];
    size = voxhood_detail_grids[grid].body[header + 1u];
    indexed_voxels = voxhood_detail_grids[grid].body[header + 2u].w;
    has_full_cells = voxhood_detail_grids[grid].body[header + 3u].x;
  }
  uint slots_start = (entry.x + (start.w + 7u & ~7u)) >> 2;
  return VoxhoodDetailLevel(VoxhoodDetailTable(grid, start.w, slots_start, entry.x), start, size,
                            indexed_voxels != 0u ? 4u * (slots_start + size.w) : 0u, entry.y, entry.z,
                            has_full_cells != 0u);
}

// A brick's mask in xy, and its first index or VOXHOOD_NO_INDEX in z. Any voxel is allowed.
uvec3 voxhood_detail_level_brick(VoxhoodDetailLevel level, ivec3 voxel) {
  // Bounds need not end with a brick, so this asks whether any of the brick lies within them.
  uvec3 past_lowest = uvec3(voxel | 3) - level.lowest_voxel.xyz;
  if (level.voxels_along.w == 0u || any(greaterThanEqual(past_lowest, level.voxels_along.xyz + 3u))) {
    return uvec3(0u);
  }
  VoxhoodDetailProbe probe = voxhood_detail_find(level.table, voxhood_detail_brick(voxel), 0u);
  uvec3 brick = uvec3(probe.mask, VOXHOOD_NO_INDEX);
  if (!voxhood_detail_is_empty(probe.mask)) {
    if (level.index_start != 0u)
      brick.z = voxhood_detail_word(level.table.grid, level.index_start + probe.last);
  } else if (level.has_full_cells) {
    if (voxhood_detail_is_set_above(level.table, voxhood_detail_brick(voxel), 0u)) {
      brick.xy = VOXHOOD_DETAIL_ALL_CELLS;
    }
  }
  return brick;
}

vec3 voxhood_detail_linear(vec3 srgb) {
  return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

// Adds a set voxel. It counts with `gain` times its coverage, but with 1 at most.
void voxhood_detail_blend_voxel(VoxhoodDetailLevel level, uint index, float weight, float gain,
                                inout VoxhoodDetailBlend blend) {
  uint color = 0u;
  if (index != VOXHOOD_NO_INDEX) {
    if (level.colors_start != 0u) color = voxhood_detail_word(level.table.grid, level.colors_start + index);
    if (level.coverage_start != 0u) {
      float coverage = uintBitsToFloat(voxhood_detail_word(level.table.grid, level.coverage_start + index));
      weight *= clamp(gain * coverage, 0.0, 1.0);
    }
  }
  blend.amount += weight;
  if (color != 0u) blend.color += weight * vec4(voxhood_detail_linear(unpackUnorm4x8(color).rgb), 1.0);
}

// Adds the eight voxels of one level around a point in voxel space.
void voxhood_detail_blend_level(int grid, vec3 point, int number, float weight, bool as_opacity,
                                inout VoxhoodDetailBlend blend) {
  VoxhoodDetailLevel level = voxhood_detail_level(grid, number);
  float side = float(1 << number);
  vec3 place = point / side - 0.5;
  ivec3 cube = ivec3(floor(place));
  vec3 within = place - floor(place);
  ivec3 last_brick = ivec3(1 << 30);
  uvec3 brick = uvec3(0u);
  for (int visit = 0; visit < 8; ++visit) {
    // In this order each corner is a neighbour of the last, and most lie in the same brick.
    ivec3 corner = ivec3(visit ^ visit >> 1) >> ivec3(0, 1, 2) & 1;
    ivec3 voxel = cube + corner;
    if (!all(equal(voxel >> 2, last_brick))) brick = voxhood_detail_level_brick(level, voxel);
    last_brick = voxel >> 2;
    uint cell = voxhood_detail_cell(uvec3(voxel));
    if (voxhood_detail_has(brick.xy, cell)) {
      vec3 shares = mix(1.0 - within, within, bvec3(corner));
      uint index = brick.z == VOXHOOD_NO_INDEX ? brick.z : brick.z + voxhood_detail_rank(brick.xy, cell);
      voxhood_detail_blend_voxel(level, index, weight * shares.x * shares.y * shares.z,
                                 as_opacity ? side : 1.0, blend);
    }
  }
}

// Premultiplied colour, with coverage or opacity in w. The point is in voxel space, and the level must exist.
//
// A wall one voxel thick covers 2^-k of a voxel of level k, yet hides all that is behind it. So a voxel's
// opacity is 2^k times its coverage, up to 1, and a surface casts the shadow of the solid that it bounds.
vec4 voxhood_detail_blend(int grid, vec3 point, float level, bool as_opacity) {
  VoxhoodDetailBlend blend = VoxhoodDetailBlend(vec4(0.0), 0.0);
  for (int number = int(level); number <= int(ceil(level)); ++number) {
    voxhood_detail_blend_level(grid, point, number, 1.0 - abs(level - float(number)), as_opacity, blend);
  }
  return vec4(blend.color.rgb / max(blend.color.w, 1e-30), 1.0) * blend.amount;
}

// The colour in linear light times the coverage, and the coverage in w, at a world point. It is trilinear
// between the voxel centres of a level, and linear between levels. `level` is clamped to those of the chain.
vec4 voxhood_chain_sample(int grid, vec3 point, float level) {
  vec3 place = voxhood_to_voxels(grid, point);
  int last = voxhood_chain_level_count(grid) - 1;
  if (last < 0 || !voxhood_detail_has_cube(place)) return vec4(0.0);
  bool is_number = (floatBitsToUint(level) & 0x7fffffffu) <= 0x7f800000u;
  return voxhood_detail_blend(grid, place, is_number ? clamp(level, 0.0, float(last)) : 0.0, false);
}

// Where a cone's axis is near enough to the chain's bounds for a sample to find anything.
vec2 voxhood_detail_span_in_chain(int grid, VoxhoodDetailCone cone) {
  vec3 low = vec3(voxhood_detail_grids[grid].lowest_voxel) - cone.apex;
  vec3 high = low + vec3(voxhood_detail_grids[grid].voxels_along);
  // A sample reaches 1.5 voxels of its coarser level.
  float margin = 1.5 * float(1 << (voxhood_chain_level_count(grid) - 1));
  vec3 per_voxel = 1.0 / mix(cone.axis, vec3(1e-20), lessThan(abs(cone.axis), vec3(1e-20)));
  vec3 to_low = (low - margin) * per_voxel;
  vec3 to_high = (high + margin) * per_voxel;
  vec3 enters = min(to_low, to_high);
  vec3 leaves = max(to_low, to_high);
  return vec2(max(max(enters.x, enters.y), enters.z),
              min(min(leaves.x, leaves.y), min(leaves.z, cone.height)));
}

// Gathers premultiplied colour and opacity, from voxels as wide as the cone's radius.
vec4 voxhood_detail_gather(int grid, VoxhoodDetailCone cone) {
  // Steps are half a voxel, and opacities add rather than multiply, so one layer of voxels stops the cone.
  // The rest is a margin, because the steps and the voxels grow on the way through that layer.
  const float per_step = 0.5 * 1.25;
  int last = voxhood_chain_level_count(grid) - 1;
  if (last < 0 || voxhood_detail_grids[grid].slots == 0u) return vec4(0.0);
  vec2 span = voxhood_detail_span_in_chain(grid, cone);
  vec4 gathered = vec4(0.0);
  float opacity = 0.0;
  for (float along = max(span.x, 0.0); along <= span.y && opacity < 1.0;) {
    float level = min(log2(max(cone.slope * along, 1.0)), float(last));
    vec4 found = voxhood_detail_blend(grid, cone.apex + cone.axis * along, level, true);
    float share = min(per_step, (1.0 - opacity) / max(found.w, 1e-30));
    opacity += per_step * found.w;
    gathered += found * share * (cone.fades ? 1.0 - along * along / (cone.height * cone.height) : 1.0);
    // Far out, half a voxel would be lost in rounding.
    along += max(0.5 * exp2(level), 1e-6 * along);
  }
  return gathered;
}

// What a cone from a world point sees: the colour in linear light times the opacity, and the opacity in w.
// `direction` has unit length, and `spread` is the cone's radius over its length. `max_distance` may be
// infinite. A cone that starts within 1.5 voxels of a surface sees that surface.
vec4 voxhood_chain_trace_cone(int grid, vec3 origin, vec3 direction, float max_distance, float spread) {
  VoxhoodDetailCone cone =
      VoxhoodDetailCone(voxhood_to_voxels(grid, origin), direction,
                        max_distance / voxhood_detail_grids[grid].voxel_size, spread, false);
  bool is_sound = voxhood_detail_has_cube(cone.apex) && all(voxhood_detail_is_within(direction, 2.0)) &&
                  dot(direction, direction) > 0.25 && voxhood_detail_is_within(vec3(spread), 1e15).x &&
                  floatBitsToUint(max_distance) <= 0x7f800000u;
  if (!is_sound) return vec4(0.0);
  return voxhood_detail_gather(grid, cone);
}

// How much of the sky a point on a surface sees. The arguments are as for voxhood_field_ambient_occlusion.
float voxhood_chain_ambient_occlusion(int grid, vec3 point, vec3 normal, float radius, int cones) {
  // The surface's own voxels rise up to one voxel's width above it, and a sample reaches half of one further.
  float thickness = 1.5 * dot(abs(normal), vec3(1.0));
  VoxhoodDetailCone cone = VoxhoodDetailCone(voxhood_to_voxels(grid, point) + thickness * normal, normal,
                                             radius / voxhood_detail_grids[grid].voxel_size, 0.0, true);
  if (!voxhood_detail_has_cube(cone.apex) || floatBitsToUint(radius) > 0x7f800000u) return 1.0;
  // The axes cover the whole sphere and do not turn with the normal, so the result has no seams.
  float count = 2.0 * float(max(cones, 2));
  float hidden = 0.0;
  float whole = 1e-6;
  for (float part = 0.0; part < count; ++part) {
    cone.axis = voxhood_detail_axis_on_sphere(part, count);
    float cosine = dot(cone.axis, normal);
    if (cosine <= 0.0) continue;
    // A low cone is narrower, so that its voxels stay clear of the surface that it starts from.
    cone.slope = min(2.0 * inversesqrt(count), 0.75 * cosine / thickness);
    hidden += cosine * voxhood_detail_gather(grid, cone).w;
    whole += cosine;
  }
  return 1.0 - hidden / whole;
}

#endif
