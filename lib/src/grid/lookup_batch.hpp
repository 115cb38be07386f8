// The arrays of a batch of queries and their answers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "exec/buffers.hpp"
#include "grid/location_input.hpp"

namespace voxhood::detail {

/// Voxels or world points to look up, and where the answers go.
template <class Answer>
struct LookupBatch : Locations {
  Answer* answers;
};

inline void check_answer_count(std::size_t queries, std::size_t answers) {
  if (answers < queries) {
    throw Error(std::to_string(queries) + " queries have room for only " + std::to_string(answers) +
                " answers");
  }
}

inline Locations checked_motions(std::size_t shapes, PointSpan motions) {
  if (motions.size() != shapes) {
    throw Error("there are " + std::to_string(motions.size()) + " motions for " + std::to_string(shapes) +
                " shapes");
  }
  return locations_of({}, motions);
}

/// The length of each query's row. Throws unless the rows are equal, and the back end can access them.
template <class Element>
std::size_t row_length(const Context& context, std::span<Element> rows, std::size_t queries,
                       const std::string& name) {
  if (queries == 0 || rows.empty()) return 0;
  if (rows.size() % queries != 0) {
    throw Error("room for " + std::to_string(rows.size()) + " " + name + " does not divide into " +
                std::to_string(queries) + " equal rows");
  }
  context.require_reachable(rows.data(), "the array of " + name);
  return rows.size() / queries;
}

/// Throws unless there is an answer element for each query, and the back end can access both arrays.
template <class Answer>
LookupBatch<Answer> checked_batch(const Context& context, const Locations& queries,
                                  std::span<Answer> answers) {
  check_answer_count(queries.array.count, answers.size());
  if (queries.array.count > 0) {
    context.require_reachable(queries.array.first, "the array of queries");
    context.require_reachable(answers.data(), "the array of answers");
  }
  return {queries, answers.data()};
}

/// The blocking form of enqueue(queries, answers).
template <class Answer, class Enqueue>
std::vector<Answer> answers_to(const Context& context, const Locations& queries, Enqueue enqueue) {
  const StagedLocations local(context, queries, "the array of queries");
  Buffer<Answer> answers = make_buffer<Answer>(context, queries.array.count);
  enqueue(local.get(), std::span<Answer>(answers));
  return answers.download(context.stream());
}

}  // namespace voxhood::detail
