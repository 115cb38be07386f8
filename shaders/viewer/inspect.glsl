// Measures the table that is shown, lists some of its slots, and follows one lookup. See report.hpp.
layout(local_size_x = 64) in;

layout(std430, binding = RESULT_BINDING) restrict buffer Report {
  uvec2 voxels;
  uint slots;
  uint first_listed;

  ivec3 voxel;
  uint is_hit;
  uint instance;
  float distance;
  VoxhoodDetailProbe probe;

  uint indices;
  uint reads;
  uint histogram[HISTOGRAM_BINS];
  int overview[OVERVIEW_COLUMNS];
  int listed[LISTED_SLOTS];
  int path[PATH_SLOTS];
}
report;

layout(std430, binding = INSTANCE_IDS_BINDING) restrict readonly buffer InstanceIds { uint instance_ids[]; };

uniform ivec4 selected;
uniform vec2 picked;   // As a share of the screen; negative for none.
uniform float scroll;  // From 0 to 1; negative to follow the selected voxel.

const int EMPTY = -1;
const int PAST_THE_END = -2;

#ifdef VOXHOOD_DETAIL_RAYS_READ_BASELINE
uint slot_count() { return voxhood_detail_baseline.slots; }

// The probe distance of a slot's entry, and the reads that find it.
ivec2 entry_in(uint slot) {
  uint key = voxhood_detail_baseline_key(slot);
  uint home = voxhood_detail_baseline_home(key).home;
  if (voxhood_detail_baseline.table_side != 0u) return home == slot ? ivec2(0, 2) : ivec2(EMPTY, 0);
  int pushed = int((slot + slot_count() - home) % slot_count());
  return key == 0xffffffffu ? ivec2(EMPTY, 0) : ivec2(pushed, pushed + 1);
}
#else
uint slot_count() { return voxhood_detail_grids[0].slots; }

ivec2 entry_in(uint slot) {
  VoxhoodDetailTable table = voxhood_detail_table(0);
  uvec4 entry = voxhood_detail_grids[0].body[table.slots_start + slot];
  if (entry.zw == uvec2(0u)) return ivec2(EMPTY, 0);
  VoxhoodDetailProbe guided = voxhood_detail_guide(table, entry.y);
  return ivec2(slot - guided.home, 2u + slot - guided.first);
}
#endif

int distance_in(uint slot) { return slot < slot_count() ? entry_in(slot).x : PAST_THE_END; }

// Most distances are short, and counting them here spares the global counters.
shared uint short_counts[64];
shared uint group_reads;

uint first_slot_of(uint column) {
  const uint columns = uint(OVERVIEW_COLUMNS);
  return slot_count() / columns * column + slot_count() % columns * column / columns;
}

void measure() {
  short_counts[gl_LocalInvocationIndex] = 0u;
  group_reads = 0u;
  barrier();
  // A group takes a column of the overview.
  uint end = first_slot_of(gl_WorkGroupID.x + 1u);
  int longest = EMPTY;
  int reads = 0;
  for (uint slot = first_slot_of(gl_WorkGroupID.x) + gl_LocalInvocationIndex; slot < end; slot += 64u) {
    ivec2 entry = entry_in(slot);
    if (entry.x >= 64) atomicAdd(report.histogram[min(entry.x, HISTOGRAM_BINS - 1)], 1u);
    if (entry.x >= 0 && entry.x < 64) atomicAdd(short_counts[entry.x], 1u);
    longest = max(longest, entry.x);
    reads += entry.y;
  }
  atomicAdd(group_reads, uint(reads));
  atomicMax(report.overview[gl_WorkGroupID.x], longest + 1);
  barrier();
  uint count = short_counts[gl_LocalInvocationIndex];
  if (count > 0u) atomicAdd(report.histogram[gl_LocalInvocationIndex], count);
  if (gl_LocalInvocationIndex == 0u) atomicAdd(report.reads, group_reads);
}

void pick() {
  VoxhoodHit hit = cast_ray(eye, direction_at(picked), FAR);
  uint index = voxhood_index_of_voxel(0, hit.voxel);
  report.voxel = hit.voxel;
  report.is_hit = uint(hit.is_hit);
  report.distance = hit.distance;
  report.instance = has_ids && index != VOXHOOD_NO_INDEX ? instance_ids[index] : VOXHOOD_NO_ID;
}

void main() {
  if (picked.x >= 0.0) {
    if (gl_GlobalInvocationID.x == 0u) pick();
    return;
  }
  measure();
  uint thread = gl_GlobalInvocationID.x;
  if (thread >= uint(LISTED_SLOTS) || slot_count() == 0u) return;

  VoxhoodDetailProbe probe = probe_for(selected.xyz);
  float middle = scroll < 0.0 ? float(probe.home) : scroll * float(slot_count());
  uint first =
      uint(max(min(middle - 0.5 * float(LISTED_SLOTS), float(slot_count()) - float(LISTED_SLOTS)), 0.0));
  report.listed[thread] = distance_in(first + thread);
  if (thread < uint(PATH_SLOTS)) report.path[thread] = distance_in((probe.home + thread) % slot_count());
  if (thread > 0u) return;
  report.voxels = voxhood_detail_grids[0].voxels;
  report.indices = voxhood_index_count(0);
  report.slots = slot_count();
  report.first_listed = first;
  report.probe = probe;
  report.is_hit = uint(voxhood_contains_voxel(0, selected.xyz));
}
