#include "kernels/any_map.hpp"

#include <cstring>
#include <type_traits>

#include "voxhood/map.hpp"

namespace voxhood::python {
namespace {

/// Each instance of Map takes long to compile, so one serves all reductions of all values of one size.
struct ChosenReduction {
  MapReduction reduction;
  bool has_reals;

  template <class Bits>
  VOXHOOD_HD Bits operator()(Bits held, Bits incoming) const {
    if (reduction == MapReduction::replace) return incoming;
    using Real = std::conditional_t<sizeof(Bits) == sizeof(float), float, double>;
    return has_reals ? as<Real>(held, incoming) : as<Bits>(held, incoming);
  }

 private:
  template <class Value, class Bits>
  [[nodiscard]] VOXHOOD_HD Bits as(Bits held, Bits incoming) const {
    const auto a = detail::with_same_bits<Value>(held);
    const auto b = detail::with_same_bits<Value>(incoming);
    if (reduction == MapReduction::sum) return detail::with_same_bits<Bits>(Sum{}(a, b));
    return detail::with_same_bits<Bits>(reduction == MapReduction::min ? Min{}(a, b) : Max{}(a, b));
  }
};

template <class Key, class Bits>
class TypedMap final : public AnyMap {
 public:
  TypedMap(const Call& call, const MapTypes& types, MemoryResource& memory)
      : value_(types.value),
        map_({.memory = &memory}, {types.reduction, numbers_in(types.value) == Numbers::reals}, {},
             call.stream()) {}

  void build(const Call& call, const Batch& pairs, bool waits) override {
    if (waits) {
      map_.build(pairs.contiguous<Key>(), values_in(pairs), call.stream());
    } else {
      map_.build_async(pairs.contiguous<Key>(), values_in(pairs), {}, call.stream());
    }
  }

  void insert(const Call& call, const Batch& pairs, bool waits) override {
    if (waits) {
      map_.insert(pairs.contiguous<Key>(), values_in(pairs), call.stream());
    } else {
      map_.insert_async(pairs.contiguous<Key>(), values_in(pairs), {}, call.stream());
    }
  }

  void erase(const Call& call, const Batch& keys) override {
    map_.erase_async(keys.contiguous<Key>(), call.stream());
  }

  void reserve(const Call& call, std::size_t capacity) override { map_.reserve(capacity, call.stream()); }

  void add_values_of(const Call& call, const Batch& keys, const void* missing) const override {
    Bits bits = 0;
    std::memcpy(&bits, missing, sizeof bits);
    map_.find_async(keys.contiguous<Key>(), new_values(call, keys.shape()), bits, call.stream());
  }

  void add_whether_held(const Call& call, const Batch& keys) const override {
    map_.contains_async(keys.contiguous<Key>(), call.flags(keys.shape()), call.stream());
  }

  void add_entries(const Call& call) const override {
    const Shape shape = list_of(status(call).size);
    const std::span<Key> keys = call.result<Key>(shape);
    map_.list_async(keys, new_values(call, shape), call.scratch<std::uint64_t>(1).data(), call.stream());
  }

  [[nodiscard]] MapStatus status(const Call& call) const override { return map_.status(call.stream()); }
  [[nodiscard]] std::size_t capacity() const override { return map_.capacity(); }

 private:
  [[nodiscard]] std::span<const Bits> values_in(const Batch& pairs) const {
    return {pairs.read(1, value_, Gaps::none).at<Bits>(0), pairs.size()};
  }

  [[nodiscard]] std::span<Bits> new_values(const Call& call, const Shape& shape) const {
    return {static_cast<Bits*>(call.result(shape, name_of(ElementType{value_}))), count_of(shape)};
  }

  ScalarType value_;
  Map<Key, Bits, ChosenReduction> map_;
};

template <class Key>
std::unique_ptr<AnyMap> map_with_keys(const Call& call, const MapTypes& types, MemoryResource& memory) {
  if (types.value == ScalarType::int32 || types.value == ScalarType::float32) {
    return std::make_unique<TypedMap<Key, std::int32_t>>(call, types, memory);
  }
  if (types.value == ScalarType::int64 || types.value == ScalarType::float64) {
    return std::make_unique<TypedMap<Key, std::int64_t>>(call, types, memory);
  }
  throw WrongType("values must hold int32, int64, float32 or float64, not " +
                  name_of(ElementType{types.value}));
}

}  // namespace

std::unique_ptr<AnyMap> AnyMap::make(const Call& call, const MapTypes& types, MemoryResource& memory) {
  return types.has_voxel_keys ? map_with_keys<Int3>(call, types, memory)
                              : map_with_keys<std::int64_t>(call, types, memory);
}

}  // namespace voxhood::python
