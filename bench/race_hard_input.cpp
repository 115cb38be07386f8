// A map's batches and writers on the input that hurts them most.
#include <unordered_map>

#include "race_sweep.hpp"
#include "voxhood/map.hpp"

namespace voxhood::bench {
namespace {

using Numbers = std::vector<std::uint32_t>;
using Sums = Map<std::uint32_t, std::uint32_t, Sum>;

struct ConstantHash {
  VOXHOOD_HD std::uint32_t operator()(std::uint32_t /*key*/) const { return 0x1234'5678; }
};

template <class Value>
struct AddOne {
  MapWriter<std::uint32_t, Value, Sum> writer;
  std::uint32_t distinct;

  VOXHOOD_HD void operator()(std::size_t thread) const {
    static_cast<void>(writer.insert(nth_random_key(static_cast<std::uint32_t>(thread) % distinct), 1));
  }
};

class HardInput {
 public:
  HardInput(int bits, const Stopwatch& stopwatch)
      : bits_(bits), stopwatch_(stopwatch), stream_(stopwatch.machine->stream()) {}

  Section run() {
    time_growth(scaled(20));
    time_float_sum(scaled(24), Spread::zipf, "Zipf");
    time_float_sum(scaled(24), Spread::all_equal, "equal");
    for (const std::size_t distinct : {std::size_t{1}, scaled(8), scaled(16)}) {
      time_writers<std::uint32_t>(scaled(16), distinct, "integers");
    }
    time_writers<float>(scaled(16), 1, "floats");
    time_writers<std::uint32_t>(scaled(22), scaled(22), "integers");
    time_full_load(scaled(22));
    time_constant_hash(scaled(20));
    for (const std::size_t count : {scaled(8), scaled(12), scaled(14), scaled(17)}) {
      time_small_insert(scaled(22), count);
    }
    return section_;
  }

 private:
  /// The sizes are for a race of up to 2^24 keys or more, and shrink with a smaller one.
  [[nodiscard]] std::size_t scaled(int bits) const {
    return std::size_t{1} << std::max(bits - std::max(24 - bits_, 0), 0);
  }

  [[nodiscard]] MapSettings settings(std::size_t capacity, double load = SweepInput::kLoad) const {
    return {capacity, load, stopwatch_.machine->backend()};
  }

  const Timing& time(const std::string& name, std::size_t count, const Work& work, const Work& prepare = {}) {
    return section_.timings.emplace_back(
        stopwatch_.time(std::to_string(count) + " " + name, count, "keys", work, prepare));
  }

  void require_sums(const Sums& map, SweepInput& input, const Timing& timing) const {
    map.find_async(input.keys, input.answers, 0, stream_);
    require_right(input.has_answers(/*are_present=*/true), timing);
  }

  void time_growth(std::size_t count) {
    SweepInput input(count, Spread::uniform, stopwatch_);
    const Numbers keys = input.keys.download();
    const Numbers values = input.values.download();
    Sums map(settings(0), stream_);
    const Timing& timing = time(
        "keys from the host into a default map", count, [&] { map.insert(keys, values, stream_); },
        [&] { map = Sums(settings(MapSettings{}.capacity), stream_); });
    require_sums(map, input, timing);
  }

  void time_float_sum(std::size_t count, Spread spread, const std::string& name) {
    const SweepInput input(count, spread, stopwatch_);
    const Numbers keys = input.keys.download();
    std::vector<float> values(count);
    // The frequent keys are among the first.
    const Numbers checked =
        random_keys(0, spread == Spread::zipf ? std::min<std::size_t>(count / 64, 500) : 1);
    std::unordered_map<std::uint32_t, std::optional<float>> sums;
    for (const std::uint32_t key : checked) sums[key] = std::nullopt;
    for (std::size_t index = 0; index < count; ++index) {
      values[index] = 1.0F / static_cast<float>(1 + index % 1000);
      const auto sum = sums.find(keys[index]);
      if (sum != sums.end()) sum->second = sum->second.value_or(0) + values[index];
    }
    const Buffer<float> local_values(values, stopwatch_.machine->memory());
    Map<std::uint32_t, float, Sum> map(settings(count), stream_);
    const Timing& timing = time(name + " keys, floats summed in order", count,
                                [&] { map.build_async(input.keys, local_values, {}, stream_); });
    require_right(std::ranges::equal(map.find(checked, stream_), checked, {}, {},
                                     [&](std::uint32_t key) { return sums[key]; }),
                  timing);
  }

  template <class Value>
  void time_writers(std::size_t threads, std::size_t distinct, const std::string& name) {
    Map<std::uint32_t, Value, Sum> map(settings(threads), stream_);
    const AddOne<Value> add{map.writer(), static_cast<std::uint32_t>(distinct)};
    const Timing& timing = time(
        "writers of " + name + " on " + std::to_string(distinct) + " keys", threads,
        [&] { for_each_index(*stopwatch_.machine, threads, add); }, [&] { map.clear_async(stream_); });
    const std::vector<std::optional<Value>> sums = map.find(random_keys(0, distinct), stream_);
    const std::size_t each = threads / distinct;
    require_right(sums == std::vector<std::optional<Value>>(distinct, static_cast<Value>(each)), timing);
  }

  void time_full_load(std::size_t count) {
    SweepInput input(count, Spread::uniform, stopwatch_);
    Sums map(settings(count, 1), stream_);
    for (const std::size_t last : {count, std::min<std::size_t>(count, 100)}) {
      const auto insert = [&](std::size_t first, std::size_t size) {
        map.insert_async(std::span(input.keys).subspan(first, size),
                         std::span(input.values).subspan(first, size), {}, stream_);
      };
      const Timing& timing = time(
          "keys that bring " + std::to_string(count) + " to load 1", last,
          [&] { insert(count - last, last); },
          [&] {
            map.clear_async(stream_);
            insert(0, count - last);
          });
      require_sums(map, input, timing);
    }
  }

  void time_constant_hash(std::size_t count) {
    const SweepInput input(count, Spread::uniform, stopwatch_);
    Map<std::uint32_t, std::uint32_t, Sum, ConstantHash> map(settings(count), stream_);
    const Timing& timing = time(
        "keys with a constant hash", count, [&] { map.insert_async(input.keys, input.values, {}, stream_); },
        [&] { map.clear_async(stream_); });
    const MapStatus status = map.status(stream_);
    require_right(status.size + status.rejected == count && map.list(stream_).size() == status.size, timing);
  }

  void time_small_insert(std::size_t size, std::size_t count) {
    SweepInput input(size, Spread::uniform, stopwatch_);
    Sums map(settings(size), stream_);
    const std::span keys(input.keys);
    const std::span values(input.values);
    const Timing& timing = time(
        "keys into a map of " + std::to_string(size), count,
        [&] { map.insert_async(keys.first(count), values.first(count), {}, stream_); },
        [&] { map.build_async(keys.subspan(count), values.subspan(count), {}, stream_); });
    require_sums(map, input, timing);
  }

  int bits_;
  Stopwatch stopwatch_;
  Stream stream_;
  Section section_{"hard input for the map"};
};

}  // namespace

Section race_hard_input(int bits, const Stopwatch& stopwatch) { return HardInput(bits, stopwatch).run(); }

}  // namespace voxhood::bench
