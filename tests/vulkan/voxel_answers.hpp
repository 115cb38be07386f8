// Questions about single voxels, and the host's answers to them.
#pragma once

#include <bit>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "support/grids.hpp"
#include "vulkan/harness.hpp"

namespace voxhood::test {

/// With `reads`, the shader also reads each voxel's word. Then it adds `addend` to the word.
inline std::vector<ShaderQuery> voxel_queries(std::span<const Int3> voxels, bool reads = false,
                                              float addend = 0) {
  std::vector<ShaderQuery> queries;
  queries.reserve(voxels.size());
  for (const Int3& voxel : voxels) {
    queries.push_back({.reach = reads ? 1.0F : 0.0F, .spread = addend, .voxel = voxel});
  }
  return queries;
}

/// How many answers to Question::voxel differ from the host's. `layer` holds the words, if they were read.
inline std::size_t wrong_voxels(const Grid& grid, const std::vector<Int3>& voxels,
                                std::span<const ShaderAnswer> answers, std::string_view layer = {}) {
  const std::vector<std::uint8_t> are_set = contains_voxels(grid, voxels);
  const std::vector<std::uint32_t> indices =
      grid.channels().index ? index_voxels(grid, voxels) : std::vector(voxels.size(), kNoIndex);
  const std::vector<std::uint32_t> words =
      layer.empty() ? std::vector<std::uint32_t>() : read_layer<std::uint32_t>(grid, layer);
  std::size_t wrong = 0;
  for (std::size_t number = 0; number < voxels.size(); ++number) {
    const ShaderAnswer& answer = answers[number];
    const std::uint32_t index = indices[number];
    const bool has_word = !layer.empty() && index != kNoIndex;
    const bool agrees = answer.holds == are_set[number] &&
                        std::bit_cast<std::uint32_t>(answer.voxel.x) == index &&
                        answer.word == (has_word ? words.at(index) : 0) &&
                        (layer.empty() || std::cmp_equal(answer.voxel.y, words.size()));
    wrong += agrees ? 0 : 1;
  }
  return wrong;
}

}  // namespace voxhood::test
