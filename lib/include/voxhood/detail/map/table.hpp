// A map's table: what its slots hold, how they are ordered, and where its parts lie.
#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "voxhood/detail/map/probe.hpp"
#include "voxhood/lookup.hpp"
#include "voxhood/vector.hpp"

namespace voxhood::detail {

template <class Key>
concept MapKey = (std::integral<Key> && (sizeof(Key) == 4 || sizeof(Key) == 8)) || std::same_as<Key, Int3>;

template <class Value>
concept MapValue = std::is_trivially_copyable_v<Value> && std::default_initializable<Value> &&
                   (sizeof(Value) == 4 || sizeof(Value) == 8);

/// A tag, which stands for a key, and a value, without padding. A default slot is all ones, and empty.
template <class Tag, class Value>
class alignas((sizeof(Tag) + sizeof(Value)) % 8 == 0 ? sizeof(Tag) + sizeof(Value) : 4) MapSlot {
 public:
  /// Whether atomics can change the value.
  static constexpr bool kHasAlignedValue = sizeof(Tag) % sizeof(Value) == 0;

  VOXHOOD_HD constexpr MapSlot() {
    for (std::uint32_t& word : words_) word = ~0U;
  }

  VOXHOOD_HD MapSlot(const Tag& tag, const Value& value) {
    memcpy(words_, &tag, sizeof tag);
    memcpy(words_ + kTagWords, &value, sizeof value);
  }

  [[nodiscard]] VOXHOOD_HD Tag tag() const { return read<Tag>(0); }
  [[nodiscard]] VOXHOOD_HD Value value() const { return read<Value>(kTagWords); }
  [[nodiscard]] VOXHOOD_HD std::uint32_t* value_words() { return words_ + kTagWords; }
  [[nodiscard]] VOXHOOD_HD bool is_empty() const { return tag() == MapSlot().tag(); }

 private:
  static constexpr std::size_t kTagWords = sizeof(Tag) / 4;

  template <class T>
  [[nodiscard]] VOXHOOD_HD T read(std::size_t first_word) const {
    T field;
    memcpy(static_cast<void*>(&field), words_ + first_word, sizeof field);
    return field;
  }

  std::uint32_t words_[kTagWords + sizeof(Value) / 4]{};
};

/// The start of a map's block. All zeros for an empty map.
struct alignas(64) MapState {
  std::uint64_t rejected;
  std::uint64_t crowded;
  std::uint32_t padding[8];

  // The digest starts here.
  std::uint32_t size;

  /// The one key whose tag would look like an empty slot is kept aside here, so that no key is reserved.
  std::uint32_t has_aside;
  std::uint32_t aside_value[2];
};

static_assert(sizeof(MapState) == 64);

template <MapKey Key, MapValue Value, class Hash>
struct MapTable {
  static_assert(std::same_as<std::invoke_result_t<const Hash&, Key>, std::uint32_t>,
                "a hash must return std::uint32_t");

  static constexpr bool kStoresHashes =
      sizeof(Key) == 4 && requires { requires std::same_as<typename Hash::Inverts, Hash>; };
  using KeyType = Key;
  using ValueType = Value;
  using Tag = std::conditional_t<kStoresHashes, std::uint32_t, Key>;
  using Slot = MapSlot<Tag, Value>;

  static constexpr std::uint32_t kAbsent = ~0U;

  MapState* state;
  std::uint32_t* guide;
  Slot* slots;
  std::uint32_t* locks;
  TableShape shape;
  std::uint32_t slot_count;
  std::uint32_t capacity;
  std::uint32_t longest_probe;  ///< No entry lies more slots past its home. That bounds a poor hash's cost.
  std::uint32_t listing_stride;
  bool is_sparse;  ///< Few buckets overflow, so a lookup goes straight to its home.
  bool is_cached;  ///< Whether the slots fit the device's cache. If not, they would only evict the guide
                   ///< words.
  Hash hash;

  [[nodiscard]] VOXHOOD_HD Tag tag_of(const Key& key) const {
    if constexpr (kStoresHashes) {
      return hash(key);
    } else {
      return key;
    }
  }

  [[nodiscard]] VOXHOOD_HD Key key_of(const Tag& tag) const {
    if constexpr (kStoresHashes) {
      return static_cast<Key>(hash.inverse(tag));
    } else {
      return tag;
    }
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t hash_of(const Tag& tag) const {
    if constexpr (kStoresHashes) {
      return tag;
    } else {
      return hash(tag);
    }
  }

  VOXHOOD_HD static bool is_aside(const Tag& tag) { return tag == Slot().tag(); }

  /// Entries are ordered by hash, then key, with empty slots last.
  [[nodiscard]] VOXHOOD_HD bool is_before(const Slot& slot, const Tag& tag,
                                          [[maybe_unused]] std::uint32_t tag_hash) const {
    if constexpr (kStoresHashes) {
      return slot.tag() < tag;
    } else {
      if (slot.tag() == tag || slot.is_empty()) return false;
      const std::uint32_t slot_hash = hash(slot.tag());
      return slot_hash != tag_hash ? slot_hash < tag_hash : slot.tag() < tag;
    }
  }

  /// An empty slot counts as being at home.
  [[nodiscard]] VOXHOOD_HD std::uint32_t distance_from_home(const Slot& slot, std::uint32_t index) const {
    return slot.is_empty() ? 0 : index - shape.home_of(hash_of(slot.tag()));
  }

  [[nodiscard]] VOXHOOD_HD Lookup<Value> find(const Key& key) const {
    const Tag tag = tag_of(key);
    if (is_aside(tag)) return find_aside();
    const MapProbe<MapTable> probe{*this, tag, hash_of(tag)};
    const Probe<Slot> result = probe.run();
    if (result.slot.is_empty()) return {false, {}, result.reads};
    return {true, result.slot.value(), result.reads};
  }

  /// The key's slot, or kAbsent. It reads no value, so those may be changing.
  [[nodiscard]] VOXHOOD_HD std::uint32_t index_of(const Tag& tag, std::uint32_t tag_hash) const {
    const std::uint32_t word = guide[shape.bucket_of(tag_hash)];
    if ((word & shape.guide_bit(tag_hash)) == 0) return kAbsent;
    // Galloping bounds the cost of a long probe. All slots from the first to the key's place are taken.
    std::uint32_t first = shape.first_slot(tag_hash, word);
    std::uint32_t stride = 1;
    const auto comes_first = [&, this](std::uint32_t index) {
      return index < slot_count && is_before(slots[index], tag, tag_hash);
    };
    for (; comes_first(first + stride - 1); stride *= 2) first += stride;
    first += partition_point(stride - 1, [&](std::uint32_t step) { return comes_first(first + step); });
    return slots[first].tag() == tag ? first : kAbsent;
  }

  [[nodiscard]] VOXHOOD_HD bool contains_now(const Key& key) const {
    const Tag tag = tag_of(key);
    return is_aside(tag) ? state->has_aside != 0 : index_of(tag, hash_of(tag)) != kAbsent;
  }

  /// Iteration visits the slots in a scattered order. In hash order, any part of a listing would cluster when
  /// inserted into another map.
  [[nodiscard]] VOXHOOD_HD std::size_t slot_at_position(std::size_t position) const {
    return position / kWidestGroup * listing_stride % (slot_count / kWidestGroup) * kWidestGroup +
           position % kWidestGroup;
  }

  [[nodiscard]] VOXHOOD_HD Lookup<Value> find_aside() const {
    Lookup<Value> lookup{state->has_aside != 0, {}, 1};
    if (lookup.found) memcpy(static_cast<void*>(&lookup.value), state->aside_value, sizeof(Value));
    return lookup;
  }

  VOXHOOD_HD void put_aside(const Value& value) const {
    state->has_aside = 1;
    memcpy(state->aside_value, &value, sizeof value);
  }

  VOXHOOD_HD void clear_aside() const {
    state->has_aside = 0;
    state->aside_value[0] = 0;
    state->aside_value[1] = 0;
  }
};

}  // namespace voxhood::detail
