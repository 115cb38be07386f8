#include <cmath>

#include "baselines/table_builder.hpp"
#include "exec/buffers.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {
namespace {

std::uint32_t prime_from(std::uint32_t number) {
  const auto is_prime = [](std::uint32_t candidate) {
    for (std::uint32_t factor = 2; factor * factor <= candidate; ++factor) {
      if (candidate % factor == 0) return false;
    }
    return true;
  };
  while (!is_prime(number)) ++number;
  return number;
}

template <class Value>
struct Insertions {
  Value aside;
  std::uint32_t asides;
  std::uint32_t duplicates;
};

template <class Value>
struct InsertStep {
  KeyValue<Value>* slots;
  std::uint32_t slot_count;
  bool is_linear;
  const std::uint32_t* keys;
  const Value* values;
  Insertions<Value>* insertions;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const std::uint32_t key = keys[index];
    const Value value = values[index];
    if (key == ProbingHashView<Value>::kEmptyKey) {
      if (atomic_add(insertions->asides, 1U) == 0) insertions->aside = value;
      return;
    }
    for (ProbeSequence sequence(key, slot_count, is_linear);; sequence.advance()) {
      const std::uint32_t resident = claim(slots[sequence.slot()], key, value);
      if (resident == key) atomic_max(insertions->duplicates, 1U);
      if (resident == key || resident == ProbingHashView<Value>::kEmptyKey) return;
    }
  }

  /// Returns the key that was there. A narrow value goes in with the key, in one atomic.
  VOXHOOD_HD static std::uint32_t claim(KeyValue<Value>& slot, std::uint32_t key, Value value) {
    constexpr std::uint64_t kEmpty = ~std::uint64_t{0};
    if constexpr (sizeof(Value) == 4) {
      return static_cast<std::uint32_t>(
          atomic_swap_if(reinterpret_cast<std::uint64_t&>(slot), kEmpty, std::uint64_t{value} << 32 | key));
    } else {
      const std::uint64_t resident = atomic_swap_if(slot.key, kEmpty, key);
      if (resident == kEmpty) slot.value = value;
      return static_cast<std::uint32_t>(resident);
    }
  }
};

template <class Value>
class ProbingBuilder final : public TableBuilder<Value> {
 public:
  ProbingBuilder(bool is_linear, double load_factor) : is_linear_(is_linear), load_factor_(load_factor) {}

  void build(const Context& context, std::span<const std::uint32_t> keys,
             std::span<const Value> values) override {
    view_ = {};
    if (keys.empty()) return;
    const double wanted = std::floor(static_cast<double>(keys.size()) / load_factor_) + 1;
    if (wanted >= 0x1p31) throw Error("at this load factor the keys need 2^31 slots or more");
    const std::uint32_t slot_count = prime_from(static_cast<std::uint32_t>(wanted));
    grow(context, slots_, slot_count);
    grow(context, insertions_, 1);

    context.fill(slots_.data(), 0xff, slot_count * sizeof(KeyValue<Value>));
    context.fill(insertions_.data(), 0, sizeof(Insertions<Value>));
    for_each(context, keys.size(),
             InsertStep<Value>{slots_.data(), slot_count, is_linear_, keys.data(), values.data(),
                               insertions_.data()});
    const Insertions<Value> insertions = download_one(context, insertions_.data());
    if (insertions.duplicates != 0 || insertions.asides > 1) refuse_duplicates();
    view_ = {slots_.data(), slot_count, is_linear_, {insertions.asides == 1, insertions.aside}};
  }

  [[nodiscard]] baselines::AnyView<Value> view() const override { return view_; }
  [[nodiscard]] std::size_t bytes() const override { return view_.slot_count * sizeof(KeyValue<Value>); }

 private:
  bool is_linear_;
  double load_factor_;

  Buffer<KeyValue<Value>> slots_;
  Buffer<Insertions<Value>> insertions_;
  ProbingHashView<Value> view_;
};

}  // namespace

template <class Value>
OwnedBuilder<Value> probing_hash_builder(bool is_linear, double load_factor) {
  return std::make_unique<ProbingBuilder<Value>>(is_linear, load_factor);
}

template OwnedBuilder<std::uint32_t> probing_hash_builder(bool, double);
template OwnedBuilder<std::uint64_t> probing_hash_builder(bool, double);

}  // namespace voxhood::detail
