#pragma once

#include <span>
#include <string>
#include <vector>

#include "grid/locations.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/detail/staging.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::detail {

inline Locations locations_of(const GridSpace& space, VoxelSpan voxels) {
  return {space, array_of(voxels), false};
}
inline Locations locations_of(const GridSpace& space, PointSpan points) {
  return {space, array_of(points), true};
}

inline PointSpan points_in(const StridedArray& array) {
  if (array.count == 0) return {};
  return array.scalar_bytes == sizeof(float) ? PointSpan(array.at<float>(0), array.count, array.stride)
                                             : PointSpan(array.at<double>(0), array.count, array.stride);
}

/// Points are numbered in 32 bits.
inline void check_point_count(std::size_t count) {
  constexpr std::size_t kMostPoints = std::size_t{1} << 31;
  if (count > kMostPoints) {
    throw Error("there are " + std::to_string(count) + " points; the limit is " +
                std::to_string(kMostPoints));
  }
}

/// Locations in the back end's memory, for the length of a blocking call.
class StagedLocations {
 public:
  StagedLocations(const Locations& locations, MemoryResource& memory, Stream stream)
      : locations_(locations),
        room_(staging_bytes(device_for(memory.backend()), locations.array), memory, stream) {
    locations_.array = staged(device_for(memory.backend()), locations.array, room_.data(), stream);
  }

  [[nodiscard]] const Locations& get() const { return locations_; }

 private:
  Locations locations_;
  Buffer<std::byte> room_;
};

/// Voxels or world points to look up, and where the answers go.
template <class Answer>
struct LookupBatch : Locations {
  Answer* answers;
};

inline void require_room(std::size_t queries, std::size_t answers) {
  if (answers < queries) {
    throw Error(std::to_string(queries) + " queries have room for only " + std::to_string(answers) +
                " answers");
  }
}

/// The length of each query's row. Throws unless the rows are equal, and the back end can reach them.
template <class Element>
std::size_t row_length(Device& device, std::span<Element> rows, std::size_t queries,
                       const std::string& name) {
  if (queries == 0 || rows.empty()) return 0;
  if (rows.size() % queries != 0) {
    throw Error("room for " + std::to_string(rows.size()) + " " + name + " does not divide into " +
                std::to_string(queries) + " equal rows");
  }
  device.require_reachable(rows.data(), ("the array of " + name).c_str());
  return rows.size() / queries;
}

/// Throws unless there is room for the answers, and the back end can reach both arrays.
template <class Answer>
LookupBatch<Answer> checked_batch(Device& device, const Locations& queries, std::span<Answer> answers) {
  require_room(queries.array.count, answers.size());
  if (queries.array.count > 0) {
    device.require_reachable(queries.array.first, "the array of queries");
    device.require_reachable(answers.data(), "the array of answers");
  }
  return {queries, answers.data()};
}

/// The blocking form of enqueue(queries, answers).
template <class Answer, class Enqueue>
std::vector<Answer> answers_to(const Locations& queries, MemoryResource& memory, Stream stream,
                               Enqueue enqueue) {
  const StagedLocations local(queries, memory, stream);
  Buffer<Answer> answers(queries.array.count, memory, stream);
  enqueue(local.get(), std::span<Answer>(answers));
  return answers.download(stream);
}

}  // namespace voxhood::detail
