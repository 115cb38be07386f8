// The bodies of Map's members. Only map.hpp includes this.
#pragma once

#define VOXHOOD_MAP_TEMPLATE template <detail::MapKey Key, detail::MapValue Value, class Reduce, class Hash>
#define VOXHOOD_MAP Map<Key, Value, Reduce, Hash>

namespace voxhood {
inline namespace VOXHOOD_COMPILED {

VOXHOOD_MAP_TEMPLATE
VOXHOOD_MAP::Map(const MapSettings& settings, Reduce reduce, Hash hash, Stream stream)
    : place_(detail::choose_place(settings.backend, settings.memory, detail::why_no_cuda_for<Map>)),
      load_factor_(settings.load_factor),
      reduce_(reduce),
      layout_(settings.capacity, settings.load_factor, sizeof(Slot)),
      block_(context_for(stream), layout_.bytes),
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
  const detail::Context context = context_for(stream);
  context.fill(table_.locks, 0, layout_.bytes - layout_.locks_offset);
  clear_async(stream);
  context.synchronize();
}

VOXHOOD_MAP_TEMPLATE
MapStatus VOXHOOD_MAP::status(Stream stream) const {
  const detail::MapState now = state(context_for(stream));
  return {now.size, now.rejected, now.crowded > 0};
}

VOXHOOD_MAP_TEMPLATE
MapStatistics VOXHOOD_MAP::statistics(Stream stream) const {
  const detail::Context host(detail::Place::current(detail::host_runtime(), nullptr), nullptr);
  const detail::Allocation copy(host, layout_.locks_offset);
  context_for(stream).copy_and_wait(copy.data(), block_.data(), copy.bytes());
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
  const detail::Context context = context_for(stream);
  context.wait_to("make a blocking build (use build_async)");
  const detail::Staged local_keys(context, keys, "the array of keys");
  const detail::Staged local_values(context, values, "the array of values");
  std::optional<Map> backup = backup_if(context, keys.size() > capacity());
  detail::MapState packed = pack(context, local_keys.get(), local_values.get());
  if (packed.packed_entries > capacity()) {
    grow_or_restore(context, backup, [&] {
      Map grown = empty_like(context, packed.packed_entries, load_factor_);
      packed = grown.pack(context, local_keys.get(), local_values.get());
      *this = std::move(grown);
    });
  }
  if (packed.packing_failed != 0) insert(local_keys.get(), local_values.get(), stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::build_async(Keys keys, Values values, std::span<std::uint8_t> rejected, Stream stream) {
  const detail::Context context = context_for(stream);
  detail::check_pairs(context, keys, values, rejected);
  if (keys.empty()) {
    clear_async(stream);
    return;
  }
  if (detail::BulkBuild(context, table_, keys.size()).scratch_bytes() > scratch_.bytes()) {
    resize_scratch(keys.size(), stream);
  }
  if (!rejected.empty()) context.fill(rejected.data(), 0, keys.size());
  detail::BulkBuild(context, table_, keys.size(), scratch_.data<std::byte>())
      .enqueue(context, keys.data(), values.data(), reduce_);
  enqueue_insert(context, keys, values, rejected, detail::InsertScope::if_packing_failed);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::insert(Keys keys, Values values, Stream stream) {
  const detail::Context context = context_for(stream);
  context.wait_to("make a blocking insert (use insert_async)");
  const detail::Staged local_keys(context, keys, "the array of keys");
  const detail::Staged local_values(context, values, "the array of values");
  const detail::Allocation flags(context, keys.size());
  const std::span rejected(flags.data<std::uint8_t>(), keys.size());
  detail::check_pairs(context, local_keys.get(), local_values.get(), rejected);
  const std::size_t spare = capacity() - state(context).size;
  const auto count_absent = [&] {
    return static_cast<std::size_t>(std::ranges::count(contains(local_keys.get(), stream), 0));
  };
  std::optional<Map> backup = backup_if(context, keys.size() > spare && count_absent() > spare);
  for (auto scope = detail::InsertScope::all;; scope = detail::InsertScope::still_rejected) {
    const detail::MapState before = state(context);
    enqueue_insert(context, local_keys.get(), local_values.get(), rejected, scope);
    const detail::MapState after = state(context);
    const std::size_t left = after.rejected - before.rejected;
    if (left == 0) return;
    // In too small a table, even a good hash crowds keys that come in the order of their hashes.
    if (after.crowded > before.crowded && after.size + left <= capacity()) {
      throw Error(std::to_string(left) +
                  " pairs were not inserted: the hash gives too many keys nearly the same high bits");
    }
    // The remaining pairs may be duplicates of a few keys, so grow in steps.
    grow_or_restore(context, backup, [&] {
      reserve(std::clamp(after.size + left, capacity() + capacity() / 2, 4 * capacity() + 16), stream);
    });
  }
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::insert_async(Keys keys, Values values, std::span<std::uint8_t> rejected, Stream stream) {
  const detail::Context context = context_for(stream);
  detail::check_pairs(context, keys, values, rejected);
  enqueue_insert(context, keys, values, rejected, detail::InsertScope::all);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::erase(Keys keys, Stream stream) {
  const detail::Context context = context_for(stream);
  context.wait_to("make a blocking erase (use erase_async)");
  const detail::Staged local_keys(context, keys, "the array of keys");
  erase_async(local_keys.get(), stream);
  context.synchronize();
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::erase_async(Keys keys, Stream stream) {
  const detail::Context context = context_for(stream);
  detail::check_batch_array(context, keys, keys.size(), "the array of keys");
  detail::run_updates(context, detail::EraseJob<Table>{table_, keys.data(), keys.size()});
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::clear_async(Stream stream) {
  const detail::Context context = context_for(stream);
  context.fill(block_.data(), 0, layout_.slots_offset);
  context.fill(table_.slots, 0xff, layout_.locks_offset - layout_.slots_offset);
}

VOXHOOD_MAP_TEMPLATE
std::vector<std::optional<Value>> VOXHOOD_MAP::find(Keys keys, Stream stream) const {
  const detail::Context context = context_for(stream);
  const detail::Staged local_keys(context, keys, "the array of keys");
  using Found = detail::FoundValue<Value>;
  const detail::Allocation results(context, keys.size(), sizeof(Found));
  detail::find_each(context, view(), local_keys.get(), std::span(results.data<Found>(), keys.size()),
                    detail::FoundValueOf{});
  const std::vector<Found> found = results.download<Found>(stream);
  std::vector<std::optional<Value>> answers(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (found[index].found != 0) answers[index] = found[index].value;
  }
  return answers;
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::find_async(Keys keys, std::span<Value> values, Value missing, Stream stream) const {
  const detail::Context context = context_for(stream);
  detail::find_each(context, view(), keys, values, detail::ValueOr<Value>{missing});
}

VOXHOOD_MAP_TEMPLATE
std::vector<std::uint8_t> VOXHOOD_MAP::contains(Keys keys, Stream stream) const {
  const detail::Context context = context_for(stream);
  const detail::Staged local_keys(context, keys, "the array of keys");
  const detail::Allocation answers(context, keys.size());
  contains_async(local_keys.get(), {answers.data<std::uint8_t>(), keys.size()}, stream);
  return answers.download<std::uint8_t>(stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::contains_async(Keys keys, std::span<std::uint8_t> answers, Stream stream) const {
  const detail::Context context = context_for(stream);
  detail::find_each(context, view(), keys, answers, detail::WasFound{});
}

VOXHOOD_MAP_TEMPLATE
std::vector<std::pair<Key, Value>> VOXHOOD_MAP::list(Stream stream) const {
  const detail::Context context = context_for(stream);
  const std::pair<detail::Allocation, detail::Allocation> local = entries(context);
  const std::vector<Key> keys = local.first.download<Key>(stream);
  const std::vector<Value> values = local.second.download<Value>(stream);
  std::vector<std::pair<Key, Value>> pairs(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) pairs[index] = {keys[index], values[index]};
  return pairs;
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::list_async(std::span<Key> keys, std::span<Value> values, std::uint64_t* count,
                             Stream stream) const {
  const detail::Context context = context_for(stream);
  detail::check_batch_array(context, keys, keys.size(), "the array of keys");
  detail::check_batch_array(context, values, keys.size(), "the array of values");
  context.require_reachable(count, "the count");
  context.fill(count, 0, sizeof *count);
  using Step = detail::ListStep<MapView<Key, Value, Hash>, Key, Value>;
  detail::for_each(context, view().positions(), Step{view(), keys.data(), values.data(), keys.size(), count});
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::rehash(std::size_t capacity, double load_factor, Stream stream) {
  const detail::Context context = context_for(stream);
  const std::size_t size = state(context).size;
  if (capacity < size) {
    throw Error("a capacity of " + std::to_string(capacity) + " is below the map's size of " +
                std::to_string(size));
  }
  Map moved = empty_like(context, capacity, load_factor);
  const std::pair<detail::Allocation, detail::Allocation> local = entries(context);
  moved.build_async({local.first.data<Key>(), size}, {local.second.data<Value>(), size}, {}, stream);
  if (moved.status(stream).rejected > 0) {
    throw Error("the hash crowds the keys too much for a table of this size");
  }
  moved.scratch_ = {};
  *this = std::move(moved);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::reserve(std::size_t capacity, Stream stream) {
  if (capacity > table().capacity) rehash(capacity, load_factor_, stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::resize_scratch(std::size_t keys, Stream stream) {
  const detail::Context context = context_for(stream);
  const std::size_t needed = keys == 0 ? 0 : detail::BulkBuild(context, table_, keys).scratch_bytes();
  if (needed == scratch_.bytes()) return;
  context.wait_to("allocate scratch memory (call resize_scratch first)");
  scratch_ = {};  // Freeing first keeps the peak low.
  scratch_ = detail::Allocation(context, needed);
}

VOXHOOD_MAP_TEMPLATE
auto VOXHOOD_MAP::table() const -> const Table& {
  move_guard_.check("the map");
  return table_;
}

VOXHOOD_MAP_TEMPLATE
detail::Context VOXHOOD_MAP::context_for(Stream stream) const {
  move_guard_.check("the map");
  return {place_, stream};
}

VOXHOOD_MAP_TEMPLATE
detail::MapState VOXHOOD_MAP::state(const detail::Context& context) const {
  detail::MapState now{};
  context.copy_and_wait(&now, table_.state, sizeof now);
  return now;
}

VOXHOOD_MAP_TEMPLATE
VOXHOOD_MAP VOXHOOD_MAP::empty_like(const detail::Context& context, std::size_t capacity,
                                    double load_factor) const {
  return Map({.capacity = capacity, .load_factor = load_factor, .memory = place_.memory}, reduce_,
             table_.hash, context.stream());
}

VOXHOOD_MAP_TEMPLATE
std::optional<VOXHOOD_MAP> VOXHOOD_MAP::backup_if(const detail::Context& context, bool may_grow) const {
  if (!may_grow) return std::nullopt;
  Map backup = empty_like(context, capacity(), load_factor_);
  context.copy_and_wait(backup.block_.data(), block_.data(), block_.bytes());
  return backup;
}

VOXHOOD_MAP_TEMPLATE
template <class Grow>
void VOXHOOD_MAP::grow_or_restore(const detail::Context& context, std::optional<Map>& backup, Grow grow) {
  try {
    grow();
  } catch (...) {
    if (backup && backup->capacity() == capacity()) {
      context.copy_and_wait(block_.data(), backup->block_.data(), block_.bytes());  // Views stay valid.
    } else if (backup) {
      *this = std::move(*backup);
    }
    throw;
  }
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::enqueue_insert(const detail::Context& context, Keys keys, Values values,
                                 std::span<std::uint8_t> rejected, detail::InsertScope scope) {
  std::uint8_t* const flags = rejected.empty() ? nullptr : rejected.data();
  using Job = detail::InsertJob<Table, Reduce>;
  detail::run_updates(context, Job{table_, reduce_, keys.data(), values.data(), flags, keys.size(), scope});
}

VOXHOOD_MAP_TEMPLATE
detail::MapState VOXHOOD_MAP::pack(const detail::Context& context, Keys keys, Values values) {
  detail::check_pairs(context, keys, values);
  const detail::Allocation scratch(context, detail::BulkBuild(context, table_, keys.size()).scratch_bytes());
  detail::BulkBuild(context, table_, keys.size(), scratch.data<std::byte>())
      .enqueue(context, keys.data(), values.data(), reduce_);
  return state(context);
}

VOXHOOD_MAP_TEMPLATE
std::pair<detail::Allocation, detail::Allocation> VOXHOOD_MAP::entries(const detail::Context& context) const {
  const std::size_t size = state(context).size;
  detail::Allocation keys(context, size, sizeof(Key));
  detail::Allocation values(context, size, sizeof(Value));
  const detail::Allocation count(context, 1, sizeof(std::uint64_t));
  list_async({keys.data<Key>(), size}, {values.data<Value>(), size}, count.data<std::uint64_t>(),
             context.stream());
  context.synchronize();
  return {std::move(keys), std::move(values)};
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood

#undef VOXHOOD_MAP
#undef VOXHOOD_MAP_TEMPLATE
