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
             layout_.is_sparse,
             layout_.fits_cache(context_for(stream).cache_bytes()),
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
  detail::check_pairs(context, local_keys.get(), local_values.get());
  detail::check_build_size(keys.size());
  const std::size_t wanted = keys.size() <= capacity()
                                 ? keys.size()
                                 : count_new_keys(context, detail::BatchPurpose::count_distinct,
                                                  local_keys.get(), local_values.get());
  detail::MapScratch scratch;
  if (wanted <= capacity()) {
    enqueue_build(context, local_keys.get(), local_values.get(), {}, scratch);
  } else {
    Map grown = empty_like(context, wanted, load_factor_);
    grown.enqueue_build(context, local_keys.get(), local_values.get(), {}, scratch);
    context.synchronize();
    *this = std::move(grown);
  }
  require_none_rejected(context, 0);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::build_async(Keys keys, Values values, std::span<std::uint8_t> rejected, Stream stream) {
  const detail::Context context = context_for(stream);
  detail::check_pairs(context, keys, values, rejected);
  enqueue_build(context, keys, values, rejected, scratch_);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::insert(Keys keys, Values values, Stream stream) {
  const detail::Context context = context_for(stream);
  context.wait_to("make a blocking insert (use insert_async)");
  const detail::Staged local_keys(context, keys, "the array of keys");
  const detail::Staged local_values(context, values, "the array of values");
  detail::check_pairs(context, local_keys.get(), local_values.get());
  detail::MapState before = state(context);
  if (before.size + keys.size() > capacity()) {
    const std::size_t wanted = before.size + count_new_keys(context, detail::BatchPurpose::count_absent,
                                                            local_keys.get(), local_values.get());
    if (wanted > capacity()) {
      rehash(detail::larger(wanted, capacity() + capacity() / 2), load_factor_, stream);
      before.rejected = 0;
    }
  }
  detail::MapScratch scratch;
  enqueue_update(context, local_keys.get(), local_values.get().data(), {}, scratch);
  require_none_rejected(context, before.rejected);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::insert_async(Keys keys, Values values, std::span<std::uint8_t> rejected, Stream stream) {
  const detail::Context context = context_for(stream);
  detail::check_pairs(context, keys, values, rejected);
  enqueue_update(context, keys, values.data(), rejected, scratch_);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::erase(Keys keys, Stream stream) {
  const detail::Context context = context_for(stream);
  context.wait_to("make a blocking erase (use erase_async)");
  const detail::Staged local_keys(context, keys, "the array of keys");
  detail::check_batch_array(context, local_keys.get(), keys.size(), "the array of keys");
  detail::MapScratch scratch;
  enqueue_update(context, local_keys.get(), nullptr, {}, scratch);
  context.synchronize();
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::erase_async(Keys keys, Stream stream) {
  const detail::Context context = context_for(stream);
  detail::check_batch_array(context, keys, keys.size(), "the array of keys");
  enqueue_update(context, keys, nullptr, {}, scratch_);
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
  enqueue_find(context, local_keys.get(), std::span(results.data<Found>(), keys.size()),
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
  enqueue_find(context, keys, values, detail::ValueOr<Value>{missing});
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
  enqueue_find(context, keys, answers, detail::WasFound{});
}

VOXHOOD_MAP_TEMPLATE
std::vector<std::pair<Key, Value>> VOXHOOD_MAP::list(Stream stream) const {
  const detail::Context context = context_for(stream);
  const std::size_t size = state(context).size;
  const detail::Allocation local_keys(context, size, sizeof(Key));
  const detail::Allocation local_values(context, size, sizeof(Value));
  const detail::Allocation count(context, 1, sizeof(std::uint64_t));
  list_async({local_keys.data<Key>(), size}, {local_values.data<Value>(), size}, count.data<std::uint64_t>(),
             stream);
  context.synchronize();
  const std::vector<Key> keys = local_keys.download<Key>(stream);
  const std::vector<Value> values = local_values.download<Value>(stream);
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
  detail::MapState now = state(context);
  if (capacity < now.size) {
    throw Error("a capacity of " + std::to_string(capacity) + " is below the map's size of " +
                std::to_string(now.size));
  }
  Map moved = empty_like(context, capacity, load_factor);
  now.rejected = 0;
  now.crowded = 0;
  context.copy_and_wait(moved.table_.state, &now, sizeof now);
  const detail::BatchShape shape{.pairs = 0, .residents = now.size - now.has_aside};
  const detail::Allocation scratch(context, SortedBatch(context, moved.table_, shape).scratch_bytes());
  if (!SortedBatch(context, moved.table_, shape, scratch.data<std::byte>()).takes_entries(context, table_)) {
    throw Error("the hash crowds the keys too much for a table of this size");
  }
  *this = std::move(moved);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::reserve(std::size_t capacity, Stream stream) {
  if (capacity > table().capacity) rehash(capacity, load_factor_, stream);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::resize_scratch(std::size_t keys, Stream stream) {
  const detail::Context context = context_for(stream);
  const detail::BatchShape shape{.pairs = detail::check_build_size(keys)};
  scratch_.resize(context, keys == 0 ? 0 : SortedBatch(context, table_, shape).scratch_bytes());
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::reserve_scratch(std::size_t keys, Stream stream) {
  const detail::Context context = context_for(stream);
  const std::size_t pairs = detail::smaller(keys, detail::kMaxSortedPairs);
  const detail::BatchShape largest = detail::shape_of_update(backend(), table_, pairs, /*erases=*/true);
  const std::size_t needed = keys == 0 ? 0 : SortedBatch(context, table_, largest).scratch_bytes();
  if (needed > scratch_.usable_bytes()) scratch_.resize(context, needed);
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
template <class Answer, class AnswerOf>
void VOXHOOD_MAP::enqueue_find(const detail::Context& context, Keys keys, std::span<Answer> answers,
                               AnswerOf answer_of) const {
  detail::find_in_map(context, table_, view(), keys, answers, answer_of);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::enqueue_build(const detail::Context& context, Keys keys, Values values,
                                std::span<std::uint8_t> rejected, detail::MapScratch& scratch) {
  if (keys.empty()) return clear_async(context.stream());
  const detail::BatchShape shape{.pairs = detail::check_build_size(keys.size())};
  const std::size_t needed = SortedBatch(context, table_, shape).scratch_bytes();
  if (needed > scratch.usable_bytes()) scratch.resize(context, needed);
  SortedBatch(context, table_, shape, scratch.data())
      .enqueue(context, detail::BatchPurpose::build, reduce_, keys.data(), values.data(), rejected);
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::enqueue_update(const detail::Context& context, Keys keys, const Value* values,
                                 std::span<std::uint8_t> rejected, detail::MapScratch& scratch) {
  if (keys.empty()) return;
  const bool erases = values == nullptr;
  if (detail::is_worth_sorting(backend(), table_, keys.size())) {
    detail::BatchShape shape = detail::shape_of_update(backend(), table_, keys.size(), erases);
    const auto has_scratch = [&, this] {
      const std::size_t needed = SortedBatch(context, table_, shape).scratch_bytes();
      scratch.try_to_grow(context, needed);
      return needed <= scratch.usable_bytes();
    };
    // Without space for the map's entries, it can still sort and shift.
    if (has_scratch() || (std::exchange(shape.residents, 0) > 0 && has_scratch())) {
      if (context.is_capturing()) scratch.pin();
      return SortedBatch(context, table_, shape, scratch.data())
          .enqueue(context, erases ? detail::BatchPurpose::erase : detail::BatchPurpose::insert, reduce_,
                   keys.data(), values, rejected);
    }
  }
  const std::uint32_t teams = detail::teams_for(backend(), keys.size(), table_.slot_count);
  using Step = detail::UnsortedStep<Table, Reduce>;
  detail::for_each_team(context, teams,
                        Step{table_, reduce_, keys.data(), values,
                             rejected.empty() ? nullptr : rejected.data(), keys.size(), teams});
}

VOXHOOD_MAP_TEMPLATE
std::size_t VOXHOOD_MAP::count_new_keys(const detail::Context& context, detail::BatchPurpose purpose,
                                        Keys keys, Values values) const {
  std::size_t count = 0;
  // A key may count in several parts, which only wastes capacity.
  for (std::size_t first = 0; first < keys.size(); first += detail::kMaxSortedPairs) {
    const detail::BatchShape shape{
        .pairs = static_cast<std::uint32_t>(detail::smaller(keys.size() - first, detail::kMaxSortedPairs))};
    const detail::Allocation scratch(context, SortedBatch(context, table_, shape).scratch_bytes());
    const SortedBatch batch(context, table_, shape, scratch.data<std::byte>());
    batch.enqueue(context, purpose, reduce_, &keys[first], &values[first], {});
    detail::BatchState counted{};
    context.copy_and_wait(&counted, batch.state(), sizeof counted);
    count += counted.listed + counted.lists_aside;
  }
  return count;
}

VOXHOOD_MAP_TEMPLATE
void VOXHOOD_MAP::require_none_rejected(const detail::Context& context, std::size_t earlier) const {
  if (const std::size_t left = state(context).rejected - earlier; left > 0) {
    throw Error(std::to_string(left) +
                " pairs were not inserted: the hash gives too many keys nearly the same high bits");
  }
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood

#undef VOXHOOD_MAP
#undef VOXHOOD_MAP_TEMPLATE
