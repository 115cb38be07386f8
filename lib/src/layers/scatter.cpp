// The values are sorted by element, and one thread reduces each element's list. To keep a crowded voxel
// cheap, aligned blocks of 32, 32^2... sorted values are reduced first, and a list uses the largest blocks
// that fit. The order of additions depends only on the input, so both back ends give the same bytes.
#include "layers/scatter.hpp"

#include "layers/find_layer.hpp"
#include "layers/lists.hpp"
#include "layers/totals.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"

namespace voxhood::detail {
namespace {

static_assert(kNoOwner == kNoIndex);

constexpr std::uint32_t kBlockBits = 5;

/// The number of blocks in levels [1, level). The blocks of one level are contiguous.
VOXHOOD_HD std::size_t blocks_below(std::uint32_t level, std::uint32_t values) {
  std::size_t blocks = 0;
  for (std::uint32_t lower = 1; lower < level; ++lower) blocks += values >> kBlockBits * lower;
  return blocks;
}

/// The count includes level 0, the values themselves.
std::uint32_t level_count(std::uint32_t values) { return highest_bit(values | 1) / kBlockBits + 1; }

struct SortedValues {
  SortedIds sorted;
  StridedArray values;
  std::byte* elements;

  [[nodiscard]] VOXHOOD_HD const std::byte* value_at(std::uint32_t position) const {
    return values.at<std::byte>(sorted.ids[position]);
  }

  /// The element of the list that starts at a position; null if none does.
  [[nodiscard]] VOXHOOD_HD std::byte* element_starting_at(std::uint32_t position) const {
    const std::uint32_t owner = sorted.owners[position];
    return owner == kNoOwner || !sorted.starts_list(position)
               ? nullptr
               : elements + std::size_t{owner} * values.element_bytes;
  }
};

struct TakeFirstStep : SortedValues {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto position = static_cast<std::uint32_t>(index);
    std::byte* const element = element_starting_at(position);
    if (element == nullptr) return;
    const std::byte* const value = value_at(position);
    if (values.scalar_bytes % 4 != 0) {
      memcpy(element, value, values.element_bytes);
      return;
    }
    for (std::uint32_t word = 0; word < values.element_bytes / 4; ++word) {
      store_raw(element, word, load_raw<std::uint32_t>(value, word));
    }
  }
};

template <class Total>
struct Reducer : SortedValues {
  ElementType type;
  Reduction reduction;
  Total* blocks;

  [[nodiscard]] VOXHOOD_HD Total& block_at(std::uint32_t level, std::uint32_t position,
                                           std::uint32_t component) const {
    return blocks[(blocks_below(level, sorted.count) + (position >> kBlockBits * level)) * type.count +
                  component];
  }

  /// The total of positions [begin, end), using blocks below `levels`.
  [[nodiscard]] VOXHOOD_HD Total total_of(std::uint32_t begin, std::uint32_t end, std::uint32_t component,
                                          std::uint32_t levels) const {
    Total total{};
    for (std::uint32_t position = begin; position < end;) {
      const std::uint32_t aligned_bits = lowest_bit(position | std::uint64_t{1} << 32);
      const std::uint32_t level =
          smaller(smaller(aligned_bits, highest_bit(end - position)) / kBlockBits, levels - 1);
      const Total part = level == 0 ? Total::load(type.scalar, value_at(position), component)
                                    : block_at(level, position, component);
      total = position == begin ? part : total.joined(part, reduction);
      position += 1U << kBlockBits * level;
    }
    return total;
  }
};

template <class Total>
struct ReduceBlocksStep : Reducer<Total> {
  std::uint32_t level;

  VOXHOOD_HD void operator()(std::size_t block) const {
    const auto begin = static_cast<std::uint32_t>(block << kBlockBits * level);
    const std::uint32_t end = begin + (1U << kBlockBits * level);
    const std::uint32_t* const owners = this->sorted.owners;
    if (owners[begin] != owners[end - 1] || owners[begin] == kNoOwner) return;  // No list will ask for it.
    for (std::uint32_t component = 0; component < this->type.count; ++component) {
      this->block_at(level, begin, component) = this->total_of(begin, end, component, level);
    }
  }
};

template <class Total>
struct ReduceListsStep : Reducer<Total> {
  std::uint32_t levels;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto begin = static_cast<std::uint32_t>(index);
    std::byte* const element = this->element_starting_at(begin);
    if (element == nullptr) return;
    const std::uint32_t end = this->sorted.end_of_list(begin);
    const std::uint32_t divisor = this->reduction == Reduction::mean ? larger(end - begin, 1U) : 1;
    for (std::uint32_t component = 0; component < this->type.count; ++component) {
      this->total_of(begin, end, component, levels).store(this->type.scalar, element, component, divisor);
    }
  }
};

struct CountLeftOutStep {
  SortedIds sorted;
  std::uint64_t* left_out;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    *left_out = sorted.count - partition_point(sorted.count, [&](std::uint32_t position) {
                  return sorted.owners[position] != kNoOwner;
                });
  }
};

struct ScatterArrays {
  std::uint32_t* ids;
  std::byte* sort_scratch;
  void* blocks;

  ScatterArrays(const Context& context, ElementType type, std::uint32_t values, ScratchLayout& layout)
      : ids(layout.take<std::uint32_t>(values)),
        sort_scratch(layout.take<std::byte>(sort_by_owner_bytes(context, values))),
        blocks(layout.take<IntegerTotal>(
            type.scalar == ScalarType::opaque ? 0 : blocks_below(level_count(values), values) * type.count)) {
    static_assert(sizeof(IntegerTotal) >= sizeof(FloatTotal));
  }
};

template <class Total>
void reduce_lists(const Context& context, const ScatterJob& job, const SortedValues& values, void* blocks) {
  const Reducer<Total> reducer{values, job.layer->info.type, job.reduction, static_cast<Total*>(blocks)};
  const std::uint32_t count = values.sorted.count;
  const std::uint32_t levels = level_count(count);
  for (std::uint32_t level = 1; level < levels; ++level) {
    for_each(context, count >> kBlockBits * level, ReduceBlocksStep<Total>{reducer, level});
  }
  for_each(context, count, ReduceListsStep<Total>{reducer, levels});
}

}  // namespace

void check_reduction(const Layer& layer, Reduction reduction) {
  if (reduction > Reduction::sum) throw Error("the reduction must be one of those that Reduction names");
  if (reduction != Reduction::first && layer.info.type.scalar == ScalarType::opaque) {
    throw Error("the layer " + quoted_name(layer.info.name) +
                " is opaque, so it takes only Reduction::first; specialise kElementType if it holds numbers");
  }
}

std::size_t scatter_bytes(const Context& context, ElementType type, std::size_t values) {
  ScratchLayout layout;
  static_cast<void>(ScatterArrays(context, type, static_cast<std::uint32_t>(values), layout));
  return layout.bytes();
}

void scatter(const Context& context, const ScatterJob& job, std::byte* scratch) {
  const ElementType type = job.layer->info.type;
  const auto count = static_cast<std::uint32_t>(job.values.count);
  ScratchLayout layout(scratch);
  const ScatterArrays arrays(context, type, count, layout);
  const SortedValues values{sort_by_owner(context, {job.indices, count}, arrays.ids, arrays.sort_scratch),
                            job.values, job.layer->elements.data<std::byte>()};
  if (job.reduction == Reduction::first) {
    for_each(context, count, TakeFirstStep{values});
  } else if (type.scalar >= ScalarType::float32) {
    reduce_lists<FloatTotal>(context, job, values, arrays.blocks);
  } else {
    reduce_lists<IntegerTotal>(context, job, values, arrays.blocks);
  }
  if (job.left_out != nullptr) for_each(context, 1, CountLeftOutStep{values.sorted, job.left_out});
}

}  // namespace voxhood::detail
