// A TriangleIndex in a user's kernels, and in a graph.
#include "common/cuda_handles.cuh"
#include "support/catch.hpp"
#include "triangles/triangle_indexes.hpp"
#include "voxhood/triangle_candidates.hpp"

namespace voxhood::test {
namespace {

constexpr std::uint32_t kTriangleRays = 2048;
constexpr double kClothMargin = 0.02;

__global__ void query_triangles(TriangleView view, const Ray* rays, TriangleHit* hits, std::uint8_t* answers,
                                TriangleHit* closest) {
  const std::uint32_t ray = blockIdx.x * blockDim.x + threadIdx.x;
  hits[ray] = cast_ray(view, rays[ray]);
  answers[ray] = ray_hits(view, rays[ray]) ? 1 : 0;
  closest[ray] = closest_point(view, Sphere{rays[ray].origin, 3});
}

/// Adds each pair to a sum for its first triangle, so that the order of the calls does not matter.
struct SumPartners {
  std::uint32_t* sums;

  VOXHOOD_HD void operator()(TrianglePair pair) const {
    const std::uint32_t term = (pair.second.triangle + 1) * (pair.second.triangle + 1);
#ifdef __CUDA_ARCH__
    atomicAdd(&sums[pair.first.triangle], term);
#else
    sums[pair.first.triangle] += term;
#endif
  }
};

}  // namespace

TEST_CASE("A kernel's rays, closest points and candidates are the CPU's", "[.][cuda]") {
  for (const HardMesh& hard : hard_meshes(1)) {
    CAPTURE(hard.name);
    const double margin = kClothMargin * hard.moving.size;
    const TriangleIndex index = index_of(hard.moving, margin, Backend::cuda);
    const std::vector<Ray> host_rays = rays_at(hard.moving, 2, kTriangleRays);
    const Buffer<Ray> rays(host_rays, index.memory());
    Buffer<TriangleHit> hits(kTriangleRays, index.memory());
    Buffer<std::uint8_t> answers(kTriangleRays, index.memory());
    Buffer<TriangleHit> closest(kTriangleRays, index.memory());
    std::vector<std::uint32_t> expected_sums(index.size());
    Buffer<std::uint32_t> sums(expected_sums, index.memory());
    query_triangles<<<kTriangleRays / 64, 64>>>(index.view(), rays.data(), hits.data(), answers.data(),
                                                closest.data());
    check_cuda(cudaGetLastError());
    for_each_candidate(index, {}, SumPartners{sums.data()});

    const TriangleIndex oracle = index_of(hard.moving, margin, Backend::cpu);
    const PointSpan origins(&host_rays.front().origin.x, kTriangleRays, sizeof(Ray));
    const double size = hard.moving.size * hard.moving.stretch;
    CHECK(have_same_distances(hits.download(), cast_rays(oracle, host_rays), size));
    CHECK((answers.download() == rays_hit(oracle, host_rays)));
    CHECK(have_same_distances(closest.download(), closest_points(oracle, origins, 3), size));
    for (const TrianglePair& pair : TrianglePairFinder().candidates(oracle)) {
      SumPartners{expected_sums.data()}(pair);
    }
    CHECK((sums.download() == expected_sums));
  }
}

TEST_CASE("A frame of cloth replays as a graph on moved vertices, and gives the CPU's bytes", "[.][cuda]") {
  const auto owned_stream = new_stream();
  Stream stream = owned_stream.get();
  constexpr std::uint32_t kSide = 40;
  const MovingMesh first = crumpled_cloth(3, kSide);
  const std::vector<Ray> host_rays = rays_at(first, 4, kTriangleRays);
  TriangleIndex index({.margin = kClothMargin, .backend = Backend::cuda});
  MemoryResource& memory = index.memory();
  Buffer<Double3> start(first.mesh.vertices, memory);
  Buffer<Double3> end(first.next, memory);
  const Buffer<std::uint32_t> indices(first.mesh.indices, memory);
  const Buffer<Ray> rays(host_rays, memory);
  Buffer<TriangleHit> hits(kTriangleRays, memory);
  Buffer<FeaturePair> impacts(std::vector<FeaturePair>(50'000), memory);
  Buffer<std::uint64_t> needed(1, memory);
  Buffer<float> step(1, memory);

  TrianglePairFinder finder;
  index.build_step({start, indices}, end, stream);
  const TriangleCapacity enough = index.status(stream).needed_capacity;
  index.reserve({2 * enough.bricks, 2 * enough.entries}, stream);
  index.build_step({start, indices}, end, stream);
  finder.reserve(index, impacts.size(), stream);
  const auto graph = capture(stream, [&] {
    index.build_step_async({start, indices}, end, stream);
    cast_rays_async(index, rays, hits, {}, stream);
    finder.impacts_async(index, {}, impacts, needed.data(), stream);
    finder.safe_step_async(index, {}, step.data(), stream);
  });

  // Rough cloth touches at once. A sheet that falls on another has a step to find.
  const io::Mesh sheet = sheet_mesh(kSide);
  const auto stacked = [&](double height) {
    return joined(sheet, transformed(sheet, Transform::translation({0.3, 0.2, height})));
  };
  for (const MovingMesh& cloth :
       {crumpled_cloth(5, kSide), MovingMesh{stacked(0.5), stacked(-0.2).vertices}}) {
    start.upload(cloth.mesh.vertices, stream);
    end.upload(cloth.next, stream);
    check_cuda(cudaGraphLaunch(graph.get(), stream));
    REQUIRE(index.status(stream).ok());
    const TriangleIndex oracle = index_of(cloth, kClothMargin, Backend::cpu);
    const std::vector<FeaturePair> expected = TrianglePairFinder().impacts(oracle);
    CHECK((bytes_of(hits.download(stream)) == bytes_of(cast_rays(oracle, host_rays))));
    CHECK(needed.download(stream).front() == expected.size());
    std::vector<FeaturePair> found = impacts.download(stream);
    found.resize(expected.size());
    CHECK((bytes_of(found) == bytes_of(expected)));
    CHECK(step.download(stream).front() == TrianglePairFinder().safe_step(oracle));
  }
}

}  // namespace voxhood::test
