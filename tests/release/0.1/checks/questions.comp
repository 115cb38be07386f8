// Uses every public name of the release's voxhood.glsl, which goes where the mark below stands.
#define VOXHOOD_BINDING 2
#define VOXHOOD_GRIDS 2
#define VOXHOOD_BASELINE_BINDING 4
// VOXHOOD.GLSL GOES HERE
#ifndef VOXHOOD_GLSL
#error voxhood.glsl does not define its guard
#endif

layout(local_size_x = 32) in;

// These two are as in questions.hpp.
struct Question {
  ivec3 voxel;
  float max_distance;
  vec3 offset;  // Of the ray's origin from the voxel, in voxels.
  vec3 direction;
  vec3 world_origin;
  float world_max_distance;
};

struct RayAnswer {
  vec3 point;
  float distance;
  vec3 normal;
  uint is_hit;
  ivec3 voxel;
  uint started_inside;
};

struct Answer {
  RayAnswer ray_in_voxels;
  RayAnswer ray_in_world;
  vec3 world_center;
  uint is_set;
  vec3 center;
  uint index;
  ivec3 voxel_at_center;
  int probe_distance;
  ivec3 coordinates;
  uint instance_id;
  vec3 normal;
  uint triangle_id;
  uint color;
  uint is_in_baseline;
  uint is_in_empty_grid;
  uint reads;
  uvec3 constants;
};

layout(std430, binding = 0) readonly buffer Questions { Question questions[]; };
layout(std430, binding = 1) writeonly buffer Answers { Answer answers[]; };
layout(std430, binding = 5) readonly buffer Coordinates { int coordinates[]; };
layout(std430, binding = 6) readonly buffer InstanceIds { uint instance_ids[]; };
layout(std430, binding = 7) readonly buffer TriangleIds { uint triangle_ids[]; };
layout(std430, binding = 8) readonly buffer Normals { float normals[]; };
layout(std430, binding = 9) readonly buffer Colors { uint colors[]; };

layout(location = 0) uniform uint bound;  // A bit for each binding that may be read.

const int EMPTY_GRID = 0;
const int GRID = 1;

bool is_bound(int binding) { return (bound >> binding & 1u) != 0u; }

RayAnswer answer_of(VoxhoodHit hit) {
  return RayAnswer(hit.point, hit.distance, hit.normal, uint(hit.is_hit), hit.voxel, uint(hit.started_inside));
}

void main() {
  if (gl_GlobalInvocationID.x >= uint(questions.length())) return;
  Question question = questions[gl_GlobalInvocationID.x];
  ivec3 voxel = question.voxel;
  Answer answer;

  answer.is_set = uint(voxhood_contains_voxel(GRID, voxel));
  answer.is_in_empty_grid = uint(voxhood_contains_voxel(EMPTY_GRID, voxel));
  answer.probe_distance = voxhood_probe_distance(GRID, voxel);
  answer.is_in_baseline = uint(is_bound(VOXHOOD_BASELINE_BINDING) && voxhood_baseline_contains_voxel(voxel));
  answer.constants = uvec3(VOXHOOD_NO_INDEX, VOXHOOD_NO_ID, VOXHOOD_COORDINATE_LIMIT);

  uint index = voxhood_index_of_voxel(GRID, voxel);
  answer.index = index;
  answer.coordinates = ivec3(0);
  answer.instance_id = answer.triangle_id = answer.color = 0u;
  answer.normal = vec3(0.0);
  if (index != VOXHOOD_NO_INDEX) {
    uint x = 3u * index;
    if (is_bound(5)) answer.coordinates = ivec3(coordinates[x], coordinates[x + 1u], coordinates[x + 2u]);
    if (is_bound(6)) answer.instance_id = instance_ids[index];
    if (is_bound(7)) answer.triangle_id = triangle_ids[index];
    if (is_bound(8)) answer.normal = vec3(normals[x], normals[x + 1u], normals[x + 2u]);
    if (is_bound(9)) answer.color = colors[index];
  }

  answer.world_center = voxhood_to_world(GRID, vec3(voxel) + 0.5);
  answer.center = voxhood_to_voxels(GRID, answer.world_center);
  answer.voxel_at_center = voxhood_voxel_at(GRID, answer.world_center);

  VoxhoodHit hit =
      voxhood_cast_ray_in_voxels(GRID, voxel, question.offset, question.direction, question.max_distance);
  answer.reads = hit.reads;
  answer.ray_in_voxels = answer_of(hit);
  answer.ray_in_world =
      answer_of(voxhood_cast_ray(GRID, question.world_origin, question.direction, question.world_max_distance));
  answers[gl_GlobalInvocationID.x] = answer;
}
