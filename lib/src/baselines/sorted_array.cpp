#include "voxhood/baselines/sorted_array.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "backend/grow.hpp"
#include "baselines/sorted_steps.hpp"
#include "baselines/table_builder.hpp"
#include "voxhood/detail/find_step.hpp"
#include "voxhood/detail/sort.hpp"
#include "voxhood/detail/staging.hpp"

#ifdef __CUDACC__
#include <cub/device/device_scan.cuh>
#endif

namespace voxhood::baselines {

using detail::CssTree;

namespace {

std::size_t padded(std::size_t keys) {
  return detail::divide_up<std::size_t>(keys, CssTree::kFanOut) * CssTree::kFanOut;
}

std::uint32_t read_word(detail::Device& device, const std::uint32_t* word, Stream stream) {
  std::uint32_t value = 0;
  device.copy_and_wait(&value, word, sizeof value, stream);
  return value;
}

void sum_before(std::span<std::uint32_t> counts, [[maybe_unused]] Buffer<std::byte>& room,
                [[maybe_unused]] MemoryResource& memory, [[maybe_unused]] Stream stream) {
#ifdef __CUDACC__
  if (memory.backend() == Backend::cuda) {
    std::size_t bytes = 0;
    detail::gpu::check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, counts.data(), counts.size()),
                       "size the scan");
    detail::grow(room, bytes, memory, stream);
    detail::gpu::check(
        cub::DeviceScan::ExclusiveSum(room.data(), bytes, counts.data(), counts.size(), stream), "scan");
    return;
  }
#endif
  std::uint32_t sum = 0;
  for (std::uint32_t& count : counts) {
    const std::uint32_t own = std::exchange(count, sum);
    sum += own;
  }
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
  adopt(batch_, sort_batch(keys, values, stream), stream);
}

template <class Value>
void SortedArray<Value>::merge(Keys keys, std::span<const Value> values, Stream stream) {
  detail::check_key_count(view_.size + keys.size());
  const std::uint32_t count = sort_batch(keys, values, stream);
  if (count == 0) return;
  detail::grow(counts_, count + 1, *memory_, stream);
  reserve(merged_, std::size_t{view_.size} + count, stream);

  detail::Device& device = detail::device_for(memory_->backend());
  const SortedArrayView<Value> batch{batch_.keys.data(), batch_.values.data(), count, ~0U, {}};
  const detail::Merge<Value> merge{view_, batch, counts_.data(), merged_.keys.data(), merged_.values.data()};
  detail::for_each(device, count + 1, detail::MarkNewStep<Value>{merge}, stream);
  sum_before(std::span(counts_).first(count + 1), sort_room_, *memory_, stream);
  detail::for_each(device, std::size_t{view_.size} + count, detail::MoveStep<Value>{merge}, stream);
  adopt(merged_, view_.size + read_word(device, counts_.data() + count, stream), stream);
}

template <class Value>
void SortedArray<Value>::successor_async(Keys keys, std::span<std::uint32_t> positions, Stream stream) const {
  detail::Device& device = detail::device_for(memory_->backend());
  detail::check_batch_array(device, keys, keys.size(), "the array of keys");
  detail::check_batch_array(device, positions, keys.size(), "the array of positions");
  detail::for_each(device, keys.size(), detail::SuccessorStep<Value>{view_, keys.data(), positions.data()},
                   stream);
}

template <class Value>
void SortedArray<Value>::range_async(Keys firsts, Keys lasts, std::span<Range> ranges, Stream stream) const {
  detail::Device& device = detail::device_for(memory_->backend());
  detail::check_batch_array(device, firsts, firsts.size(), "the array of first keys");
  detail::check_batch_array(device, lasts, firsts.size(), "the array of last keys");
  detail::check_batch_array(device, ranges, firsts.size(), "the array of ranges");
  detail::for_each(device, firsts.size(),
                   detail::RangeStep<Value>{view_, firsts.data(), lasts.data(), ranges.data()}, stream);
}

template <class Value>
void SortedArray<Value>::reserve(Pairs& pairs, std::size_t count, Stream stream) {
  detail::grow(pairs.keys, padded(count), *memory_, stream);
  detail::grow(pairs.values, count, *memory_, stream);
}

template <class Value>
std::uint32_t SortedArray<Value>::sort_batch(Keys keys, std::span<const Value> values, Stream stream) {
  detail::check_key_count(keys.size());
  const detail::Place place = detail::place_of(*memory_);
  detail::Device& device = *place.device;
  device.wait_for(stream, "change a sorted array");
  const detail::Staged local_keys(keys, place, stream);
  const detail::Staged local_values(values, place, stream);
  detail::check_pairs(device, local_keys.get(), local_values.get());
  const auto count = static_cast<std::uint32_t>(keys.size());
  if (count == 0) return 0;

  reserve(batch_, count, stream);
  detail::grow(sort_room_, detail::sort_bytes<Value>(device, count), *memory_, stream);
  detail::grow(flag_, 1, *memory_, stream);
  const detail::SortJob<Value> sort{local_keys.get().data(), local_values.get().data(), batch_.keys.data(),
                                    batch_.values.data(), count};
  detail::sort_pairs(device, sort, sort_room_.data(), stream);
  device.fill(flag_.data(), 0, sizeof(std::uint32_t), stream);
  detail::for_each(device, count - 1, detail::FindDuplicateStep{batch_.keys.data(), flag_.data()}, stream);
  if (read_word(device, flag_.data(), stream) != 0) detail::refuse_duplicates();
  return count;
}

template <class Value>
void SortedArray<Value>::adopt(Pairs& pairs, std::uint32_t size, Stream stream) {
  std::swap(held_, pairs);
  view_ = {};
  bytes_ = size * (sizeof(std::uint32_t) + sizeof(Value));
  if (size == 0) return;
  detail::Device& device = detail::device_for(memory_->backend());
  std::uint32_t* const keys = held_.keys.data();
  // Bisection serves if there turns out to be no memory for the tree.
  view_ = {keys, held_.values.data(), size, read_word(device, keys + size - 1, stream), {}};
  if (search_ == Search::bisection) return;

  const std::vector<std::size_t> sizes = level_sizes(size);
  const std::size_t tree_keys = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  detail::grow(tree_, tree_keys, *memory_, stream);
  bytes_ += tree_keys * sizeof(std::uint32_t);
  device.fill(keys + size, 0xff, (padded(size) - size) * sizeof(std::uint32_t), stream);

  CssTree tree{.level_count = static_cast<std::uint32_t>(sizes.size() + 1)};
  tree.levels[sizes.size()] = reinterpret_cast<const CssTree::Node*>(keys);
  detail::TreeLevelStep step{keys, static_cast<std::uint32_t>(padded(size) / CssTree::kFanOut), tree_.data()};
  for (std::size_t height = 0; height < sizes.size(); ++height) {
    detail::for_each(device, sizes[height], step, stream);
    tree.levels[sizes.size() - 1 - height] = reinterpret_cast<const CssTree::Node*>(step.level);
    step = {step.level, static_cast<std::uint32_t>(sizes[height] / CssTree::kFanOut),
            step.level + sizes[height]};
  }
  device.synchronize(stream);
  view_.tree = tree;
}

template class SortedArray<std::uint32_t>;
template class SortedArray<std::uint64_t>;

}  // namespace voxhood::baselines
