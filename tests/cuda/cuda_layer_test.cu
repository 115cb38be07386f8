#include "common/cuda_handles.cuh"
#include "support/layers.hpp"
#include "voxhood/map.hpp"

namespace voxhood::test {
namespace {

__global__ void count_frame(LayerView<std::uint32_t> frames) {
  for (std::uint32_t index = threadIdx.x; index < frames.size(); index += blockDim.x) ++frames[index];
}

/// A query that the library does not have: the sum of a layer within a box.
__global__ void sum_within(GridView grid, LayerView<const std::uint32_t> layer, Box box, std::uint64_t* sum) {
  *sum = 0;
  const auto add = [&](const GridCell& cell) {
    if (cell.side == 1) *sum += layer.at_voxel(cell.min_voxel);
    return TraversalAction::enter;
  };
  traverse(grid, add, {.within = box});
}

}  // namespace

TEST_CASE("A graph rebuilds a grid and copies it into a shader block", "[cuda]") {
  const Owned<CUstream_st> stream = new_stream();
  Grid grid({.channels = {.voxels = true}, .capacity = 5000});
  const ShaderLayout layout(grid);
  Buffer<std::byte> block(layout.bytes(), grid.memory());
  Buffer<Int3> voxels(std::vector<Int3>(2000), grid.memory());
  Voxelizer voxelizer;
  const auto frame = [&] {
    voxelizer.build_voxels_async(grid, voxels, {}, stream.get());
    layout.copy_async(grid, block, stream.get());
  };
  frame();
  const Owned<CUgraphExec_st> graph = capture(stream.get(), frame);

  // The second replay copies far more than was in use at the capture.
  for (const std::int32_t extent : {3, 90}) {
    voxels.upload(random_voxels(voxels.size(), extent, 1), stream.get());
    std::vector<std::byte> expected(layout.bytes());
    block.upload(expected, stream.get());
    check_cuda(cudaGraphLaunch(graph.get(), stream.get()));
    layout.copy(grid, expected, stream.get());
    CHECK((block.download(stream.get()) == expected));
  }
}

TEST_CASE("A graph rebuilds, keeps a layer that a kernel writes, scatters and gathers", "[cuda]") {
  const Owned<CUstream_st> stream = new_stream();
  Grid grid({.capacity = 5000});
  grid.add_layer<std::uint32_t>("frames", 0, OnRebuild::keep);
  grid.add_layer<float>("weight");
  Buffer<Int3> voxels(std::vector<Int3>(2000), grid.memory());
  const Buffer<float> weights(std::vector<float>(voxels.size(), 0.25F), grid.memory());
  Buffer<float> gathered(voxels.size(), grid.memory());
  Voxelizer voxelizer;
  const auto frame = [&] {
    voxelizer.build_voxels_async(grid, voxels, {}, stream.get());
    count_frame<<<1, 256, 0, stream.get()>>>(grid.layer<std::uint32_t>("frames"));
    voxelizer.scatter_layer_async(grid, "weight", voxels, weights, Reduction::sum, nullptr, stream.get());
    gather_layer_async<float>(grid, "weight", voxels, gathered, stream.get());
  };
  frame();
  const Owned<CUgraphExec_st> graph = capture(stream.get(), frame);

  LayerModel<std::uint32_t> streaks{{{0, 0, 0}, 1}};
  std::mt19937 random(1);
  std::uniform_int_distribution coordinate(-5, 5);
  for (int replay = 0; replay < 5; ++replay) {
    std::vector<Int3> seen(voxels.size());
    LayerModel<std::uint32_t> next;
    LayerModel<float> sums;
    for (Int3& voxel : seen) {
      voxel = {coordinate(random), coordinate(random), coordinate(random)};
      next[voxel] = streaks[voxel] + 1;
      sums[voxel] += 0.25F;
    }
    streaks = next;
    voxels.upload(seen, stream.get());
    check_cuda(cudaGraphLaunch(graph.get(), stream.get()));
    CHECK(gathered.download(stream.get()).back() == sums.at(seen.back()));
    CHECK((layer_model_of<std::uint32_t>(grid, "frames") == streaks));
    CHECK((layer_model_of<float>(grid, "weight") == sums));
  }
}

TEST_CASE("A kernel traverses a grid with its own lambda", "[cuda]") {
  Grid grid = grid_of(random_voxels(20'000, 30, 2));
  grid.add_layer<std::uint32_t>("word");
  std::uint64_t expected = 0;
  for (const auto& [voxel, word] : write_values<std::uint32_t>(grid, "word")) {
    if (voxel.x >= 3 && voxel.z <= 7) expected += word;
  }
  Buffer<std::uint64_t> sum(1, grid.memory());
  sum_within<<<1, 1>>>(grid.view(), grid.layer<std::uint32_t>("word"), {{3.5, -99, -99}, {99, 99, 7.5}},
                       sum.data());
  CHECK(sum.download().front() == expected);
}

TEST_CASE("Objects on the CPU refuse device memory instead of faulting", "[cuda]") {
  MemoryResource& device = default_memory(Backend::cuda);
  const io::Mesh box = box_mesh({{0, 0, 0}, {3, 3, 3}});
  const Buffer<Double3> points(box.vertices, device);
  Buffer<std::uint32_t> words(box.indices, device);
  Buffer<std::uint8_t> answers(points.size(), device);
  Buffer<std::uint64_t> count(1, device);
  const Buffer<Ray> rays(std::vector<Ray>(1), device);
  const Buffer<float> values(points.size(), device);
  Grid grid = voxelize(box.view(), {.backend = Backend::cpu});
  grid.add_layer<float>("heat");
  Map<std::uint32_t, std::uint32_t> map({.backend = Backend::cpu});
  const auto names_both = says("in the memory of CUDA device 0, but the object is on the CPU");

  CHECK_THROWS_WITH(Voxelizer().build(grid, MeshView{points, box.indices}), names_both);
  CHECK_THROWS_WITH(Voxelizer().build(grid, MeshView{box.vertices, words}), names_both);
  CHECK_THROWS_WITH(Voxelizer().build_points(grid, points), names_both);
  CHECK_THROWS_WITH(Voxelizer().build_points(grid, box.vertices, words), names_both);
  CHECK_THROWS_WITH(Voxelizer().scatter_layer(grid, "heat", box.vertices, values), names_both);
  CHECK_THROWS_WITH(Editor().add(grid, points), names_both);
  CHECK_THROWS_WITH(contains_points(grid, points), names_both);
  CHECK_THROWS_WITH(contains_points_async(grid, box.vertices, answers), names_both);
  CHECK_THROWS_WITH(list_voxels_async(grid, {}, count.data()), names_both);
  CHECK_THROWS_WITH(cast_rays(grid, rays), names_both);
  CHECK_THROWS_WITH(NeighborSearch({.backend = Backend::cpu}).build(points), names_both);
  CHECK_THROWS_WITH(AgingGrid({.backend = Backend::cpu}, 2).add_frame(points), names_both);
  CHECK_THROWS_WITH(map.insert(words, words), names_both);
  CHECK_THROWS_WITH(map.find(words), names_both);
  CHECK_THROWS_WITH(count_shared_voxels(grid, Grid({.backend = Backend::cuda})), says("different back ends"));
  CHECK(digest_of(grid) == cpu_digest(box.view(), {.channels = {.index = true}}));
}

}  // namespace voxhood::test
