// A voxel's instance id is that of the first instance that meets it. The others are its sharers, which a grid
// with ids keeps in one relocatable block: a header, the entries, and the heads of their chains by brick.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/table/brick.hpp"

namespace voxhood::detail {

/// The voxels of one brick that one instance shares. An unused entry has none.
struct Sharer {
  std::uint64_t key;  ///< The id in the low word. The high word tells bricks apart while the block is filled.
  Order brick;
  std::uint64_t cells;
  std::uint32_t next;  ///< 1 + an entry; zero ends a chain.

  [[nodiscard]] VOXHOOD_HD std::uint32_t id() const { return static_cast<std::uint32_t>(key); }
};

/// The block's header. Zeroed, it is a complete block without sharers.
struct alignas(16) Sharers {
  std::uint32_t chains;
  std::uint32_t slots;
  std::uint32_t count;

  [[nodiscard]] VOXHOOD_HD std::size_t bytes() const {
    return sizeof(Sharers) + slots * sizeof(Sharer) + chains * sizeof(std::uint32_t);
  }
};

/// Calls visit(sharer) for those of a brick. They can be changed if the block is not const.
template <class Block, class Visit>
VOXHOOD_HD void for_each_sharer(Block* block, Order brick, Visit visit) {
  if (block == nullptr || block->chains == 0) return;
  auto* const entries =
      reinterpret_cast<std::conditional_t<std::is_const_v<Block>, const Sharer, Sharer>*>(block + 1);
  const auto* const heads = reinterpret_cast<const std::uint32_t*>(entries + block->slots);
  for (std::uint32_t link = heads[scale_hash(hash_in(brick), block->chains)]; link != 0;
       link = entries[link - 1].next) {
    if (entries[link - 1].brick == brick) visit(entries[link - 1]);
  }
}

}  // namespace voxhood::detail
