// Asks voxhood.glsl one kind of question for each query. questions.hlsl does the same, and harness.hpp has the
// host's types.
#version 450
#extension GL_GOOGLE_include_directive : require
#define VOXHOOD_SET 1
#define VOXHOOD_BINDING 3
#define VOXHOOD_GRIDS 2
#include "voxhood.glsl"

struct Query {
  vec3 origin;
  float reach;
  vec3 direction;
  float spread;
  ivec3 voxel;
  uint unused;
};

struct Answer {
  vec4 first;
  vec3 normal;
  uint holds;
  ivec3 voxel;
  uint word;
};

layout(local_size_x = 32) in;
layout(constant_id = 0) const int question = 0;
layout(std430, binding = 0) readonly buffer Queries { Query queries[]; };
layout(std430, binding = 1) writeonly buffer Answers { Answer answers[]; };
layout(std430, binding = 2) buffer Words { uint words[]; };

void main() {
  Query query = queries[gl_GlobalInvocationID.x];
  Answer answer = Answer(vec4(0.0), vec3(0.0), 0u, ivec3(0), 0u);
  if (question == 0) {
    uint index = voxhood_index_of_voxel(1, query.voxel);
    answer.holds = uint(voxhood_contains_voxel(1, query.voxel));
    answer.voxel = ivec3(index, voxhood_index_count(1), voxhood_probe_distance(1, query.voxel));
    if (index != VOXHOOD_NO_INDEX && query.reach != 0.0) answer.word = words[index];
    if (index != VOXHOOD_NO_INDEX && query.spread != 0.0) words[index] += uint(query.spread);
  } else if (question == 1) {
    answer.voxel = voxhood_voxel_at(1, query.origin);
    answer.holds = uint(voxhood_contains_voxel(1, answer.voxel));
  } else if (question == 2 || question == 3) {
    VoxhoodHit hit;
    if (question == 2) hit = voxhood_cast_ray(1, query.origin, query.direction, query.reach);
    if (question == 3) hit = voxhood_cast_ray_in_voxels(1, query.voxel, query.origin, query.direction, query.reach);
    answer = Answer(vec4(hit.point, hit.distance), hit.normal, uint(hit.is_hit), hit.voxel, uint(hit.started_inside));
  } else if (question == 4) {
    VoxhoodFieldSample found = voxhood_field_sample(1, query.origin);
    answer.first = vec4(found.gradient, found.distance);
    answer.normal = voxhood_field_normal(1, query.origin);
    answer.holds = uint(found.is_in_band);
    answer.word = floatBitsToUint(voxhood_field_distance_at_voxel(1, query.voxel));
  } else if (question == 5) {
    VoxhoodFieldHit hit = voxhood_field_cast_ray(1, query.origin, query.direction, query.reach);
    answer = Answer(vec4(hit.point, hit.distance), hit.normal, uint(hit.is_hit), hit.voxel, uint(hit.started_inside));
  } else if (question == 6) {
    answer.first.x =
        voxhood_field_soft_shadow(1, query.origin, query.direction, query.direction, query.reach, query.spread, 16);
    answer.first.y = voxhood_field_ambient_occlusion(1, query.origin, query.direction, query.reach, 8);
  } else if (question == 7) {
    answer.first = voxhood_chain_sample(1, query.origin, query.spread);
    answer.word = uint(voxhood_chain_level_count(1));
  } else {
    answer.first = voxhood_chain_trace_cone(1, query.origin, query.direction, query.reach, query.spread);
    answer.normal.x = voxhood_chain_ambient_occlusion(1, query.origin, query.direction, query.reach, 4);
  }
  answers[gl_GlobalInvocationID.x] = answer;
}
