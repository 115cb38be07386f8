// A mutable hash map built on the Robin Hood table. It is header-only; docs/map.md is its manual.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "voxhood/detail/exec/staging.hpp"
#include "voxhood/detail/map/layout.hpp"
#include "voxhood/detail/map/list_step.hpp"
#include "voxhood/detail/map/map_scratch.hpp"
#include "voxhood/detail/map/sorted_batch.hpp"
#include "voxhood/detail/map/sparse_find.hpp"
#include "voxhood/detail/moved_from.hpp"
#include "voxhood/detail/table/measures.hpp"
#include "voxhood/map_settings.hpp"
#include "voxhood/map_view.hpp"

namespace voxhood {
inline namespace VOXHOOD_COMPILED {

/// Keys are integers of 32 or 64 bits, or Int3, and no key is reserved. Values are any trivially copyable
/// type of 32 or 64 bits. Reduce combines the values of a repeated key. Move-only.
///
/// Plain calls take host memory (or device memory, for a CUDA map), wait for the stream, and grow the map as
/// needed. Calls ending in _async only enqueue, can be captured in a graph, and take the back end's memory.
/// If an allocation fails, the map keeps its entries. Calls that read may run concurrently; a call that
/// writes must run alone.
template <detail::MapKey Key, detail::MapValue Value, class Reduce = Replace, class Hash = Mixer>
class Map {
 public:
  using Keys = std::span<const Key>;
  using Values = std::span<const Value>;

  /// Throws if a setting is out of range or the back end cannot be used.
  explicit Map(const MapSettings& settings = {}, Stream stream = nullptr)
      : Map(settings, Reduce{}, Hash{}, stream) {}
  Map(const MapSettings& settings, Reduce reduce, Hash hash, Stream stream = nullptr);

  [[nodiscard]] std::size_t capacity() const { return table_.capacity; }
  [[nodiscard]] Backend backend() const { return place_.backend(); }

  /// The CUDA device that it lives on; -1 on the CPU.
  [[nodiscard]] int device() const { return place_.device; }

  [[nodiscard]] MemoryResource& memory() const { return *place_.memory; }
  [[nodiscard]] MapView<Key, Value, Hash> view() const& { return MapView<Key, Value, Hash>(table()); }
  void view() const&& = delete;
  [[nodiscard]] MapWriter<Key, Value, Reduce, Hash> writer() & { return {table(), reduce_}; }

  /// The size of the memory that lookups read.
  [[nodiscard]] std::size_t bytes() const { return layout_.locks_offset; }

  /// Both wait for the stream.
  [[nodiscard]] MapStatus status(Stream stream = nullptr) const;
  [[nodiscard]] MapStatistics statistics(Stream stream = nullptr) const;

  /// Replaces the contents, at a cost that grows with the capacity. The _async form calls resize_scratch if
  /// the scratch memory is too small, and reports rejected pairs as insert_async does.
  void build(Keys keys, Values values, Stream stream = nullptr);
  void build_async(Keys keys, Values values, std::span<std::uint8_t> rejected = {}, Stream stream = nullptr);

  /// Adds pairs, at a cost that grows with their number. The plain form throws if the hash is too poor to
  /// place them all; the pairs that it could place stay in the map. If `rejected` is given, the _async form
  /// writes a flag for each pair: 1 if the pair was rejected and had no effect, otherwise 0. The status
  /// counts rejected pairs too. A large batch is several times as fast with scratch memory, which the _async
  /// form allocates unless the stream is being captured; see reserve_scratch.
  void insert(Keys keys, Values values, Stream stream = nullptr);
  void insert_async(Keys keys, Values values, std::span<std::uint8_t> rejected = {}, Stream stream = nullptr);

  /// Absent keys are ignored. It uses scratch memory as an insert does.
  void erase(Keys keys, Stream stream = nullptr);
  void erase_async(Keys keys, Stream stream = nullptr);

  void clear_async(Stream stream = nullptr);

  /// The _async form gives absent keys the value `missing`.
  [[nodiscard]] std::vector<std::optional<Value>> find(Keys keys, Stream stream = nullptr) const;
  void find_async(Keys keys, std::span<Value> values, Value missing, Stream stream = nullptr) const;

  /// 1 for each key that is there, 0 for the others.
  [[nodiscard]] std::vector<std::uint8_t> contains(Keys keys, Stream stream = nullptr) const;
  void contains_async(Keys keys, std::span<std::uint8_t> answers, Stream stream = nullptr) const;

  /// Lists every entry once, in no particular order. *count gets the number of entries, even if the arrays
  /// are too short.
  [[nodiscard]] std::vector<std::pair<Key, Value>> list(Stream stream = nullptr) const;
  void list_async(std::span<Key> keys, std::span<Value> values, std::uint64_t* count,
                  Stream stream = nullptr) const;

  /// Moves the entries to a new table, and waits. Views, writers and captured graphs become invalid. If it
  /// throws, as it does for a capacity below the size, the map is unchanged.
  void rehash(std::size_t capacity, double load_factor, Stream stream = nullptr);

  /// Rehashes if the capacity is below this.
  void reserve(std::size_t capacity, Stream stream = nullptr);

  /// Sizes the scratch memory to exactly what build_async needs for this many keys; zero frees it. Waits for
  /// the stream. Captured graphs that contain a build become invalid.
  void resize_scratch(std::size_t keys, Stream stream = nullptr);

  /// Grows the scratch memory to what any batch of up to this many keys can use. Call it before you capture
  /// a large insert or erase. If it has to grow, it does as resize_scratch.
  void reserve_scratch(std::size_t keys, Stream stream = nullptr);

  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_.bytes(); }

 private:
  using Table = detail::MapTable<Key, Value, Hash>;
  using Slot = Table::Slot;
  using SortedBatch = detail::SortedBatch<Table>;

  /// These two throw if the map has been moved from.
  [[nodiscard]] const Table& table() const;
  [[nodiscard]] detail::Context context_for(Stream stream) const;

  [[nodiscard]] detail::MapState state(const detail::Context& context) const;
  [[nodiscard]] Map empty_like(const detail::Context& context, std::size_t capacity,
                               double load_factor) const;
  template <class Answer, class AnswerOf>
  void enqueue_find(const detail::Context& context, Keys keys, std::span<Answer> answers,
                    AnswerOf answer_of) const;

  // These take the back end's memory.

  void enqueue_build(const detail::Context& context, Keys keys, Values values,
                     std::span<std::uint8_t> rejected, detail::MapScratch& scratch);

  /// Erases if `values` is null.
  void enqueue_update(const detail::Context& context, Keys keys, const Value* values,
                      std::span<std::uint8_t> rejected, detail::MapScratch& scratch);

  /// How many entries a build or an insert would add. It waits.
  [[nodiscard]] std::size_t count_new_keys(const detail::Context& context, detail::BatchPurpose purpose,
                                           Keys keys, Values values) const;

  /// Waits, and throws if more than `earlier` pairs have been rejected.
  void require_none_rejected(const detail::Context& context, std::size_t earlier) const;

  detail::MoveGuard move_guard_;
  detail::Place place_;
  double load_factor_;
  Reduce reduce_;
  detail::MapLayout layout_;
  detail::Allocation block_;
  Table table_;
  detail::MapScratch scratch_;
};

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood

#include "voxhood/detail/map/map_members.hpp"
