// Runs a query of collision.hpp for each element of an array. For portable sources.
#pragma once

#include <span>
#include <vector>

#include "grid/lookup_batch.hpp"
#include "grid/preconditions.hpp"
#include "voxhood/collision.hpp"
#include "voxhood/collision_batches.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

inline std::size_t size_of(const ShapeSpan& shapes) {
  return std::visit([](auto typed) { return typed.size(); }, shapes);
}

inline void check_filter(const Grid& grid, const InstanceFilter& filter) {
  if (!filter.passes_all() && !grid.channels().instance_ids) {
    throw Error("a filter needs instance ids; ask for them in GridSettings::channels");
  }
}

/// Specialised for the queries that were measured to be faster with fewer registers.
template <class Query, class Ask>
inline constexpr std::uint32_t kResidentBlocksOf = 0;

template <class Query, class Answer, class Ask>
struct QueryStep {
  static constexpr std::uint32_t kResidentBlocks = kResidentBlocksOf<Query, Ask>;

  GridView view;
  InstanceFilter filter;
  const Query* queries;
  Answer* answers;
  Ask ask;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Query query = queries[index];
    store_once<Answer>(answers + index, ask(view, query, filter, index));
  }
};

struct Batch {
  const Grid* grid;
  InstanceFilter filter;
  Stream stream;

  /// `ask(view, query, filter, index)` returns one answer. If `ask` has a member `run`, that replaces
  /// for_each.
  template <class Query, class Answer, class Ask>
  void enqueue(std::span<const Query> queries, std::span<Answer> answers, Ask ask) const {
    const Context context = context_of(*grid, stream);
    check_filter(*grid, filter);
    check_answer_count(queries.size(), answers.size());
    if (queries.empty()) return;

    context.require_reachable(queries.data(), "the array of queries");
    context.require_reachable(answers.data(), "the array of answers");
    const QueryStep<Query, Answer, Ask> step{grid->view(), filter, queries.data(), answers.data(), ask};
    if constexpr (requires { Ask::run(context, queries.size(), step); }) {
      Ask::run(context, queries.size(), step);
    } else {
      for_each(context, queries.size(), step);
    }
  }

  /// The blocking form.
  template <class Answer, class Query, class Ask>
  [[nodiscard]] std::vector<Answer> answer(std::span<const Query> queries, Ask ask) const {
    require_not_overflowed(*grid, stream);
    const Context context = context_of(*grid, stream);
    const Staged<Query> local(context, queries, "the array of queries");
    Buffer<Answer> answers(queries.size(), grid->memory(), stream);
    enqueue(local.get(), std::span<Answer>(answers), ask);
    return answers.download(stream);
  }

  template <class Answer, class Ask>
  void enqueue(const ShapeSpan& shapes, std::span<Answer> answers, Ask ask) const {
    std::visit([&](auto typed) { this->enqueue(typed, answers, ask); }, shapes);
  }

  template <class Answer, class Ask>
  [[nodiscard]] std::vector<Answer> answer(const ShapeSpan& shapes, Ask ask) const {
    return std::visit([&](auto typed) { return this->answer<Answer>(typed, ask); }, shapes);
  }
};

}  // namespace voxhood::detail
