// Static tables of 32-bit keys behind one interface, for comparison with the Robin Hood table.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <variant>

#include "voxhood/baselines/keys.hpp"
#include "voxhood/baselines/sorted_array_view.hpp"
#include "voxhood/detail/baselines/cuckoo_hash_view.hpp"
#include "voxhood/detail/baselines/perfect_hash_view.hpp"
#include "voxhood/detail/baselines/probing_hash_view.hpp"
#include "voxhood/detail/exec/context.hpp"
#include "voxhood/map_view.hpp"
#include "voxhood/memory.hpp"

namespace voxhood::detail {
template <class Value>
class TableBuilder;
}

namespace voxhood::baselines {

enum class Method : std::uint8_t {
  robin_hood,       ///< A Map.
  perfect,          ///< A perfect spatial hash by the fast construction. Both kinds are built on the CPU.
  perfect_compact,  ///< Searches for the smallest offset table, which takes many times as long.
  cuckoo,
  bisection,
  css_tree,
  linear_probing,
  double_hashing,
};

inline constexpr std::array kMethods{Method::robin_hood,     Method::perfect,       Method::perfect_compact,
                                     Method::cuckoo,         Method::bisection,     Method::css_tree,
                                     Method::linear_probing, Method::double_hashing};

std::string_view name_of(Method method);

/// Whether TableSettings::load_factor applies. The other methods fix their own.
constexpr bool has_load_factor(Method method) {
  return method == Method::robin_hood || method == Method::linear_probing || method == Method::double_hashing;
}

VOXHOOD_HD constexpr bool wants_morton_keys(Method method) {
  return method == Method::bisection || method == Method::css_tree;
}

/// The key that suits the method.
VOXHOOD_HD constexpr std::uint32_t key_for(Method method, Int3 cell) {
  return wants_morton_keys(method) ? morton_key(cell) : packed_key(cell);
}

struct TableSettings {
  Method method = Method::perfect;
  double load_factor = 0.9;  ///< From 0.05 to 1.
  Backend backend = Backend::automatic;
  MemoryResource* memory = nullptr;

  /// A perfect hash's build calls this now and then, with the fraction of keys that its current attempt has
  /// placed. Throw to cancel the build.
  std::function<void(double)> on_progress{};
};

/// The view of any method's table. Each is trivially copyable and has `Lookup<Value> find(std::uint32_t
/// key)`, which one thread of the table's back end calls. Use std::visit to launch a kernel for the actual
/// type.
template <class Value>
using AnyView =
    std::variant<MapView<std::uint32_t, Value>, detail::PerfectHashView<Value>, detail::CuckooHashView<Value>,
                 SortedArrayView<Value>, detail::ProbingHashView<Value>>;

/// Value is std::uint32_t or std::uint64_t. No key is reserved. Move-only.
template <class Value>
class Table {
 public:
  using Keys = std::span<const std::uint32_t>;

  /// An empty table. Throws if a setting is out of range or the back end cannot be used.
  explicit Table(const TableSettings& settings, Stream stream = nullptr);
  Table(Table&& other) noexcept;
  Table& operator=(Table&& other) noexcept;
  ~Table();

  /// Replaces the contents from host memory (or device memory, for CUDA), waits for the stream, and
  /// invalidates earlier views. Throws if a key is repeated; the table is then empty.
  void build(Keys keys, std::span<const Value> values, Stream stream = nullptr);

  [[nodiscard]] Method method() const { return method_; }
  [[nodiscard]] MemoryResource& memory() const { return *place_.memory; }
  [[nodiscard]] AnyView<Value> view() const;

  /// The size of the memory that lookups read.
  [[nodiscard]] std::size_t bytes() const;

  /// This and count_reads_async only enqueue, and take arrays in the back end's memory. Absent keys get the
  /// value `missing`.
  void find_async(Keys keys, std::span<Value> values, Value missing, Stream stream = nullptr) const;

  /// Gives each key's Lookup::reads.
  void count_reads_async(Keys keys, std::span<std::uint32_t> reads, Stream stream = nullptr) const;

 private:
  friend detail::Context context_of(const Table& table, Stream stream) {
    static_cast<void>(table.builder());
    return {table.place_, stream};
  }

  /// Throws if the table has been moved from.
  [[nodiscard]] detail::TableBuilder<Value>& builder() const;

  Method method_;
  detail::Place place_;
  std::unique_ptr<detail::TableBuilder<Value>> builder_;
};

}  // namespace voxhood::baselines
