// A hash table for keys that are stored elsewhere. It starts zeroed, and must have more slots than keys. A
// slot refers to its key by an example: the number of some element that has the key. Its `tag` holds 32 bits
// of the key's hash in the high word, and example + 1 in the low.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/table/brick.hpp"

namespace voxhood::detail {

VOXHOOD_HD constexpr std::uint32_t example_in(std::uint64_t tag) {
  return static_cast<std::uint32_t>(tag) - 1;
}

template <class Slot>
struct TagTable {
  struct Claim {
    std::uint32_t index;
    std::uint32_t example;  ///< The one that the slot holds.
  };

  Slot* slots;
  std::uint32_t size;

  /// The slot of a key. `has_key(example)` tells whether another example has it too.
  /// Any number of threads may claim at once.
  template <class HasKey>
  [[nodiscard]] VOXHOOD_HD Claim claim(std::uint64_t hash, std::uint32_t example, HasKey has_key) const {
    const std::uint64_t tag = hash << 32 | (example + 1);
    std::uint32_t index = 0;
    for (std::uint32_t probes = 0;; ++probes) {
      index = next_index(hash, probes, index);
      const std::uint64_t resident = atomic_swap_if(slots[index].tag, 0, tag);
      if (resident == 0) return {index, example};
      if (is_alike(resident, hash) && has_key(example_in(resident))) return {index, example_in(resident)};
    }
  }

  void prefetch_for(std::uint64_t hash) const {
    prefetch(slots + next_index(hash, 0, 0));
    prefetch(slots + next_index(hash, 1, 0));
  }

  /// A copy of the first slot with this hash, or else of an empty one; once all claims are done.
  [[nodiscard]] VOXHOOD_HD Slot find(std::uint64_t hash) const {
    std::uint32_t index = 0;
    for (std::uint32_t probes = 0;; ++probes) {
      index = next_index(hash, probes, index);
      if (const Slot slot = slots[index]; slot.tag == 0 || is_alike(slot.tag, hash)) return slot;
    }
  }

 private:
  VOXHOOD_HD static bool is_alike(std::uint64_t tag, std::uint64_t hash) {
    return hash_in(tag) == static_cast<std::uint32_t>(hash);
  }

  /// Random probes keep the longest search short, and linear ones after them make sure that it ends.
  [[nodiscard]] VOXHOOD_HD std::uint32_t next_index(std::uint64_t hash, std::uint32_t probes,
                                                    std::uint32_t last) const {
    return probes < 32 ? scale_hash(mix(hash_in(hash) + probes), size) : (last + 1) % size;
  }
};

}  // namespace voxhood::detail
