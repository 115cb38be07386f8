#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "voxhood/statistics.hpp"

namespace voxhood::bench {

/// Answers lookups from a sorted list, without a hash table.
class VoxelList {
 public:
  explicit VoxelList(std::vector<Int3> voxels);

  [[nodiscard]] const std::vector<Int3>& voxels() const { return voxels_; }
  [[nodiscard]] std::vector<std::uint8_t> answers_to(const std::vector<Int3>& queries) const;

 private:
  std::vector<Int3> voxels_;
};

struct QuerySet {
  std::string name;
  std::vector<Int3> queries;
  std::vector<std::uint8_t> answers;
};

/// Three sets of queries: voxels within one voxel of the surface, shuffled; the same in grid order; and
/// voxels anywhere in the bounds.
std::vector<QuerySet> make_query_sets(const VoxelList& list, const Statistics& table, std::size_t count);

}  // namespace voxhood::bench
