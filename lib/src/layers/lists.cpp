#include "layers/lists.hpp"

#include "exec/scan.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"
#include "voxhood/detail/exec/sort.hpp"

namespace voxhood::detail {
namespace {

struct NumberStep {
  std::uint32_t* numbers;

  VOXHOOD_HD void operator()(std::size_t index) const { numbers[index] = static_cast<std::uint32_t>(index); }
};

struct SortArrays {
  std::uint32_t* unsorted_ids;
  std::uint32_t* sorted_owners;
  std::byte* sort_scratch;

  SortArrays(const Context& context, std::size_t count, ScratchLayout& layout)
      : unsorted_ids(layout.take<std::uint32_t>(count)),
        sorted_owners(layout.take<std::uint32_t>(count)),
        sort_scratch(
            layout.take<std::byte>(sort_bytes<std::uint32_t>(context, static_cast<std::uint32_t>(count)))) {}
};

}  // namespace

std::size_t scan_lists_bytes(const Context& context, std::uint32_t owners) {
  return scan_bytes<SumInPlace>(context, owners);
}

void scan_lists(const Context& context, ListWriter lists, std::uint32_t owners,
                std::span<std::byte> scratch) {
  scan(context, owners, SumInPlace{lists.starts + 1}, scratch);
}

std::size_t sort_by_owner_bytes(const Context& context, std::size_t count) {
  ScratchLayout layout;
  static_cast<void>(SortArrays(context, count, layout));
  return layout.bytes();
}

SortedIds sort_by_owner(const Context& context, std::span<const std::uint32_t> owners, std::uint32_t* ids,
                        std::byte* scratch) {
  const auto count = static_cast<std::uint32_t>(owners.size());
  ScratchLayout layout(scratch);
  const SortArrays arrays(context, count, layout);
  for_each(context, count, NumberStep{arrays.unsorted_ids});
  // The sort is stable, so each list comes out ascending.
  sort_pairs<std::uint32_t>(context, {owners.data(), arrays.unsorted_ids, arrays.sorted_owners, ids, count},
                            arrays.sort_scratch);
  return {arrays.sorted_owners, ids, count};
}

}  // namespace voxhood::detail
