#include <cmath>

#include "backend/grow.hpp"
#include "baselines/table_builder.hpp"
#include "voxhood/detail/atomics.hpp"
#include "voxhood/detail/runtime.hpp"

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
struct Outcome {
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
  Outcome<Value>* outcome;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const std::uint32_t key = keys[index];
    const Value value = values[index];
    if (key == ProbingHashView<Value>::kEmptyKey) {
      if (atomic_add(outcome->asides, 1U) == 0) outcome->aside = value;
      return;
    }
    for (ProbeSequence sequence(key, slot_count, is_linear);; sequence.advance()) {
      const std::uint32_t resident = claim(slots[sequence.slot()], key, value);
      if (resident == key) atomic_max(outcome->duplicates, 1U);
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
  ProbingBuilder(bool is_linear, double load_factor, MemoryResource& memory)
      : is_linear_(is_linear), load_factor_(load_factor), memory_(&memory) {}

  void build(std::span<const std::uint32_t> keys, std::span<const Value> values, Stream stream) override {
    view_ = {};
    if (keys.empty()) return;
    const double wanted = std::floor(static_cast<double>(keys.size()) / load_factor_) + 1;
    if (wanted >= 0x1p31) throw Error("at this load factor the keys need 2^31 slots or more");
    const std::uint32_t slot_count = prime_from(static_cast<std::uint32_t>(wanted));
    grow(slots_, slot_count, *memory_, stream);
    grow(outcome_, 1, *memory_, stream);

    Device& device = device_for(memory_->backend());
    device.fill(slots_.data(), 0xff, slot_count * sizeof(KeyValue<Value>), stream);
    device.fill(outcome_.data(), 0, sizeof(Outcome<Value>), stream);
    for_each(
        device, keys.size(),
        InsertStep<Value>{slots_.data(), slot_count, is_linear_, keys.data(), values.data(), outcome_.data()},
        stream);
    const Outcome<Value> outcome = outcome_.download(stream).front();
    if (outcome.duplicates != 0 || outcome.asides > 1) refuse_duplicates();
    view_ = {slots_.data(), slot_count, is_linear_, {outcome.asides == 1, outcome.aside}};
  }

  [[nodiscard]] baselines::AnyView<Value> view() const override { return view_; }
  [[nodiscard]] std::size_t bytes() const override { return view_.slot_count * sizeof(KeyValue<Value>); }

 private:
  bool is_linear_;
  double load_factor_;
  MemoryResource* memory_;
  Buffer<KeyValue<Value>> slots_;
  Buffer<Outcome<Value>> outcome_;
  ProbingHashView<Value> view_;
};

}  // namespace

template <class Value>
OwnedBuilder<Value> probing_hash_builder(bool is_linear, double load_factor, MemoryResource& memory) {
  return std::make_unique<ProbingBuilder<Value>>(is_linear, load_factor, memory);
}

template OwnedBuilder<std::uint32_t> probing_hash_builder(bool, double, MemoryResource&);
template OwnedBuilder<std::uint64_t> probing_hash_builder(bool, double, MemoryResource&);

}  // namespace voxhood::detail
