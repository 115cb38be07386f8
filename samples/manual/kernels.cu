// As host.cpp, for the code that needs nvcc.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cuda/atomic>
#include <voxhood/map.hpp>
#include <voxhood/triangle_candidates.hpp>
#include <voxhood/voxhood.hpp>

__global__ void mark(voxhood::GridView grid, const float3* points, bool* touches) {
  touches[threadIdx.x] = grid.contains_point(points[threadIdx.x]);
}

__global__ void shade(voxhood::GridView grid, const float3* points, voxhood::Color* colors) {
  const std::uint32_t index = grid.index_of_point(points[threadIdx.x]);
  if (index != voxhood::kNoIndex) colors[threadIdx.x] = grid.attributes().colors[index];
}

__global__ void warm(voxhood::LayerView<float> heat, const float3* sparks) {
  if (float* const value = heat.find_point(sparks[threadIdx.x])) atomicAdd(value, 1.0F);
}

__global__ void land(voxhood::GridView ground, voxhood::Sphere* balls) {
  voxhood::Sphere& ball = balls[threadIdx.x];
  const voxhood::Hit hit = voxhood::sweep(ground, ball, {0, 0, -10});
  ball.center.z -= hit ? hit.distance : 10;
}

__global__ void sum_density(voxhood::NeighborView view, float squared_radius, const float* masses,
                            float* densities) {
  const std::uint32_t rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank >= view.size()) return;
  float density = 0;
  view.for_each_near_rank(rank, [&](const voxhood::Neighbor& other) {
    const float rest = squared_radius - other.squared_distance;
    density += masses[other.number] * rest * rest * rest;
  });
  densities[view.number_at(rank)] = density;
}

__global__ void deposit(voxhood::MapWriter<voxhood::Int3, float, voxhood::Sum> heat,
                        const voxhood::Int3* cells, voxhood::InsertResult* results) {
  results[threadIdx.x] = heat.insert(cells[threadIdx.x], 1.0F);
}

__global__ void sample(voxhood::MapView<voxhood::Int3, float> heat, const voxhood::Int3* cells,
                       float* amounts) {
  if (const auto entry = heat.find(cells[threadIdx.x])) amounts[threadIdx.x] = entry.value;
}

struct FacesUp {
  __device__ bool operator()(voxhood::Float3 normal) const { return normal.y > 0.7F; }
};

void select_floors(voxhood::Editor& editor, voxhood::Grid& grid, voxhood::Grid& floors) {
  const std::span<voxhood::Float3> normals = voxhood::attribute_ranges(grid).normals;
  voxhood::Buffer<std::uint8_t> flags(normals.size(), grid.memory());
  thrust::transform(thrust::device, normals.data(), normals.data() + normals.size(), flags.data(), FacesUp{});
  editor.build(floors, voxhood::Selection{grid, flags});
}

struct CountPerTriangle {
  unsigned* counts;

  __device__ __host__ void operator()(voxhood::TrianglePair pair) const {
    cuda::atomic_ref<unsigned>(counts[pair.first.triangle]).fetch_add(1);
    cuda::atomic_ref<unsigned>(counts[pair.second.triangle]).fetch_add(1);
  }
};

void count_candidates(const voxhood::TriangleIndex& index, unsigned* counts, voxhood::Stream stream) {
  voxhood::for_each_candidate(index, {.keeps_neighbors = true}, CountPerTriangle{counts}, stream);
}
