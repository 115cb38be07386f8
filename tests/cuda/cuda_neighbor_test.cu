// The neighbour search in a user's kernel, in a graph, and on several streams.
#include "common/cuda_handles.cuh"
#include "neighbors/neighbor_model.hpp"
#include "support/catch.hpp"

namespace voxhood::test {
namespace {

/// The sum depends on every bit of the offsets, and on their order.
VOXHOOD_HD float weigh_neighbors(const NeighborView& view, std::uint32_t rank) {
  float sum = 0;
  view.for_each_near_rank(rank, [&](const Neighbor& neighbor) {
    sum = std::fma(neighbor.offset.x + neighbor.offset.y + neighbor.offset.z, neighbor.squared_distance, sum);
  });
  return sum;
}

__global__ void weigh_all_neighbors(NeighborView view, float* sums) {
  const std::uint32_t rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank < view.size()) sums[rank] = weigh_neighbors(view, rank);
}

constexpr std::uint32_t kParticles = 40'000;

std::vector<Float3> particles_from(std::uint32_t seed) {
  return lattice_points<Float3>(kParticles, 0, 1e-4, 100'000, seed);
}

NeighborSettings particle_settings(Backend backend) {
  return {.radius = 1, .backend = backend, .period = {17.3, 0, 19}};
}

}  // namespace

TEST_CASE("A frame of neighbour queries replays as a graph, and gives the CPU's bytes", "[.][cuda]") {
  const auto owned_stream = new_stream();
  Stream stream = owned_stream.get();
  NeighborSearch search(particle_settings(Backend::cuda));
  MemoryResource& memory = search.grid().memory();
  constexpr std::uint32_t kNearest = 5;
  const std::vector<Float3> host_probes = particles_from(0);
  const Buffer<Float3> probes(host_probes, memory);
  Buffer<Float3> points(kParticles, memory);
  Buffer<float> sums(kParticles, memory);
  Buffer<std::size_t> starts(kParticles + 1, memory);
  Buffer<std::uint32_t> lists(std::vector<std::uint32_t>(40UL * kParticles), memory);
  Buffer<std::uint64_t> needed(1, memory);
  Buffer<std::uint32_t> nearest(std::size_t{kNearest} * kParticles, memory);
  NeighborFinder finder;
  search.reserve(kParticles, 1000, stream);
  finder.reserve(search, kParticles, stream);
  const auto graph = capture(stream, [&] {
    search.build_async(points, stream);
    weigh_all_neighbors<<<kParticles / 64, 64, 0, stream>>>(search.view(), sums.data());
    finder.list_async(search, {}, starts, lists, needed.data(), stream);
    finder.nearest_async(search, {.positions = probes}, kNearest, nearest, {}, stream);
  });

  NeighborSearch oracle(particle_settings(Backend::cpu));
  for (const std::uint32_t seed : {1U, 2U}) {
    const std::vector<Float3> host_points = particles_from(seed);
    points.upload(host_points, stream);
    check_cuda(cudaGraphLaunch(graph.get(), stream));
    oracle.build(host_points);
    std::vector<float> expected_sums(kParticles);
    for (std::uint32_t rank = 0; rank < kParticles; ++rank) {
      expected_sums[rank] = weigh_neighbors(oracle.view(), rank);
    }
    CHECK((sums.download(stream) == expected_sums));
    const Neighbors expected = NeighborFinder().list(oracle);
    CHECK(needed.download(stream).front() == expected.points.size());
    CHECK((starts.download(stream) == expected.starts));
    std::vector<std::uint32_t> found = lists.download(stream);
    found.resize(expected.points.size());
    CHECK((found == expected.points));
    CHECK((nearest.download(stream) ==
           NeighborFinder().nearest(oracle, {.positions = host_probes}, kNearest).points));
  }
}

TEST_CASE("Finders on several streams query one search at once", "[.][cuda]") {
  NeighborSearch search(particle_settings(Backend::cuda));
  search.build(particles_from(3));
  struct Lane {
    Buffer<Float3> queries;
    Buffer<std::uint32_t> counts;
    Owned<CUstream_st> stream = new_stream();
    NeighborFinder finder{};
  };
  std::vector<Lane> lanes;
  for (const std::uint32_t seed : {4U, 5U, 6U}) {
    MemoryResource& memory = search.grid().memory();
    lanes.push_back({Buffer<Float3>(particles_from(seed), memory), {kParticles, memory}});
    lanes.back().finder.reserve(search, kParticles);
  }
  for (Lane& lane : lanes) {
    lane.finder.count_async(search, {.positions = lane.queries}, lane.counts, lane.stream.get());
  }
  for (const Lane& lane : lanes) {
    CHECK((lane.counts.download(lane.stream.get()) ==
           NeighborFinder().count(search, {.positions = lane.queries})));
  }
  CHECK_THROWS_WITH(lanes[0].finder.count_async(search, {.positions = particles_from(7)}, lanes[0].counts),
                    says("host memory"));
}

}  // namespace voxhood::test
