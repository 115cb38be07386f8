// As host.cpp, for docs/levels.md.
#include <voxhood/level_chain.hpp>
#include <voxhood/voxhood.hpp>

std::vector<float> coverage_of_third_level(const voxhood::MeshView& mesh) {
  voxhood::LevelChain chain(
      voxhood::voxelize(mesh, {.space = {.voxel_size = 0.01}, .channels = {.colors = true}}),
      /*level_count=*/6);
  chain.coarsen();
  std::vector<float> coverage = voxhood::read_layer<float>(chain.levels()[3], voxhood::kCoverageLayer);
  return coverage;
}

void average_once(voxhood::Editor& editor, const voxhood::Grid& grid, voxhood::Grid& coarse) {
  editor.build(coarse, voxhood::Coarsening{.grid = grid, .averages = true});
}
