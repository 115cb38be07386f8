#include "support/gl.hpp"
#include "support/layers.hpp"

namespace voxhood::test {

TEST_CASE("Shaders read and write a layer, through growth and rebuilds", "[gl]") {
  const gl::Interop link = interop(/*always_copy=*/GENERATE(false, true));
  gl::SharedGrid shared(link, {.channels = {.normals = GENERATE(false, true)}, .capacity = 16});
  const io::Mesh ring = torus_mesh(12, 5, 10);
  const io::Mesh more = joined(ring, transformed(torus_mesh(40, 9, 10), slanted(0.7)));
  Voxelizer voxelizer;
  LayerModel<std::uint32_t> expected;
  link.with_mapped({shared}, [&] {
    voxelizer.build(shared.grid(), ring.view());
    shared.grid().add_layer<std::uint32_t>("word", 7, OnRebuild::keep);
    expected = write_values<std::uint32_t>(shared.grid(), "word");
  });
  std::vector<Int3> voxels;
  std::vector<std::uint32_t> words;
  for (auto& [voxel, word] : expected) {
    voxels.push_back(voxel);
    words.push_back(word++);
  }

  shared.bind(3);
  shared.bind_writable(6, "word");
  CHECK((of_voxels_in_glsl("words[voxhood_index_of_voxel(0, voxel)]++", voxels) == words));
  CHECK(of_voxels_in_glsl("voxhood_index_count(0)", {{}}).at(0) == voxels.size());
  CHECK_THROWS_WITH(shared.bind_writable(6, "other"), says("no layer \"other\""));

  link.with_mapped({shared}, [&] {
    require_layer<std::uint32_t>(shared.grid(), "word", {expected}, 0);
    voxelizer.build(shared.grid(), more.view());
    require_layer<std::uint32_t>(shared.grid(), "word", {expected}, 7);
  });
  shared.bind(3);
  shared.bind_writable(6, "word");
  CHECK((of_voxels_in_glsl("words[voxhood_index_of_voxel(0, voxel)] - 1u", voxels) == words));

  link.with_mapped({shared}, [&] { shared.grid().remove_layer("word"); });
  CHECK_THROWS_WITH(shared.writable_range("word"), says("no layer \"word\""));
}

TEST_CASE("A shared grid and an interop that were moved from are refused", "[gl]") {
  gl::Interop link = interop();
  gl::SharedGrid shared(link, {});
  const gl::SharedGrid kept_grid = std::move(shared);
  // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  CHECK_THROWS_WITH(shared.bind(0), says("has been moved from"));
  CHECK_THROWS_WITH(link.with_mapped({shared}, [] {}), says("has been moved from"));
  const gl::Interop kept_link = std::move(link);
  CHECK_THROWS_WITH(gl::SharedGrid(link, {}), says("has been moved from"));
  // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

}  // namespace voxhood::test
