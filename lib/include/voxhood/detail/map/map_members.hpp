// The bodies of Map's members. Only map.hpp includes this.
#pragma once

#define VOXHOOD_MAP_TEMPLATE template <detail::MapKey Key, detail::MapValue Value, class Reduce, class Hash>
#define VOXHOOD_MAP Map<Key, Value, Reduce, Hash>

namespace voxhood {
inline namespace VOXHOOD_COMPILED {

VOXHOOD_MAP_TEMPLATE
VOXHOOD_MAP::Map(const MapSettings& settings, Reduce reduce, Hash hash, Stream stream)
    : place_(detail::place_for<Map>(settings.backend, settings.memory)),
      load_factor_(settings.load_factor),
      reduce_(reduce),
      layout_(settings.capacity, settings.load_factor, sizeof(Slot)),
      block_(layout_.bytes, 1, place_, stream),
      table_{block_.data<detail::MapState>(),
             reinterpret_cast<std::uint32_t*>(block_.data<detail::MapState>() + 1),
             reinterpret_cast<Slot*>(block_.data<std::byte>() + layout_.slots_offset),
             reinterpret_cast<std::uint32_t*>(block_.data<std::byte>() + layout_.locks_offset),
             layout_.shape,
             layout_.slot_count,
             static_cast<std::uint32_t>(settings.capacity),
             layout_.longest_probe,
             layout_.listing_stride,
             hash} {
  device().fill(table_.locks, 0, layout_.bytes - layout_.locks_offset, stream);
  clear_async(stream);
  device().synchronize(stream);
}

VOXHOOD_MAP_TEMPLATE
MapStatus VOXHOOD_MAP::status(Stream stream) const {
  const detail::MapState now = state(stream);
  return {now.size, now.rejected, now.crowded > 0};
}

VOXHOOD_MAP_TEMPLATE
MapStatistics VOXHOOD_MAP::statistics(Stream stream) const {
  detail::Device& host = detail::host_device();
  const detail::Allocation copy(layout_.locks_offset, 1, {&host, &host.memory()}, stream);
  block_.read(copy.data(), copy.bytes(), stream);
  const std::span image(copy.data<std::byte>(), copy.bytes());
  const std::span slots(reinterpret_cast<const Slot*>(&image[layout_.slots_offset]), layout_.slot_count);

  MapStatistics result;
  result.slots = slots.size();
  result.load_factor = static_cast<double>(copy.data<detail::MapState>()->size) / layout_.slot_count;
  result.probe_histogram = detail::probe_histogram(
      slots, layout_.shape, [&](const Slot& slot) { return table_.hash_of(slot.tag()); });
  result.mean_probe_distance = detail::mean_of(result.probe_histogram);
  result.digest = detail::digest_of(image.subspan(offsetof(detail::MapState, size)));
  return result;
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::build(Keys keys, Values values, Stream stream) {
  device().wait_for(stream, "make a blocking build (use build_async)");
  const detail::Staged local_keys(keys, place_, stream);
  const detail::Staged local_values(values, place_, stream);
  detail::MapState packed = pack(local_keys.get(), local_values.get(), stream);
  if (packed.packed_entries > capacity()) {
    *this = empty_like(packed.packed_entries, load_factor_, stream);
    packed = pack(local_keys.get(), local_values.get(), stream);
  }
  if (packed.packing_failed != 0) insert(local_keys.get(), local_values.get(), stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::build_async(Keys keys, Values values, std::span<std::uint8_t> rejected, Stream stream) {
  check_pairs(keys, values, rejected);
  if (keys.empty()) {
    clear_async(stream);
    return;
  }
  const detail::BulkBuild<Table> bulk = bulk_build(keys.size());
  if (bulk.scratch_bytes() > scratch_.bytes()) resize_scratch(keys.size(), stream);
  if (!rejected.empty()) device().fill(rejected.data(), 0, keys.size(), stream);
  bulk.enqueue(keys.data(), values.data(), reduce_, scratch_.data<std::byte>(), stream);
  enqueue_insert(keys, values, rejected, detail::InsertScope::if_packing_failed, stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::insert(Keys keys, Values values, Stream stream) {
  device().wait_for(stream, "make a blocking insert (use insert_async)");
  const detail::Staged local_keys(keys, place_, stream);
  const detail::Staged local_values(values, place_, stream);
  const detail::Allocation flags(keys.size(), 1, place_, stream);
  const std::span rejected(flags.data<std::uint8_t>(), keys.size());
  check_pairs(local_keys.get(), local_values.get(), rejected);
  for (auto scope = detail::InsertScope::all;; scope = detail::InsertScope::still_rejected) {
    const detail::MapState before = state(stream);
    enqueue_insert(local_keys.get(), local_values.get(), rejected, scope, stream);
    const detail::MapState after = state(stream);
    const std::size_t left = after.rejected - before.rejected;
    if (left == 0) return;
    // In too small a table, even a good hash crowds keys that come in the order of their hashes.
    if (after.crowded > before.crowded && after.size + left <= capacity()) {
      throw Error(std::to_string(left) +
                  " pairs were not inserted: the hash gives too many keys nearly the same high bits");
    }
    // What is left may be duplicates of a few keys, so grow in steps.
    reserve(std::clamp(after.size + left, capacity() + capacity() / 2, 4 * capacity() + 16), stream);
  }
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::insert_async(Keys keys, Values values, std::span<std::uint8_t> rejected, Stream stream) {
  check_pairs(keys, values, rejected);
  enqueue_insert(keys, values, rejected, detail::InsertScope::all, stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::erase(Keys keys, Stream stream) {
  device().wait_for(stream, "make a blocking erase (use erase_async)");
  const detail::Staged local_keys(keys, place_, stream);
  erase_async(local_keys.get(), stream);
  device().synchronize(stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::erase_async(Keys keys, Stream stream) {
  detail::check_batch_array(device(), keys, keys.size(), "the array of keys");
  detail::run_edits(device(), detail::EraseJob<Table>{table_, keys.data(), keys.size()}, stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::clear_async(Stream stream) {
  device().fill(block_.data(), 0, layout_.slots_offset, stream);
  device().fill(table_.slots, 0xff, layout_.locks_offset - layout_.slots_offset, stream);
}

VOXHOOD_MAP_TEMPLATE
std::vector<std::optional<Value>> VOXHOOD_MAP::find(Keys keys, Stream stream) const {
  const detail::Staged local_keys(keys, place_, stream);
  using Found = detail::FoundValue<Value>;
  const detail::Allocation room(keys.size(), sizeof(Found), place_, stream);
  detail::find_each(device(), view(), local_keys.get(), std::span(room.data<Found>(), keys.size()),
                    detail::FoundValueOf{}, stream);
  const std::vector<Found> found = room.download<Found>(stream);
  std::vector<std::optional<Value>> answers(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (found[index].found != 0) answers[index] = found[index].value;
  }
  return answers;
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::find_async(Keys keys, std::span<Value> values, Value missing, Stream stream) const {
  detail::find_each(device(), view(), keys, values, detail::ValueOr<Value>{missing}, stream);
}

VOXHOOD_MAP_TEMPLATE
std::vector<std::uint8_t> VOXHOOD_MAP::contains(Keys keys, Stream stream) const {
  const detail::Staged local_keys(keys, place_, stream);
  const detail::Allocation answers(keys.size(), 1, place_, stream);
  contains_async(local_keys.get(), {answers.data<std::uint8_t>(), keys.size()}, stream);
  return answers.download<std::uint8_t>(stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::contains_async(Keys keys, std::span<std::uint8_t> answers, Stream stream) const {
  detail::find_each(device(), view(), keys, answers, detail::WasFound{}, stream);
}

VOXHOOD_MAP_TEMPLATE
std::vector<std::pair<Key, Value>> VOXHOOD_MAP::list(Stream stream) const {
  const std::pair<detail::Allocation, detail::Allocation> local = entries(stream);
  const std::vector<Key> keys = local.first.download<Key>(stream);
  const std::vector<Value> values = local.second.download<Value>(stream);
  std::vector<std::pair<Key, Value>> pairs(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) pairs[index] = {keys[index], values[index]};
  return pairs;
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::list_async(std::span<Key> keys, std::span<Value> values, std::uint64_t* count,
                             Stream stream) const {
  detail::check_batch_array(device(), keys, keys.size(), "the array of keys");
  detail::check_batch_array(device(), values, keys.size(), "the array of values");
  device().require_reachable(count, "the count");
  device().fill(count, 0, sizeof *count, stream);
  using Step = detail::ListStep<MapView<Key, Value, Hash>, Key, Value>;
  detail::for_each(device(), view().positions(), Step{view(), keys.data(), values.data(), keys.size(), count},
                   stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::rehash(std::size_t capacity, double load_factor, Stream stream) {
  const std::size_t size = state(stream).size;
  if (capacity < size) {
    throw Error("a capacity of " + std::to_string(capacity) + " is below the map's size of " +
                std::to_string(size));
  }
  Map moved = empty_like(capacity, load_factor, stream);
  const std::pair<detail::Allocation, detail::Allocation> local = entries(stream);
  moved.build_async({local.first.data<Key>(), size}, {local.second.data<Value>(), size}, {}, stream);
  if (moved.status(stream).rejected > 0) {
    throw Error("the hash crowds the keys too much for a table of this size");
  }
  moved.scratch_ = {};
  *this = std::move(moved);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::reserve(std::size_t capacity, Stream stream) {
  if (capacity > table_.capacity) rehash(capacity, load_factor_, stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::resize_scratch(std::size_t keys, Stream stream) {
  const std::size_t needed = keys == 0 ? 0 : bulk_build(keys).scratch_bytes();
  if (needed == scratch_.bytes()) return;
  device().wait_for(stream, "allocate scratch memory (call resize_scratch first)");
  scratch_ = {};  // Freeing first keeps the peak low.
  scratch_ = detail::Allocation(needed, 1, place_, stream);
}

VOXHOOD_MAP_TEMPLATE
detail::MapState VOXHOOD_MAP::state(Stream stream) const {
  detail::MapState now{};
  block_.read(&now, sizeof now, stream);
  return now;
}

VOXHOOD_MAP_TEMPLATE
auto VOXHOOD_MAP::bulk_build(std::size_t keys) const -> detail::BulkBuild<Table> {
  if (keys >= detail::MapLayout::kMostSlots) {
    throw Error("a build takes fewer than 2^31 keys, not " + std::to_string(keys) + "; insert the others");
  }
  return {device(), table_, static_cast<std::uint32_t>(keys)};
}

VOXHOOD_MAP_TEMPLATE
VOXHOOD_MAP VOXHOOD_MAP::empty_like(std::size_t capacity, double load_factor, Stream stream) const {
  return Map({.capacity = capacity, .load_factor = load_factor, .memory = place_.memory}, reduce_,
             table_.hash, stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::check_pairs(Keys keys, Values values, std::span<std::uint8_t> rejected) const {
  detail::check_pairs(device(), keys, values);
  if (!rejected.empty()) {
    detail::check_batch_array(device(), rejected, keys.size(), "the array of rejections");
  }
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::enqueue_insert(Keys keys, Values values, std::span<std::uint8_t> rejected,
                                 detail::InsertScope scope, Stream stream) {
  std::uint8_t* const flags = rejected.empty() ? nullptr : rejected.data();
  using Job = detail::InsertJob<Table, Reduce>;
  detail::run_edits(device(), Job{table_, reduce_, keys.data(), values.data(), flags, keys.size(), scope},
                    stream);
}

VOXHOOD_MAP_TEMPLATE
detail::MapState VOXHOOD_MAP::pack(Keys keys, Values values, Stream stream) {
  check_pairs(keys, values, {});
  const detail::BulkBuild<Table> bulk = bulk_build(keys.size());
  const detail::Allocation room(bulk.scratch_bytes(), 1, place_, stream);
  bulk.enqueue(keys.data(), values.data(), reduce_, room.data<std::byte>(), stream);
  return state(stream);
}

VOXHOOD_MAP_TEMPLATE
std::pair<detail::Allocation, detail::Allocation> VOXHOOD_MAP::entries(Stream stream) const {
  const std::size_t size = state(stream).size;
  detail::Allocation keys(size, sizeof(Key), place_, stream);
  detail::Allocation values(size, sizeof(Value), place_, stream);
  const detail::Allocation count(1, sizeof(std::uint64_t), place_, stream);
  list_async({keys.data<Key>(), size}, {values.data<Value>(), size}, count.data<std::uint64_t>(), stream);
  device().synchronize(stream);
  return {std::move(keys), std::move(values)};
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood

#undef VOXHOOD_MAP
#undef VOXHOOD_MAP_TEMPLATE
