#pragma once

#include <cstdint>

#include "table/scratch_table.hpp"

namespace voxhood::detail {

/// A hash set of slots with a non-zero 64-bit `key`. The table starts zeroed, and should stay half empty. A
/// key that finds no slot overflows the build, as a brick does.
template <class Slot>
class SpillingSet {
 public:
  struct Claim {
    Slot* slot;  ///< Null if the key found no slot.
    bool is_new;
  };

  SpillingSet(Slot* slots, std::uint32_t homes, Spill* spill) : slots_(slots), homes_(homes), spill_(spill) {}

  static constexpr std::uint32_t slots_for(std::uint32_t homes) { return homes + kProbeLimit; }

  [[nodiscard]] VOXHOOD_HD Slot* slots() const { return slots_; }

  /// Any number of threads may claim at once.
  [[nodiscard]] VOXHOOD_HD Claim claim(std::uint64_t key) const {
    Slot* next = home_of(key);
    for (std::uint32_t probes = 0; !spill_->ends_probe(probes, kProbeLimit); ++probes, ++next) {
      const std::uint64_t resident = atomic_swap_if(next->key, 0, key);
      if (resident == 0 || resident == key) return {next, resident == 0};
    }
    spill_->add(mix64(key));
    return {nullptr, false};
  }

  /// Null if the key is absent; once all claims are done.
  [[nodiscard]] VOXHOOD_HD const Slot* find(std::uint64_t key) const {
    const Slot* next = home_of(key);
    for (std::uint32_t probes = 0; probes < kProbeLimit && next->key != 0; ++probes, ++next) {
      if (next->key == key) return next;
    }
    return nullptr;
  }

 private:
  static constexpr std::uint32_t kProbeLimit = 128;

  [[nodiscard]] VOXHOOD_HD Slot* home_of(std::uint64_t key) const {
    return slots_ + scale_hash(hash_in(mix64(key)), homes_);
  }

  Slot* slots_;
  std::uint32_t homes_;
  Spill* spill_;
};

}  // namespace voxhood::detail
