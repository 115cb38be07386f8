#include "common/audited_memory.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

TEST_CASE("All memory comes from the resource, is reported, and goes back", "[memory]") {
  AuditedMemory memory(backend());
  {
    Grid grid({.memory = &memory});
    Voxelizer voxelizer;
    voxelizer.build(grid, torus_mesh(100, 30, 50).view());
    CHECK(grid.backend() == backend());
    CHECK(memory.live_bytes ==
          statistics(grid).reserved_bytes + sizeof(BuildStatus) + voxelizer.scratch_bytes());

    const std::uint64_t digest = digest_of(grid);
    const Grid moved = std::move(grid);
    CHECK(digest_of(moved) == digest);
  }
  CHECK(memory.live_bytes == 0);
  CHECK(memory.mismatches == 0);
}

TEST_CASE("Once sized, a frame allocates nothing", "[memory]") {
  AuditedMemory memory(backend());
  const io::Mesh mesh = torus_mesh(60, 20, 30);
  const Grid fixed = voxelize(mesh.view(), {.memory = &memory});
  Grid moving({.capacity = 20'000, .memory = &memory});
  Voxelizer voxelizer;
  voxelizer.reserve(moving, mesh.view());
  const Buffer<Double3> points(mesh.vertices, memory);
  Buffer<std::uint8_t> answers(points.size(), memory);
  Buffer<Int3> shared(1000, memory);
  Buffer<std::uint64_t> count(1, memory);

  const std::size_t allocations = memory.allocations;
  for (int frame = 10; frame >= 0; --frame) {
    voxelizer.build_async(moving, mesh.view(), Transform::translation({frame * 3.3, 0, 0}));
    contains_points_async(moving, points, answers);
    list_shared_voxels_async(fixed, moving, shared, count.data());
  }
  CHECK(memory.allocations == allocations);
  CHECK(count.download().front() == statistics(fixed).voxels);
}

TEST_CASE("A buffer holds what was uploaded, and refuses what does not fit", "[memory]") {
  MemoryResource& memory = default_memory(backend());
  Buffer<int> buffer(std::vector{1, 2, 3}, memory);
  buffer.upload(std::vector{9});
  CHECK_THROWS_WITH(buffer.upload(std::vector{1, 2, 3, 4}), says("do not fit"));
  CHECK(buffer.download() == std::vector{9, 2, 3});
  CHECK(Buffer<int>().download().empty());
  CHECK_THROWS_WITH(Buffer<int>(~std::size_t{0} / 2, memory), says("too large"));
}

TEST_CASE("A grid travels between back ends whole", "[memory]") {
  const Grid original =
      voxelize(torus_mesh(50, 20, 20).view(), {.space = {0.5, {1, 2, 3}}, .backend = Backend::cpu});
  const Grid there = original.copy_to(default_memory(backend()));
  const Grid back = there.copy_to(default_memory(Backend::cpu));
  CHECK(there.backend() == backend());
  CHECK((voxels_of(there) == voxels_of(original)));
  CHECK(digest_of(back) == digest_of(original));
  CHECK(back.space() == original.space());
  CHECK(back.status().needed_capacity == original.status().needed_capacity);
}

TEST_CASE("The GPU is chosen when there is one, and its absence is explained", "[memory]") {
  if (why_no_cuda().empty()) {
    CHECK(Grid().backend() == Backend::cuda);
  } else {
    CHECK(Grid().backend() == Backend::cpu);
    CHECK_THROWS_WITH(Grid({.backend = Backend::cuda}), says(std::string(why_no_cuda())));
  }
  CHECK_THROWS_WITH(Grid({.backend = Backend::cuda, .memory = &default_memory(Backend::cpu)}),
                    says("memory resource"));
}

}  // namespace voxhood::test
