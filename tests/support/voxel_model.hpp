// A grid as a plain container, against which edits and operations are checked.
#pragma once

#include <map>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

/// Each voxel with its instance id.
using VoxelModel = std::map<Int3, std::uint32_t>;

inline std::vector<Int3> voxels_of(const VoxelModel& model) {
  std::vector<Int3> voxels;
  voxels.reserve(model.size());
  for (const auto& [voxel, id] : model) voxels.push_back(voxel);
  return voxels;
}

/// kNoId for a voxel without an index.
inline VoxelModel model_of(const Grid& grid) {
  const std::vector<Int3> voxels = list_voxels(grid);
  const bool has_ids = grid.channels().instance_ids;
  const std::vector<std::uint32_t> indices =
      has_ids ? index_voxels(grid, voxels) : std::vector(voxels.size(), kNoIndex);
  const Attributes attributes = has_ids ? read_attributes(grid) : Attributes{};
  VoxelModel model;
  bool are_voxels_true = true;
  for (std::size_t number = 0; number < voxels.size(); ++number) {
    const std::uint32_t index = indices[number];
    model[voxels[number]] = index == kNoIndex ? kNoId : attributes.instance_ids.at(index);
    if (index != kNoIndex && grid.channels().voxels) {
      are_voxels_true = are_voxels_true && attributes.voxels.at(index) == voxels[number];
    }
  }
  REQUIRE(are_voxels_true);
  REQUIRE(model.size() == voxels.size());
  return model;
}

/// The digest of a Voxelizer's build of these voxels. A solid is built from the faces of a plain grid.
inline std::uint64_t fresh_digest(const std::vector<Int3>& voxels, Mode mode, bool has_index = false) {
  Grid plain({.channels = {.index = has_index}, .backend = Backend::cpu});
  Voxelizer().build_voxels(plain, voxels);
  return mode == Mode::solid ? cpu_digest(io::visible_faces(plain).view(), {.mode = mode}) : digest_of(plain);
}

/// Checks a grid's voxels and its table. The table of a solid with an index is not checked, since its bricks
/// depend on how it was made.
inline void require_voxels(const Grid& grid, const std::vector<Int3>& expected) {
  REQUIRE((voxels_of(grid) == expected));
  REQUIRE(statistics(grid).voxels == expected.size());
  if (grid.mode() == Mode::solid && grid.channels().index) return;
  REQUIRE(digest_of(grid) == fresh_digest(expected, grid.mode(), grid.channels().index));
}

}  // namespace voxhood::test
