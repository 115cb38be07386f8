#include "query_sets.hpp"

#include <algorithm>
#include <random>
#include <tuple>
#include <utility>

namespace voxhood::bench {

VoxelList::VoxelList(std::vector<Int3> voxels) : voxels_(std::move(voxels)) {
  std::sort(voxels_.begin(), voxels_.end());
}

std::vector<std::uint8_t> VoxelList::answers_to(const std::vector<Int3>& queries) const {
  std::vector<std::uint8_t> answers(queries.size());
#pragma omp parallel for schedule(static)
  for (std::size_t index = 0; index < queries.size(); ++index) {
    answers[index] = std::binary_search(voxels_.begin(), voxels_.end(), queries[index]) ? 1 : 0;
  }
  return answers;
}

std::vector<QuerySet> make_query_sets(const VoxelList& list, const Statistics& table, std::size_t count) {
  std::mt19937_64 random(1);
  const auto between = [&](auto low, auto high) { return std::uniform_int_distribution(low, high)(random); };
  std::vector<Int3> near(count);
  for (Int3& query : near) {
    const Int3& voxel = list.voxels()[between(std::size_t{0}, list.voxels().size() - 1)];
    query = {voxel.x + between(-1, 1), voxel.y + between(-1, 1), voxel.z + between(-1, 1)};
  }
  std::vector<Int3> in_order = near;
  std::ranges::sort(in_order, {}, [](const Int3& voxel) { return std::tie(voxel.z, voxel.y, voxel.x); });
  std::vector<Int3> anywhere(count);
  for (Int3& query : anywhere) {
    query = {between(table.min_voxel.x, table.max_voxel.x), between(table.min_voxel.y, table.max_voxel.y),
             between(table.min_voxel.z, table.max_voxel.z)};
  }

  std::vector<QuerySet> sets;
  sets.push_back({"near the surface, shuffled", std::move(near), {}});
  sets.push_back({"near the surface, in order", std::move(in_order), {}});
  sets.push_back({"anywhere in the box", std::move(anywhere), {}});
  for (QuerySet& set : sets) set.answers = list.answers_to(set.queries);
  return sets;
}

}  // namespace voxhood::bench
