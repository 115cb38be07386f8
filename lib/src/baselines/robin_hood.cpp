#include "baselines/table_builder.hpp"
#include "voxhood/map.hpp"

namespace voxhood::detail {
namespace {

template <class Value>
class RobinHoodBuilder final : public TableBuilder<Value> {
 public:
  RobinHoodBuilder(double load_factor, MemoryResource& memory, Stream stream)
      : settings_{.capacity = 0, .load_factor = load_factor, .memory = &memory}, map_(settings_, stream) {}

  void build(const Context& context, std::span<const std::uint32_t> keys,
             std::span<const Value> values) override {
    Stream stream = context.stream();
    settings_.capacity = keys.size();
    if (map_.capacity() != keys.size()) map_ = Map<std::uint32_t, Value>(settings_, stream);
    map_.build_async(keys, values, {}, stream);
    const MapStatus status = map_.status(stream);
    if (status.crowded) throw Error("too many of the keys have nearly the same hash");
    if (status.size != keys.size()) refuse_duplicates();
  }

  [[nodiscard]] baselines::AnyView<Value> view() const override { return map_.view(); }
  [[nodiscard]] std::size_t bytes() const override { return map_.bytes(); }

 private:
  MapSettings settings_;
  Map<std::uint32_t, Value> map_;
};

}  // namespace

template <class Value>
OwnedBuilder<Value> robin_hood_builder(double load_factor, MemoryResource& memory, Stream stream) {
  return std::make_unique<RobinHoodBuilder<Value>>(load_factor, memory, stream);
}

template OwnedBuilder<std::uint32_t> robin_hood_builder(double, MemoryResource&, Stream);
template OwnedBuilder<std::uint64_t> robin_hood_builder(double, MemoryResource&, Stream);

}  // namespace voxhood::detail
