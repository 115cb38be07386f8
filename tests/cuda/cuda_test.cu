// What only a program with its own CUDA code can do.
#include <cmath>
#include <numeric>

#include "common/cuda_handles.cuh"
#include "support/catch.hpp"
#include "support/grids.hpp"
#include "voxhood/map.hpp"

namespace voxhood::test {
namespace {

__global__ void look_up(GridView view, const float3* points, int count, std::uint8_t* answers) {
  const auto index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (index >= count) return;
  const Int3 voxel = view.space().voxel_at(points[index]);
  const bool by_voxel = view.contains_voxel(make_int3(voxel.x, voxel.y, voxel.z));
  const bool is_consistent = view.contains_point(points[index]) == by_voxel && view.voxel_count() > 0;
  answers[index] = is_consistent ? static_cast<std::uint8_t>(by_voxel) : 2;
}

std::vector<float3> rippled(const io::Mesh& mesh, double scale, int frame) {
  std::vector<float3> vertices;
  vertices.reserve(mesh.vertices.size());
  for (const Double3& at : mesh.vertices) {
    vertices.push_back({static_cast<float>(at.x * scale), static_cast<float>(at.y * scale),
                        static_cast<float>(at.z * scale + 6 * std::sin(at.x / 20 + frame))});
  }
  return vertices;
}

template <class T>
Owned<void> new_pinned(std::size_t count) {
  void* block = nullptr;
  check_cuda(cudaMallocHost(&block, count * sizeof(T)));
  return {block, cudaFreeHost};
}

/// Stream-ordered allocation, as a renderer with a pool would have.
class PoolMemory final : public MemoryResource {
 public:
  explicit PoolMemory(Stream expected) : expected_(expected) {}

  int on_other_streams = 0;

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }

  void* allocate(std::size_t bytes, Stream stream) override {
    on_other_streams += stream == expected_ ? 0 : 1;
    void* block = nullptr;
    check_cuda(cudaMallocAsync(&block, bytes, stream));
    return block;
  }

  void deallocate(void* block, std::size_t /*bytes*/, Stream stream) noexcept override {
    on_other_streams += stream == expected_ ? 0 : 1;
    cudaFreeAsync(block, stream);
  }

 private:
  Stream expected_;
};

}  // namespace

TEST_CASE("A rebuild and its queries replay as one graph while the vertices change", "[.][cuda]") {
  const auto owned_stream = new_stream();
  Stream stream = owned_stream.get();
  const io::Mesh mesh = torus_mesh(80, 25, 60);
  const Grid fixed = voxelize(mesh.view(), {.backend = Backend::cuda});
  const Grid host_fixed = fixed.copy_to(default_memory(Backend::cpu));
  const std::vector<float3> host_points = rippled(mesh, 1, 0);

  Grid moving({.capacity = 12'000, .backend = Backend::cuda});
  MemoryResource& memory = moving.memory();
  Buffer<float3> vertices(mesh.vertices.size(), memory);
  const Buffer<std::uint32_t> indices(mesh.indices, memory);
  const Buffer<float3> points(host_points, memory);
  Buffer<std::uint8_t> batch_answers(points.size(), memory);
  Buffer<std::uint8_t> kernel_answers(points.size(), memory);
  Buffer<Int3> shared(std::vector<Int3>(100'000), memory);
  Buffer<std::uint64_t> counts(2, memory);
  const auto pinned_status = new_pinned<BuildStatus>(1);
  auto* const status = static_cast<BuildStatus*>(pinned_status.get());

  Voxelizer voxelizer;
  const auto capture_frame = [&] {
    voxelizer.reserve(moving, {vertices, indices}, stream);
    return capture(stream, [&] {
      voxelizer.build_async(moving, {vertices, indices}, {}, stream);
      contains_points_async(moving, points, batch_answers, stream);
      look_up<<<64, 64, 0, stream>>>(moving.view(), points.data(), static_cast<int>(points.size()),
                                     kernel_answers.data());
      count_shared_voxels_async(fixed, moving, counts.data(), stream);
      list_shared_voxels_async(fixed, moving, shared, counts.data() + 1, stream);
      moving.status_async(status, stream);
    });
  };
  auto graph = capture_frame();
  const auto replay = [&] {
    check_cuda(cudaGraphLaunch(graph.get(), stream));
    synchronize(Backend::cuda, stream);
  };

  int overflows = 0;
  int frame = 0;
  for (const double scale : {1.0, 0.9, 1.05, 1.5, 1.0, 4.0, 0.98, 1.0}) {
    const std::vector<float3> host_vertices = rippled(mesh, scale, frame++);
    vertices.upload(host_vertices, stream);
    replay();
    if (status->overflowed) {
      ++overflows;
      moving.reserve(status->needed_capacity, stream);
      graph = capture_frame();
      replay();
    }
    REQUIRE(status->ok());

    const Grid expected = voxelize({host_vertices, mesh.indices}, {.backend = Backend::cpu});
    const std::vector<Int3> expected_shared = sorted(list_shared_voxels(host_fixed, expected));
    CHECK(digest_of(moving) == digest_of(expected));
    CHECK((batch_answers.download() == contains_points(expected, host_points)));
    CHECK((kernel_answers.download() == batch_answers.download()));
    REQUIRE(counts.download() == std::vector<std::uint64_t>(2, expected_shared.size()));
    std::vector<Int3> listed = shared.download();
    listed.resize(expected_shared.size());
    CHECK((sorted(listed) == expected_shared));
  }
  CHECK(overflows == 2);
}

TEST_CASE("A graph uploads page-locked host vertices on every replay", "[.][cuda]") {
  const auto stream = new_stream();
  const io::Mesh mesh = torus_mesh(40, 12, 20);
  const auto pinned = new_pinned<float3>(mesh.vertices.size());
  const std::span vertices(static_cast<float3*>(pinned.get()), mesh.vertices.size());
  Grid grid({.capacity = 10'000, .backend = Backend::cuda});
  const Buffer<std::uint32_t> indices(mesh.indices, grid.memory());
  Voxelizer voxelizer;
  voxelizer.reserve(grid, {vertices, indices}, stream.get());
  const auto graph =
      capture(stream.get(), [&] { voxelizer.build_async(grid, {vertices, indices}, {}, stream.get()); });
  for (int frame = 0; frame < 3; ++frame) {
    std::ranges::copy(rippled(mesh, 1, frame), vertices.begin());
    check_cuda(cudaGraphLaunch(graph.get(), stream.get()));
    CHECK(statistics(grid, stream.get()).digest == cpu_digest({vertices, mesh.indices}));
  }
}

TEST_CASE("A map's batches replay as one graph", "[.][cuda]") {
  const auto owned_stream = new_stream();
  Stream stream = owned_stream.get();
  Map<std::uint32_t, std::uint32_t, Sum> map({.capacity = 3000, .backend = Backend::cuda}, stream);
  Buffer<std::uint32_t> keys(4000, map.memory());
  Buffer<std::uint32_t> found(4000, map.memory());
  const auto part = [&](std::size_t first, std::size_t count) {
    return std::span(keys).subspan(first, count);
  };
  map.resize_scratch(3000, stream);
  const auto graph = capture(stream, [&] {
    map.build_async(part(0, 3000), part(0, 3000), {}, stream);
    map.erase_async(part(0, 1000), stream);
    map.insert_async(part(2000, 2000), part(2000, 2000), {}, stream);
    map.find_async(keys, found, 7, stream);
  });
  for (const std::uint32_t first : {0U, 500U, 1'000'000U}) {
    std::vector<std::uint32_t> numbers(4000);
    std::iota(numbers.begin(), numbers.end(), first);
    keys.upload(numbers, stream);
    check_cuda(cudaGraphLaunch(graph.get(), stream));
    std::fill_n(numbers.begin(), 1000, 7);
    for (std::uint32_t& twice : std::span(numbers).subspan(2000, 1000)) twice *= 2;
    CHECK((found.download(stream) == numbers));
  }
}

TEST_CASE("A graph of a map's large updates outlives changes to its scratch memory", "[.][cuda]") {
  const auto owned_stream = new_stream();
  Stream stream = owned_stream.get();
  std::vector<std::uint32_t> numbers(60'000);
  std::iota(numbers.begin(), numbers.end(), 0U);
  Map<std::uint32_t, std::uint32_t, Sum> map({.capacity = numbers.size(), .backend = Backend::cuda}, stream);
  const Buffer<std::uint32_t> keys(numbers, map.memory());
  const std::span<const std::uint32_t> some = std::span(keys).first(30'000);
  const bool has_scratch = GENERATE(false, true);
  if (has_scratch) map.reserve_scratch(some.size(), stream);
  const std::size_t reserved = map.scratch_bytes();
  const auto graph = capture(stream, [&] {
    map.insert_async(some, some, {}, stream);
    map.erase_async(some.first(20'000), stream);
  });
  map.build_async(keys, keys, {}, stream);
  map.resize_scratch(0, stream);
  CHECK(map.scratch_bytes() == reserved);
  check_cuda(cudaGraphLaunch(graph.get(), stream));
  CHECK((map.find(std::vector{19'999U, 20'000U, 30'000U}, stream) ==
         std::vector<std::optional<std::uint32_t>>{{}, 40'000, 30'000}));
}

TEST_CASE("Calls that must wait refuse a capturing stream, and leave the capture sound", "[.][cuda]") {
  const auto stream = new_stream();
  const io::Mesh mesh = torus_mesh(40, 12, 20);
  Grid grid({.backend = Backend::cuda});
  Voxelizer voxelizer;
  CHECK_NOTHROW(capture(stream.get(), [&] {
    CHECK_THROWS_WITH(voxelizer.build_async(grid, mesh.view(), {}, stream.get()), says("Voxelizer::reserve"));
    CHECK_THROWS_WITH(voxelizer.build(grid, mesh.view(), {}, stream.get()), says("build_async"));
    CHECK_THROWS_WITH(grid.reserve(100'000, stream.get()), says("captured"));
    CHECK_THROWS_WITH(list_voxels(grid, stream.get()), says("captured"));
  }));
}

TEST_CASE("A stream-ordered resource sees only the caller's stream", "[.][cuda]") {
  const auto stream = new_stream();
  const io::Mesh mesh = torus_mesh(100, 30, 40);
  PoolMemory memory(stream.get());
  {
    const Grid grid = voxelize(mesh.view(), {.memory = &memory}, {}, stream.get());
    CHECK(statistics(grid, stream.get()).digest == cpu_digest(mesh.view()));
    CHECK(list_voxels(grid, stream.get()).size() == statistics(grid, stream.get()).voxels);
    CHECK(contains_points(grid, mesh.vertices, stream.get()).size() == mesh.vertices.size());
  }
  CHECK(memory.on_other_streams == 0);
}

TEST_CASE("Memory that a kernel could not reach is refused", "[.][cuda]") {
  const Grid grid({.backend = Backend::cuda});
  std::uint64_t count = 0;
  std::vector<std::uint8_t> host_answers(4);
  Buffer<std::uint8_t> answers(4, grid.memory());
  CHECK_THROWS_WITH(count_shared_voxels_async(grid, grid, &count), says("host memory"));
  CHECK_THROWS_WITH(contains_voxels_async(grid, std::vector<Int3>(4), answers),
                    says("queries is in host memory"));
  CHECK_THROWS_WITH(contains_voxels_async(grid, Buffer<Int3>(4, grid.memory()), host_answers),
                    says("answers is in host"));
  CHECK_THROWS_WITH(count_shared_voxels(grid, Grid({.backend = Backend::cpu})), says("different back ends"));
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

}  // namespace voxhood::test
