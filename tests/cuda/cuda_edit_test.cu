#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/transform.h>

#include <cub/device/device_reduce.cuh>

#include "common/cuda_handles.cuh"
#include "support/voxel_model.hpp"

namespace voxhood::test {
namespace {

struct IsAboveGround {
  __host__ __device__ std::uint8_t operator()(Int3 voxel) const { return voxel.z >= 0 ? 1 : 0; }
};

}  // namespace

TEST_CASE("Edits, operations and aging replay from a graph", "[cuda]") {
  const Owned<CUstream_st> stream = new_stream();
  const GridSettings settings{.mode = Mode::solid, .channels = {.colors = true}, .capacity = 20'000};
  Grid grid = voxelize(torus_mesh(30, 12, 16).view(), settings);
  Grid oracle = grid.copy_to(default_memory(Backend::cpu));
  Grid dilated(settings);
  AgingGrid map({.capacity = 5000}, 2);
  Buffer<Double3> points(std::vector<Double3>(1), grid.memory());
  const io::Mesh box = box_mesh({{0, 0, 40}, {3, 3, 43}});
  const Buffer<Double3> corners(box.vertices, grid.memory());
  const Buffer<std::uint32_t> indices(box.indices, grid.memory());
  Editor editor;
  editor.reserve(grid, 2000);
  const auto frame = [&] {
    editor.carve_async(grid, Sphere{{30, 0, 0}, 9}, stream.get());
    editor.add_async(grid, PlacedMesh{{corners, indices}}, {}, stream.get());
    editor.carve_async(grid, PlacedMesh{{corners, indices}}, stream.get());
    editor.add_async(grid, points, {}, stream.get());
    editor.build_async(dilated, Dilation{grid}, stream.get());
    map.add_frame_async(points, stream.get());
  };
  frame();
  const Owned<CUgraphExec_st> graph = capture(stream.get(), frame);
  for (const double x : {0, 1, 2, 3}) {
    points.upload(std::vector<Double3>{{x, 0, 0}}, stream.get());
    check_cuda(cudaGraphLaunch(graph.get(), stream.get()));
  }
  CHECK(editor.take_status(stream.get()).ok());
  CHECK((voxels_of(map.grid()) == voxels_between({2, 0, 0}, {3, 0, 0})));

  Editor on_cpu;
  on_cpu.carve(oracle, Sphere{{30, 0, 0}, 9});
  on_cpu.add(oracle, voxels_between({0, 0, 0}, {3, 0, 0}));
  CHECK(digest_of(grid) == digest_of(oracle));
  Grid expected({.mode = Mode::solid, .channels = settings.channels, .backend = Backend::cpu});
  on_cpu.build(expected, Dilation{oracle});
  CHECK(digest_of(dilated) == digest_of(expected));
  CHECK((read_attributes(dilated) == read_attributes(expected)));
}

TEST_CASE("A carve that reveals material digs deeper with each replay of a graph", "[cuda]") {
  constexpr CarveSettings kReveal{.reveals_material = true};
  const Owned<CUstream_st> stream = new_stream();
  Grid grid =
      voxelize(torus_mesh(30, 12, 16).view(), {.mode = Mode::solid, .channels = {.instance_ids = true}});
  Grid oracle = grid.copy_to(default_memory(Backend::cpu));
  Buffer<Double3> points(std::vector<Double3>(1), grid.memory());
  Editor editor;
  Editor on_cpu;
  editor.reserve(grid, 500);
  const auto frame = [&] { editor.carve_async(grid, points, kReveal, stream.get()); };
  frame();
  const Owned<CUgraphExec_st> graph = capture(stream.get(), frame);
  for (const double z : {9, 6, 3, 0}) {
    const std::vector<Double3> point{{30, 0, z}};
    points.upload(point, stream.get());
    check_cuda(cudaGraphLaunch(graph.get(), stream.get()));
    on_cpu.carve(oracle, point, kReveal);
  }
  CHECK(editor.take_status(stream.get()).ok());
  CHECK(model_of(oracle).at({30, 0, -1}) == 0);
  CHECK((model_of(grid) == model_of(oracle)));
}

TEST_CASE("Many bricks at once find their slots in a crowded table", "[cuda]") {
  const std::vector<Int3> first = random_voxels(300'000, 400, 1);
  const std::vector<Int3> second = random_voxels(5000, 400, 2);
  Grid grid = grid_of(first, {.channels = {.voxels = true}, .capacity = 500'000});
  Editor editor;
  editor.add(grid, second);
  std::vector<Int3> all = first;
  all.insert(all.end(), second.begin(), second.end());
  CHECK(statistics(grid).load_factor > 0.9);
  CHECK(digest_of(grid) == fresh_digest(all, Mode::conservative, /*has_index=*/true));
  CHECK(model_of(grid).size() == statistics(grid).voxels);
}

TEST_CASE("Thrust and CUB select, map, reduce, gather and scatter over a grid's ranges", "[cuda]") {
  const std::vector<Int3> voxels = random_voxels(5000, 20, 3);
  Grid grid = grid_of(voxels, {.channels = {.voxels = true, .instance_ids = true}});
  const AttributeRanges ranges = attribute_ranges(grid);
  Buffer<std::uint8_t> flags(ranges.index_count, grid.memory());
  thrust::transform(thrust::device, ranges.voxels.data(), ranges.voxels.data() + ranges.index_count,
                    flags.data(), IsAboveGround{});
  Grid upper(unit_settings());
  Editor().build(upper, Selection{grid, flags});
  CHECK(std::ssize(list_voxels(upper)) == std::ranges::count_if(voxels, IsAboveGround{}));

  const Buffer<std::uint32_t> indices(index_voxels(grid, std::span(voxels).first(3)), grid.memory());
  Buffer<std::uint32_t> ids(std::vector<std::uint32_t>{5, 60, 700}, grid.memory());
  thrust::scatter(thrust::device, ids.begin(), ids.end(), indices.begin(), ranges.instance_ids.data());
  Buffer<Int3> gathered(3, grid.memory());
  thrust::gather(thrust::device, indices.begin(), indices.end(), ranges.voxels.data(), gathered.begin());
  CHECK(std::ranges::equal(gathered.download(), std::span(voxels).first(3)));

  Buffer<std::byte> scratch(1 << 16, grid.memory());
  std::size_t bytes = scratch.size();
  check_cuda(cub::DeviceReduce::Sum(scratch.data(), bytes, ranges.instance_ids.data(), ids.data(),
                                    ranges.index_count));
  CHECK(ids.download().at(0) == 765);
}

}  // namespace voxhood::test
