#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "common/cuda_handles.cuh"
#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

struct VolumeAround {
  PieceView pieces;
  const Moments* moments;

  __host__ __device__ double operator()(Int3 voxel) const {
    const std::uint32_t piece = pieces.piece_of_voxel(voxel);
    return piece == kNoPiece ? 0 : moments[piece].properties(pieces.space()).volume;
  }
};

}  // namespace

TEST_CASE("A search for pieces, their moments and a split replay from a graph", "[cuda]") {
  const Owned<CUstream_st> stream = new_stream();
  const GridSettings settings{.mode = Mode::solid, .channels = {.instance_ids = true}, .capacity = 20'000};
  Grid grid = voxelize(torus_mesh(30, 12, 16).view(), settings);
  Grid second(settings);
  const std::vector<Int3> probes{{-30, 0, 0}, {30, 0, 0}, {0, 0, 0}};
  const Buffer<Int3> voxels(probes, grid.memory());
  Buffer<std::uint32_t> numbers(probes.size(), grid.memory());
  Buffer<Moments> moments(3, grid.memory());
  Buffer<PieceStatus> status(1, grid.memory());
  PieceFinder finder;
  const auto frame = [&] {
    finder.find_async(grid, Adjacency::faces, stream.get());
    finder.status_async(status.data(), stream.get());
    finder.pieces_of_voxels_async(voxels, numbers, stream.get());
    finder.sum_moments_async({moments.data(), 2}, stream.get());
    sum_moments_async(grid, moments.data() + 2, stream.get());
    finder.split_async(second, grid, 1, stream.get());
  };
  frame();
  const Owned<CUgraphExec_st> graph = capture(stream.get(), frame);
  Editor().carve(grid, Box{{5, -50, -20}, {8, 50, 20}}, stream.get());
  REQUIRE(grid.capacity() == settings.capacity);
  check_cuda(cudaGraphLaunch(graph.get(), stream.get()));
  check_cuda(cudaGraphLaunch(graph.get(), stream.get()));

  CHECK(status.download(stream.get()).front().count == 2);
  const Grid on_cpu = grid.copy_to(default_memory(Backend::cpu));
  PieceFinder oracle;
  CHECK((finder.read() == oracle.find(on_cpu)));
  CHECK(numbers.download() == std::vector{0U, 1U, kNoPiece});
  const std::vector<Moments> sums = moments.download();
  const std::vector<MassProperties> masses = oracle.mass_properties();
  CHECK((sums[1].properties(grid.space()) == masses[1] && sums[0] + sums[1] == sums[2]));
  CHECK(digest_of(second) == digest_of(oracle.split(on_cpu, 1)));

  Buffer<double> volumes(probes.size(), grid.memory());
  thrust::transform(thrust::device, voxels.begin(), voxels.end(), volumes.begin(),
                    VolumeAround{finder.view(), moments.data()});
  CHECK(volumes.download() == std::vector{masses[0].volume, masses[1].volume, 0.0});
}

}  // namespace voxhood::test
