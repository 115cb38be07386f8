// The values that one insert brings for its key: one, or those of several threads.
#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/reductions.hpp"

namespace voxhood::detail {

template <class Reduce>
concept Arithmetical = std::same_as<Reduce, Sum> || std::same_as<Reduce, Min> || std::same_as<Reduce, Max> ||
                       std::same_as<Reduce, Or>;

/// Whether values may be combined among themselves first, where their order is not promised. A user's
/// reduction need not be associative.
template <class Reduce, class Value>
concept Combinable = std::same_as<Reduce, Replace> || (Arithmetical<Reduce> && std::is_arithmetic_v<Value>);

/// Whether that also gives the bits of the input order, as long as the last value comes last.
template <class Reduce, class Value>
concept ExactlyCombinable = std::same_as<Reduce, Replace> || (Arithmetical<Reduce> && std::integral<Value>);

template <class Value>
using BitsOf = std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>;

/// Replaces the value in `word` by change(value).
template <class Value, class Change>
VOXHOOD_HD void change_atomically(BitsOf<Value>& word, Change change) {
  for (BitsOf<Value> seen = atomic_load(word);;) {
    const auto wanted = with_same_bits<BitsOf<Value>>(change(with_same_bits<Value>(seen)));
    if (wanted == seen) return;
    const BitsOf<Value> found = atomic_swap_if(word, seen, wanted);
    if (found == seen) return;
    seen = found;
  }
}

template <class Value, class Reduce>
struct OneValue {
  Value value;
  Reduce reduce;

  VOXHOOD_HD void add(const Value& next) { value = reduce(value, next); }

  /// What a new key gets, and what a key that has `held` gets.
  [[nodiscard]] VOXHOOD_HD Value alone() const { return value; }
  [[nodiscard]] VOXHOOD_HD Value onto(const Value& held) const { return reduce(held, value); }

  VOXHOOD_HD void atomically_onto(BitsOf<Value>& word) const {
    if constexpr (std::same_as<Reduce, Replace>) {
      atomic_store(word, with_same_bits<BitsOf<Value>>(value));
    } else if constexpr (std::same_as<Reduce, Sum> && std::integral<Value>) {
      atomic_add(word, with_same_bits<BitsOf<Value>>(value));
    } else {
#ifdef __CUDA_ARCH__
      if constexpr (std::same_as<Reduce, Sum> && std::floating_point<Value>) {
        // The instruction flushes subnormal floats to zero, which cannot show in a sum with a larger value.
        if (magnitude(value) > Value{0x1p-100F}) {
          atomicAdd(reinterpret_cast<Value*>(&word), value);
          return;
        }
      }
#endif
      change_atomically<Value>(word, [&](const Value& held) { return onto(held); });
    }
  }
};

/// Up to a warp's values, each of which is reduced onto the key's value in turn.
template <class Value, class Reduce>
class SeveralValues {
 public:
  VOXHOOD_HD SeveralValues(const Value& first, const Reduce& reduce) : reduce_(reduce) { add(first); }

  VOXHOOD_HD void add(const Value& next) { bits_[count_++] = with_same_bits<BitsOf<Value>>(next); }

  [[nodiscard]] VOXHOOD_HD Value alone() const { return reduced(with_same_bits<Value>(bits_[0]), 1); }
  [[nodiscard]] VOXHOOD_HD Value onto(const Value& held) const { return reduced(held, 0); }

  VOXHOOD_HD void atomically_onto(BitsOf<Value>& word) const {
    change_atomically<Value>(word, [&](const Value& held) { return onto(held); });
  }

 private:
  [[nodiscard]] VOXHOOD_HD Value reduced(Value value, std::uint32_t first) const {
    VOXHOOD_NO_UNROLL
    for (std::uint32_t index = first; index < count_; ++index) {
      value = reduce_(value, with_same_bits<Value>(bits_[index]));
    }
    return value;
  }

  Reduce reduce_;
  std::uint32_t count_ = 0;
  BitsOf<Value> bits_[32];  // NOLINT(cppcoreguidelines-pro-type-member-init): most stay unused.
};

}  // namespace voxhood::detail
