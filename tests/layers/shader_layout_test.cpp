#include <cstring>

#include "support/layers.hpp"

namespace voxhood::test {
namespace {

using Bytes = std::vector<std::byte>;

/// What no call writes, so that a block shows which bytes were touched.
constexpr std::byte kUntouched{0xa5};

Buffer<std::byte> untouched_block(const ShaderLayout& layout) {
  return {Bytes(layout.bytes(), kUntouched), default_memory(backend())};
}

/// The blocking and the enqueued copy must agree, and give these bytes.
Bytes block_bytes(const ShaderContents& contents) {
  const ShaderLayout layout(contents);
  Bytes on_host(layout.bytes(), kUntouched);
  layout.copy(contents, on_host);
  if (contents.levels.front().backend() == backend()) {
    Buffer<std::byte> block = untouched_block(layout);
    layout.copy_async(contents, block);
    CHECK((block.download() == on_host));
  }
  return on_host;
}

/// Whether a block has all that a fresh copy has. It may also hold what earlier builds left.
bool shows(const Buffer<std::byte>& block, const ShaderContents& contents) {
  return std::ranges::equal(block_bytes(contents), block.download(), [](std::byte fresh, std::byte found) {
    return fresh == kUntouched || fresh == found;
  });
}

}  // namespace

TEST_CASE("A shader block holds the space, the table and what each layer uses, and no more", "[layers]") {
  Grid grid = voxelize(torus_mesh(9, 3, 8).view(), {.space = {0.5, {1, 2, 3}}, .backend = backend()});
  using Odd = std::array<std::uint8_t, 3>;
  grid.add_layer<Odd>("odd");
  write_values<Odd>(grid, "odd");
  const Bytes block = block_bytes(grid);
  CHECK((block == block_bytes(grid.copy_to(default_memory(Backend::cpu)))));

  std::array<float, 4> space{};
  std::memcpy(space.data(), block.data(), sizeof space);
  CHECK(space == std::array{1.0F, 2.0F, 3.0F, 0.5F});
  const ShaderLayout layout(grid);
  const ByteRange range = layout.range("odd");
  const std::vector<Odd> elements = read_layer<Odd>(grid, "odd");
  const std::span used = std::as_bytes(std::span(elements));
  CHECK(std::ranges::equal(std::span(block).subspan(range.offset, used.size()), used));
  CHECK(std::ranges::all_of(std::span(block).subspan(range.offset + used.size()),
                            [](std::byte byte) { return byte == kUntouched; }));

  for (const std::size_t alignment : {1U, 256U, 4096U}) {
    const ShaderLayout aligned(grid, alignment);
    CHECK(aligned.range().offset == 0);
    CHECK(aligned.range("odd").offset % alignment == 0);
    CHECK(aligned.range("odd").offset >= aligned.range().bytes);
    CHECK(aligned.range("odd").offset + aligned.range("odd").bytes <= aligned.bytes());
  }
}

TEST_CASE("Grids, fields and chains are built straight into the caller's block until they grow", "[layers]") {
  const io::Mesh ring = torus_mesh(9, 3, 8);
  const auto check = [&](auto& owner, const std::function<void(double)>& build) {
    build(1);
    const ShaderLayout layout(owner);
    Buffer<std::byte> block = untouched_block(layout);
    CHECK(!layout.lies_in(owner, block));
    layout.move_into(owner, block);
    CHECK(shows(block, owner));
    const Bytes before = block.download();
    build(0.7);
    CHECK(layout.lies_in(owner, block));
    CHECK(shows(block, owner));
    CHECK((block.download() != before));
    build(6);
    CHECK(!layout.lies_in(owner, block));
    CHECK(!layout.suits(owner));
    CHECK_THROWS_WITH(layout.copy_async(owner, block), says("make a new ShaderLayout"));
  };
  Grid grid(unit_settings(Mode::solid, {.normals = true}));
  check(grid, [&](double scale) { Voxelizer().build(grid, ring.view(), slanted(1, scale)); });
  DistanceField field({.channels = {.triangle_ids = true}, .backend = backend()});
  check(field, [&](double scale) { FieldBuilder().build(field, ring.view(), slanted(1, scale)); });
  LevelChain chain(Grid(unit_settings(Mode::conservative, {.colors = true})), 3);
  check(chain, [&](double scale) {
    Voxelizer().build(chain.finest(), ring.view(), slanted(1, scale));
    chain.coarsen();
  });
}

TEST_CASE("A grid whose layers have changed moves into the block that it lies in", "[layers]") {
  Grid grid = voxelize(torus_mesh(9, 3, 8).view(), unit_settings());
  grid.add_layer<std::uint8_t>("first");
  grid.add_layer<std::uint32_t>("second");
  const LayerModel<std::uint32_t> values = write_values<std::uint32_t>(grid, "second");
  const ShaderLayout before(grid);
  Buffer<std::byte> block = untouched_block(before);
  before.move_into(grid, block);
  grid.remove_layer("first");
  const ShaderLayout after(grid);
  CHECK(!after.lies_in(grid, block));
  CHECK_THROWS_WITH(after.copy(grid, block), says("a copy would overwrite it"));
  after.move_into(grid, block);
  CHECK(after.lies_in(grid, block));
  require_layer<std::uint32_t>(grid, "second", {values}, 0);
}

TEST_CASE("A shader block that cannot be used is refused with the cause", "[layers]") {
  Grid grid(unit_settings(Mode::conservative, {.colors = true}));
  const ShaderLayout layout(grid);
  Buffer<std::byte> spacious(layout.bytes() + 64, default_memory(backend()));
  const std::span<std::byte> block = spacious;
  CHECK_THROWS_WITH(ShaderLayout(grid, 48), says("the alignment is 48"));
  CHECK_THROWS_WITH(layout.range("table"), says("no layer \"table\"; it has \"colors\""));
  CHECK_THROWS_WITH(layout.copy(grid, block.first(100)), says("has 100 bytes, but the layout needs"));
  CHECK_THROWS_WITH(layout.copy_async(grid, block.subspan(4)), says("a multiple of 16"));
  CHECK_THROWS_WITH(layout.move_into(grid, block.subspan(16)), says("a multiple of 64"));
  const Grid without_capacity({.channels = {.colors = true}, .capacity = 0, .backend = backend()});
  CHECK_THROWS_WITH(ShaderLayout(without_capacity).range("colors"), says("capacity is zero"));
  if (backend() == Backend::cuda) {
    Buffer<std::byte> pageable(layout.bytes(), default_memory(Backend::cpu));
    CHECK_THROWS_WITH(layout.copy_async(grid, pageable), says("host memory that the GPU cannot reach"));
    CHECK_THROWS_WITH(layout.move_into(grid, pageable), says("where a GPU cannot build"));
  }
  const auto take = [&] { return std::move(grid); };
  take();
  CHECK_THROWS_WITH(layout.copy(grid, block), says("the grid has been moved from"));
}

TEST_CASE("The shader code is there as text in both languages", "[layers]") {
  CHECK_THAT(std::string(glsl_source()), says("VoxhoodHit voxhood_cast_ray(int grid, vec3 origin,"));
  CHECK_THAT(std::string(hlsl_source()), says("VoxhoodHit voxhood_cast_ray(int grid, float3 origin,"));
  CHECK(glsl_source().ends_with("#endif\n"));
  CHECK(hlsl_source().ends_with("#endif\n"));
}

}  // namespace voxhood::test
