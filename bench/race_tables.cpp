#include <algorithm>
#include <iterator>

#include "race_keys.hpp"
#include "voxhood/baselines/table.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

using baselines::Method;
using Keys = std::span<const std::uint32_t>;
using Numbers = std::vector<std::uint32_t>;

template <class Value>
Numbers histogram_of_reads(const baselines::Table<Value>& table, Keys queries, Stream stream) {
  Buffer<std::uint32_t> reads(std::min<std::size_t>(queries.size(), 1 << 20), table.memory());
  table.count_reads_async(queries.first(reads.size()), reads, stream);
  Numbers histogram;
  for (const std::size_t count : reads.download(stream)) {
    histogram.resize(std::max(histogram.size(), count + 1));
    ++histogram[count];
  }
  return histogram;
}

template <class Value>
RaceRow race_method(Method method, double load, RaceKeys<Value>& input, const Stopwatch& stopwatch) {
  Stream stream = stopwatch.machine->stream();
  const std::string name(name_of(method));
  baselines::Table<Value> table({method, load, stopwatch.machine->backend()}, stream);
  const Work build = [&] { table.build(input.keys, input.values, stream); };
  Timing built = is_perfect(method) ? stopwatch.time_once(name + ": build", input.keys.size(), "keys", build)
                                    : stopwatch.time(name + ": build", input.keys.size(), "keys", build);
  const auto find = [&](Keys queries, std::span<Value> answers) {
    table.find_async(queries, answers, kMissing<Value>, stream);
  };
  RaceRow row = input.row(name, has_load_factor(method) ? load : 0, table.bytes(), std::move(built), find);
  row.hit_reads = histogram_of_reads(table, input.hits, stream);
  row.miss_reads = histogram_of_reads(table, input.misses, stream);
  return row;
}

/// input_for(method) points to the keys as that method wants them.
template <class Value, class InputFor>
Race race_all(std::string name, InputFor input_for, const RaceSettings& settings,
              const Stopwatch& stopwatch) {
  Race race{std::move(name), input_for(Method::robin_hood)->keys.size(),
            sizeof(std::uint32_t) + sizeof(Value)};
  for (const Method method : baselines::kMethods) {
    if (!takes_part(method, race.count, settings)) continue;
    for (const double load :
         std::span(settings.loads).first(has_load_factor(method) ? settings.loads.size() : 1)) {
      race.rows.push_back(race_method(method, load, *input_for(method), stopwatch));
    }
  }
#ifdef __CUDACC__
  if constexpr (sizeof(Value) == 4) {
    for (const double load : settings.loads) {
      race_cuco(*input_for(Method::robin_hood), load, stopwatch, race.rows);
    }
  }
#endif
  return race;
}

std::vector<Int3> cells_of(const Grid& grid, bool as_bricks) {
  std::vector<Int3> cells = list_voxels(grid);
  if (as_bricks) {
    for (Int3& cell : cells) cell = {cell.x / 4, cell.y / 4, cell.z / 4};
    // A list mostly keeps a brick's voxels together, so this leaves little to sort.
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  }
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

bool has_key(const Int3& cell) {
  const Int3 limit = baselines::kCellLimit;
  return cell.x < limit.x && cell.y < limit.y && cell.z < limit.z;
}

template <class Value>
Race race_cells(std::string name, const std::vector<Int3>& cells, const RaceSettings& settings,
                const Stopwatch& stopwatch) {
  if (!std::ranges::all_of(cells, has_key)) {
    throw Error(name + " do not fit 32-bit keys; lower the resolution");
  }
  std::vector<Int3> beside;
  for (const Int3& cell : cells) {
    if (const Int3 next{cell.x + 1, cell.y + 1, cell.z + 1}; has_key(next)) beside.push_back(next);
  }
  std::vector<Int3> absent;
  std::set_difference(beside.begin(), beside.end(), cells.begin(), cells.end(), std::back_inserter(absent));
  const auto keys_of = [](const std::vector<Int3>& some, Method method) {
    Numbers keys(some.size());
    std::ranges::transform(some, keys.begin(), [&](const Int3& cell) { return key_for(method, cell); });
    return keys;
  };
  RaceKeys<Value> packed(keys_of(cells, Method::perfect), keys_of(absent, Method::perfect), stopwatch);
  RaceKeys<Value> morton(keys_of(cells, Method::bisection), keys_of(absent, Method::bisection), stopwatch);
  const auto input_for = [&](Method method) { return wants_morton_keys(method) ? &morton : &packed; };
  return race_all<Value>(std::move(name), input_for, settings, stopwatch);
}

}  // namespace

Race race_random_keys(int bits, const RaceSettings& settings, const Stopwatch& stopwatch) {
  const std::size_t count = std::size_t{1} << bits;
  RaceKeys<std::uint32_t> input(random_keys(0, count), random_keys(count, count), stopwatch);
  return race_all<std::uint32_t>(
      "2^" + std::to_string(bits) + " random keys", [&](Method /*method*/) { return &input; }, settings,
      stopwatch);
}

Race race_subject_keys(const Subject& subject, bool as_bricks, const RaceSettings& settings,
                       const Stopwatch& stopwatch) {
  const std::vector<Int3> cells = cells_of(subject.voxelized(stopwatch.machine->backend()), as_bricks);
  return as_bricks ? race_cells<std::uint64_t>("bricks of " + subject.title(), cells, settings, stopwatch)
                   : race_cells<std::uint32_t>("voxels of " + subject.title(), cells, settings, stopwatch);
}

}  // namespace voxhood::bench
