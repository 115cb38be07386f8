#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "voxhood/baselines/table.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {

/// One method's table. It keeps its memory from build to build, so that repeated ones allocate nothing.
template <class Value>
class TableBuilder {
 public:
  TableBuilder() = default;
  TableBuilder(const TableBuilder&) = delete;
  TableBuilder& operator=(const TableBuilder&) = delete;
  virtual ~TableBuilder() = default;

  /// From the back end's memory, with as many values as keys. Waits for the stream. An empty build must work
  /// after one that threw.
  virtual void build(const Context& context, std::span<const std::uint32_t> keys,
                     std::span<const Value> values) = 0;

  [[nodiscard]] virtual baselines::AnyView<Value> view() const = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

template <class Value>
using OwnedBuilder = std::unique_ptr<TableBuilder<Value>>;

template <class Value>
OwnedBuilder<Value> robin_hood_builder(double load_factor, MemoryResource& memory, Stream stream);
template <class Value>
OwnedBuilder<Value> perfect_hash_builder(const baselines::TableSettings& settings);
template <class Value>
OwnedBuilder<Value> cuckoo_hash_builder();
template <class Value>
OwnedBuilder<Value> probing_hash_builder(bool is_linear, double load_factor);

inline constexpr std::size_t kMaxBaselineKeys = std::size_t{1} << 30;

inline void check_key_count(std::size_t keys) {
  if (keys > kMaxBaselineKeys) {
    throw Error("a baseline holds at most 2^30 keys, not " + std::to_string(keys));
  }
}

[[noreturn]] inline void refuse_duplicates() {
  throw Error("a key comes twice; a baseline takes each key once");
}

}  // namespace voxhood::detail
