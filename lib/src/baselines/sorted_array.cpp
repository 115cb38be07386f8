#include "voxhood/baselines/sorted_array.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "baselines/sorted_steps.hpp"
#include "baselines/table_builder.hpp"
#include "exec/buffers.hpp"
#include "exec/scan.hpp"
#include "voxhood/detail/exec/sort.hpp"
#include "voxhood/detail/exec/staging.hpp"
#include "voxhood/detail/map/find_step.hpp"

namespace voxhood::baselines {

using detail::CssTree;

namespace {

std::size_t padded(std::size_t keys) {
  return detail::divide_up<std::size_t>(keys, CssTree::kFanOut) * CssTree::kFanOut;
}

/// The padded sizes of the levels above this many keys, from the lowest up.
std::vector<std::size_t> level_sizes(std::size_t keys) {
  std::vector<std::size_t> sizes;
  for (std::size_t below = padded(keys); below > CssTree::kFanOut; below = sizes.back()) {
    sizes.push_back(padded(below / CssTree::kFanOut));
  }
  return sizes;
}

}  // namespace

template <class Value>
void SortedArray<Value>::build(Keys keys, std::span<const Value> values, Stream stream) {
  const detail::Context context = context_for(stream);
  adopt(context, batch_, sort_batch(context, keys, values));
}

template <class Value>
void SortedArray<Value>::merge(Keys keys, std::span<const Value> values, Stream stream) {
  const detail::Context context = context_for(stream);
  detail::check_key_count(view_.size + keys.size());
  const std::uint32_t count = sort_batch(context, keys, values);
  if (count == 0) return;
  detail::grow(context, counts_, count + 1);
  reserve(context, merged_, std::size_t{view_.size} + count);
  detail::grow(context, sort_scratch_, detail::scan_bytes<detail::SumInPlace>(context, count + 1));

  const SortedArrayView<Value> batch{batch_.keys.data(), batch_.values.data(), count, ~0U, {}};
  const detail::Merge<Value> merge{view_, batch, counts_.data(), merged_.keys.data(), merged_.values.data()};
  detail::for_each(context, count + 1, detail::MarkNewStep<Value>{merge});
  detail::scan(context, count + 1, detail::SumInPlace{counts_.data()}, sort_scratch_);
  detail::for_each(context, std::size_t{view_.size} + count, detail::MoveStep<Value>{merge});
  adopt(context, merged_, view_.size + detail::download_one(context, counts_.data() + count));
}

template <class Value>
void SortedArray<Value>::successor_async(Keys keys, std::span<std::uint32_t> positions, Stream stream) const {
  const detail::Context context = context_for(stream);
  detail::check_batch_array(context, keys, keys.size(), "the array of keys");
  detail::check_batch_array(context, positions, keys.size(), "the array of positions");
  detail::for_each(context, keys.size(), detail::SuccessorStep<Value>{view_, keys.data(), positions.data()});
}

template <class Value>
void SortedArray<Value>::range_async(Keys firsts, Keys lasts, std::span<Range> ranges, Stream stream) const {
  const detail::Context context = context_for(stream);
  detail::check_batch_array(context, firsts, firsts.size(), "the array of first keys");
  detail::check_batch_array(context, lasts, firsts.size(), "the array of last keys");
  detail::check_batch_array(context, ranges, firsts.size(), "the array of ranges");
  detail::for_each(context, firsts.size(),
                   detail::RangeStep<Value>{view_, firsts.data(), lasts.data(), ranges.data()});
}

template <class Value>
detail::Context SortedArray<Value>::context_for(Stream stream) const {
  move_guard_.check("the sorted array");
  return {place_, stream};
}

template <class Value>
void SortedArray<Value>::reserve(const detail::Context& context, Pairs& pairs, std::size_t count) {
  detail::grow(context, pairs.keys, padded(count));
  detail::grow(context, pairs.values, count);
}

template <class Value>
std::uint32_t SortedArray<Value>::sort_batch(const detail::Context& context, Keys keys,
                                             std::span<const Value> values) {
  detail::check_key_count(keys.size());

  context.wait_to("change a sorted array");
  const detail::Staged local_keys(context, keys, "the array of keys");
  const detail::Staged local_values(context, values, "the array of values");
  detail::check_pairs(context, local_keys.get(), local_values.get());
  const auto count = static_cast<std::uint32_t>(keys.size());
  if (count == 0) return 0;

  reserve(context, batch_, count);
  detail::grow(context, sort_scratch_, detail::sort_bytes<Value>(context, count));
  detail::grow(context, flag_, 1);
  const detail::SortJob<Value> sort{local_keys.get().data(), local_values.get().data(), batch_.keys.data(),
                                    batch_.values.data(), count};
  detail::sort_pairs(context, sort, sort_scratch_.data());
  context.fill(flag_.data(), 0, sizeof(std::uint32_t));
  detail::for_each(context, count - 1, detail::FindDuplicateStep{batch_.keys.data(), flag_.data()});
  if (detail::download_one(context, flag_.data()) != 0) detail::refuse_duplicates();
  return count;
}

template <class Value>
void SortedArray<Value>::adopt(const detail::Context& context, Pairs& pairs, std::uint32_t size) {
  std::swap(held_, pairs);
  view_ = {};
  bytes_ = size * (sizeof(std::uint32_t) + sizeof(Value));
  if (size == 0) return;
  std::uint32_t* const keys = held_.keys.data();
  // Bisection serves if there turns out to be no memory for the tree.
  view_ = {keys, held_.values.data(), size, detail::download_one(context, keys + size - 1), {}};
  if (search_ == Search::bisection) return;

  const std::vector<std::size_t> sizes = level_sizes(size);
  const std::size_t tree_keys = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  detail::grow(context, tree_, tree_keys);
  bytes_ += tree_keys * sizeof(std::uint32_t);
  context.fill(keys + size, 0xff, (padded(size) - size) * sizeof(std::uint32_t));

  CssTree tree{.level_count = static_cast<std::uint32_t>(sizes.size() + 1)};
  tree.levels[sizes.size()] = reinterpret_cast<const CssTree::Node*>(keys);
  detail::TreeLevelStep step{keys, static_cast<std::uint32_t>(padded(size) / CssTree::kFanOut), tree_.data()};
  for (std::size_t height = 0; height < sizes.size(); ++height) {
    detail::for_each(context, sizes[height], step);
    tree.levels[sizes.size() - 1 - height] = reinterpret_cast<const CssTree::Node*>(step.level);
    step = {step.level, static_cast<std::uint32_t>(sizes[height] / CssTree::kFanOut),
            step.level + sizes[height]};
  }
  context.synchronize();
  view_.tree = tree;
}

template class SortedArray<std::uint32_t>;
template class SortedArray<std::uint64_t>;

}  // namespace voxhood::baselines
