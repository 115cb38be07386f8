// questions.comp in HLSL, which is also compiled as Slang.
#define VOXHOOD_SET 1
#define VOXHOOD_BINDING 3
#ifdef __SLANG__
#define VOXHOOD_GRIDS 2
#endif
#include "voxhood.hlsl"

static const int grid = VOXHOOD_GRIDS - 1;

struct Query {
  float3 origin;
  float reach;
  float3 direction;
  float spread;
  int3 voxel;
  uint unused;
};

struct Answer {
  float4 first;
  float3 normal;
  uint holds;
  int3 voxel;
  uint word;
};

[[vk::constant_id(0)]] const int question = 0;
[[vk::binding(0)]] StructuredBuffer<Query> queries;
[[vk::binding(1)]] RWStructuredBuffer<Answer> answers;
[[vk::binding(2)]] RWStructuredBuffer<uint> words;

Answer answer_of(float4 first, float3 normal, bool holds, int3 voxel, bool flag) {
  Answer answer = {first, normal, uint(holds), voxel, uint(flag)};
  return answer;
}

[numthreads(32, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  Query query = queries[thread.x];
  Answer answer = answer_of((float4)0.0, (float3)0.0, false, (int3)0, false);
  if (question == 0) {
    uint index = voxhood_index_of_voxel(grid, query.voxel);
    answer.holds = uint(voxhood_contains_voxel(grid, query.voxel));
    answer.voxel = int3(int(index), int(voxhood_index_count(grid)), voxhood_probe_distance(grid, query.voxel));
    if (index != VOXHOOD_NO_INDEX && query.reach != 0.0) answer.word = words[index];
    if (index != VOXHOOD_NO_INDEX && query.spread != 0.0) words[index] += uint(query.spread);
  } else if (question == 1) {
    answer.voxel = voxhood_voxel_at(grid, query.origin);
    answer.holds = uint(voxhood_contains_voxel(grid, answer.voxel));
  } else if (question == 2) {
    VoxhoodHit hit = voxhood_cast_ray(grid, query.origin, query.direction, query.reach);
    answer = answer_of(float4(hit.position, hit.distance), hit.normal, hit.is_hit, hit.voxel, hit.started_inside);
  } else if (question == 3) {
    VoxhoodHit hit = voxhood_cast_ray_in_voxels(grid, query.voxel, query.origin, query.direction, query.reach);
    answer = answer_of(float4(hit.position, hit.distance), hit.normal, hit.is_hit, hit.voxel, hit.started_inside);
  } else if (question == 4) {
    VoxhoodFieldSample found = voxhood_field_sample(grid, query.origin);
    answer.first = float4(found.gradient, found.distance);
    answer.normal = voxhood_field_normal(grid, query.origin);
    answer.holds = uint(found.is_in_band);
    answer.word = asuint(voxhood_field_distance_at_voxel(grid, query.voxel));
  } else if (question == 5) {
    VoxhoodFieldHit hit = voxhood_field_cast_ray(grid, query.origin, query.direction, query.reach);
    answer = answer_of(float4(hit.position, hit.distance), hit.normal, hit.is_hit, hit.voxel, hit.started_inside);
  } else if (question == 6) {
    answer.first.x =
        voxhood_field_soft_shadow(grid, query.origin, query.direction, query.direction, query.reach, query.spread, 16);
    answer.first.y = voxhood_field_ambient_occlusion(grid, query.origin, query.direction, query.reach, 8);
  } else if (question == 7) {
    answer.first = voxhood_chain_sample(grid, query.origin, query.spread);
    answer.word = uint(voxhood_chain_level_count(grid));
  } else {
    answer.first = voxhood_chain_trace_cone(grid, query.origin, query.direction, query.reach, query.spread);
    answer.normal.x = voxhood_chain_ambient_occlusion(grid, query.origin, query.direction, query.reach, 4);
  }
  answers[thread.x] = answer;
}
