#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/map/updater.hpp"
#include "voxhood/hash.hpp"
#include "voxhood/lookup.hpp"
#include "voxhood/reductions.hpp"

#ifdef __CUDACC__
#include "voxhood/detail/map/same_key_lanes.cuh"
#endif

namespace voxhood {

/// A trivially copyable handle for single reads: in a kernel for a CUDA map, and on the host for a CPU map.
/// Nothing may change the map during that kernel or call. The view is valid until its map is rehashed, grows
/// or is destroyed.
template <class Key, class Value, class Hash = Mixer>
class MapView {
  using Table = detail::MapTable<Key, Value, Hash>;
  using Slot = Table::Slot;

 public:
  /// Get one from Map::view.
  explicit MapView(const Table& table) : table_(table) {}

  [[nodiscard]] VOXHOOD_HD Lookup<Value> find(const Key& key) const { return table_.find(key); }

  [[nodiscard]] VOXHOOD_HD bool contains(const Key& key) const { return find(key).found; }

  /// A quick filter that reads only the key's guide word. It is true for every key in the map, and for some
  /// absent keys.
  [[nodiscard]] VOXHOOD_HD bool may_contain(const Key& key) const {
    const auto tag = table_.tag_of(key);
    if (Table::is_aside(tag)) return table_.find_aside().found;
    const std::uint32_t hash = table_.hash_of(tag);
    return (detail::load_constant(table_.guide + table_.shape.bucket_of(hash)) &
            table_.shape.guide_bit(hash)) != 0;
  }

  [[nodiscard]] VOXHOOD_HD std::size_t size() const { return table_.state->size; }

  /// To iterate, call entry_at for each position below this, from any number of threads.
  [[nodiscard]] VOXHOOD_HD std::size_t positions() const { return table_.slot_count; }

  /// Fills in the entry at a position, if there is one.
  VOXHOOD_HD bool entry_at(std::size_t position, Key& key, Value& value) const {
    const std::size_t index = table_.slot_at_position(position);
    Slot slot = table_.slots[index];
    if (index + 1 == positions()) {
      // The last slot is always empty, so it can stand for the entry that is kept aside.
      const Lookup<Value> aside = table_.find_aside();
      if (!aside.found) return false;
      slot = {slot.tag(), aside.value};
    } else if (slot.is_empty()) {
      return false;
    }
    key = table_.key_of(slot.tag());
    value = slot.value();
    return true;
  }

 private:
  Table table_;
};

/// A trivially copyable handle for single inserts and erases. Any number of threads may insert and erase at
/// once, but nothing else may use the map meanwhile. It is valid as long as a MapView is.
template <class Key, class Value, class Reduce = Replace, class Hash = Mixer>
class MapWriter {
  using Table = detail::MapTable<Key, Value, Hash>;
  using Updater = detail::Updater<Table, detail::Solo>;

 public:
  /// Get one from Map::writer.
  MapWriter(const Table& table, const Reduce& reduce) : table_(table), reduce_(reduce) {}

  /// A rejection is reported only by the result, not by Map::status.
  [[nodiscard]] VOXHOOD_HD InsertResult insert(const Key& key, const Value& value) const {
#ifdef __CUDA_ARCH__
    return detail::gpu::insert_together(table_, table_.tag_of(key), value, reduce_);
#else
    return Updater(table_, /*defers_size=*/false)
        .insert(table_.tag_of(key), detail::OneValue<Value, Reduce>{value, reduce_});
#endif
  }

  /// Returns whether the key was there.
  VOXHOOD_HD bool erase(const Key& key) const {  // NOLINT(modernize-use-nodiscard): few callers need to know.
#ifdef __CUDA_ARCH__
    return detail::gpu::erase_together(table_, table_.tag_of(key));
#else
    return Updater(table_, /*defers_size=*/false).erase(table_.tag_of(key));
#endif
  }

 private:
  Table table_;
  Reduce reduce_;
};

}  // namespace voxhood
