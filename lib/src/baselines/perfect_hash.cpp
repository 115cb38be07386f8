#include <algorithm>
#include <vector>

#include "baselines/perfect_offsets.hpp"
#include "baselines/table_builder.hpp"
#include "exec/buffers.hpp"

namespace voxhood::detail {
namespace {

template <class Value>
class PerfectBuilder final : public TableBuilder<Value> {
 public:
  explicit PerfectBuilder(const baselines::TableSettings& settings)
      : search_{.is_compact = settings.method == baselines::Method::perfect_compact,
                .on_progress = settings.on_progress} {}

  void build(const Context& context, std::span<const std::uint32_t> local_keys,
             std::span<const Value> local_values) override {
    view_ = {};
    if (local_keys.empty()) return;
    const std::vector<std::uint32_t> keys = download(context, local_keys.data(), local_keys.size());
    const std::vector<Value> values = download(context, local_values.data(), local_values.size());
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
    grow(context, offsets_, offsets.size());
    grow(context, slots_, slots.size());
    offsets_.upload(offsets, context.stream());
    slots_.upload(slots, context.stream());
    view_ = {function, offsets_.data(), slots_.data()};
  }

  [[nodiscard]] baselines::AnyView<Value> view() const override { return view_; }

  [[nodiscard]] std::size_t bytes() const override {
    if (view_.slots == nullptr) return 0;
    return view_.function.table.volume() * sizeof(KeyValue<Value>) +
           view_.function.offset_table.volume() * sizeof(std::uint32_t);
  }

 private:
  PerfectSearch search_;

  Buffer<std::uint32_t> offsets_;
  Buffer<KeyValue<Value>> slots_;
  PerfectHashView<Value> view_;
};

}  // namespace

template <class Value>
OwnedBuilder<Value> perfect_hash_builder(const baselines::TableSettings& settings) {
  return std::make_unique<PerfectBuilder<Value>>(settings);
}

template OwnedBuilder<std::uint32_t> perfect_hash_builder(const baselines::TableSettings&);
template OwnedBuilder<std::uint64_t> perfect_hash_builder(const baselines::TableSettings&);

}  // namespace voxhood::detail
