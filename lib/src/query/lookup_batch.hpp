// The room for the answers to a batch of queries.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "query/location_input.hpp"
#include "voxhood/buffer.hpp"

namespace voxhood::detail {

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
