#include <algorithm>
#include <vector>

#include "backend/grow.hpp"
#include "baselines/perfect_offsets.hpp"
#include "baselines/table_builder.hpp"

namespace voxhood::detail {
namespace {

template <class Value>
class PerfectBuilder final : public TableBuilder<Value> {
 public:
  PerfectBuilder(const baselines::TableSettings& settings, MemoryResource& memory)
      : search_{.is_compact = settings.method == baselines::Method::perfect_compact,
                .on_progress = settings.on_progress},
        memory_(&memory) {}

  void build(std::span<const std::uint32_t> local_keys, std::span<const Value> local_values,
             Stream stream) override {
    view_ = {};
    if (local_keys.empty()) return;
    const std::vector<std::uint32_t> keys = to_host(local_keys, stream);
    const std::vector<Value> values = to_host(local_values, stream);
    std::vector<std::uint32_t> in_order = keys;
    std::ranges::sort(in_order);
    if (std::ranges::adjacent_find(in_order) != in_order.end()) refuse_duplicates();

    const auto [function, offsets] = find_perfect_offsets(in_order, search_);
    std::vector<KeyValue<Value>> slots(function.table.volume(), {keys.front(), values.front()});
    for (std::size_t index = 0; index < keys.size(); ++index) {
      const Int3 cell = baselines::packed_cell(keys[index]);
      slots[function.slot_of(cell, offsets[function.offset_table.index_of(cell)])] = {keys[index],
                                                                                      values[index]};
    }
    grow(offsets_, offsets.size(), *memory_, stream);
    grow(slots_, slots.size(), *memory_, stream);
    offsets_.upload(offsets, stream);
    slots_.upload(slots, stream);
    view_ = {function, offsets_.data(), slots_.data()};
  }

  [[nodiscard]] baselines::AnyView<Value> view() const override { return view_; }

  [[nodiscard]] std::size_t bytes() const override {
    if (view_.slots == nullptr) return 0;
    return view_.function.table.volume() * sizeof(KeyValue<Value>) +
           view_.function.offset_table.volume() * sizeof(std::uint32_t);
  }

 private:
  template <class T>
  std::vector<T> to_host(std::span<const T> local, Stream stream) const {
    std::vector<T> host(local.size());
    Device& device = device_for(memory_->backend());
    device.copy_and_wait(host.data(), local.data(), local.size_bytes(), stream);
    return host;
  }

  PerfectSearch search_;
  MemoryResource* memory_;
  Buffer<std::uint32_t> offsets_;
  Buffer<KeyValue<Value>> slots_;
  PerfectHashView<Value> view_;
};

}  // namespace

template <class Value>
OwnedBuilder<Value> perfect_hash_builder(const baselines::TableSettings& settings, MemoryResource& memory) {
  return std::make_unique<PerfectBuilder<Value>>(settings, memory);
}

template OwnedBuilder<std::uint32_t> perfect_hash_builder(const baselines::TableSettings&, MemoryResource&);
template OwnedBuilder<std::uint64_t> perfect_hash_builder(const baselines::TableSettings&, MemoryResource&);

}  // namespace voxhood::detail
