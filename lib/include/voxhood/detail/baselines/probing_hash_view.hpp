// Plain open addressing: linear probing and double hashing.
#pragma once

#include <cstdint>

#include "voxhood/detail/baselines/key_value.hpp"
#include "voxhood/detail/table/mixing.hpp"
#include "voxhood/lookup.hpp"

namespace voxhood::detail {

/// The slots that a key probes. The number of slots is prime, so every step size visits all of them.
class ProbeSequence {
 public:
  VOXHOOD_HD ProbeSequence(std::uint32_t key, std::uint32_t slot_count, bool is_linear)
      : slot_count_(slot_count),
        slot_(scale_hash(mix(key), slot_count)),
        step_(is_linear ? 1 : 1 + scale_hash(mix(~key), slot_count - 1)) {}

  [[nodiscard]] VOXHOOD_HD std::uint32_t slot() const { return slot_; }

  VOXHOOD_HD void advance() {
    slot_ += step_;
    if (slot_ >= slot_count_) slot_ -= slot_count_;
  }

 private:
  std::uint32_t slot_count_;
  std::uint32_t slot_;
  std::uint32_t step_;
};

/// At least one slot is empty, so every probe ends.
template <class Value>
struct ProbingHashView {
  /// Marks an empty slot. The entry of that very key is kept in `aside`.
  static constexpr std::uint32_t kEmptyKey = ~0U;

  const KeyValue<Value>* slots = nullptr;
  std::uint32_t slot_count = 0;
  bool is_linear = true;
  Lookup<Value> aside;

  [[nodiscard]] VOXHOOD_HD Lookup<Value> find(std::uint32_t key) const {
    if (key == kEmptyKey || slot_count == 0) return aside;
    ProbeSequence sequence(key, slot_count, is_linear);
    for (std::uint32_t reads = 1;; ++reads, sequence.advance()) {
      const KeyValue<Value> slot = load_constant(slots + sequence.slot());
      if (slot.key == key) return {true, slot.value, reads};
      if (static_cast<std::uint32_t>(slot.key) == kEmptyKey) return {false, {}, reads};
    }
  }
};

}  // namespace voxhood::detail
