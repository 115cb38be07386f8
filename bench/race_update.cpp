#include "race_keys.hpp"
#include "voxhood/baselines/sorted_array.hpp"
#include "voxhood/map.hpp"

namespace voxhood::bench {

namespace {

struct SearchArray {
  baselines::SortedArrayView<std::uint32_t> array;
  const std::uint32_t* queries;
  std::uint32_t* answers;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Lookup<std::uint32_t> entry = array.find(queries[index]);
    answers[index] = entry.found ? entry.value : kMissing<std::uint32_t>;
  }
};

}  // namespace

Section race_update(int bits, const Stopwatch& stopwatch) {
  using Words = std::span<const std::uint32_t>;
  using Input = RaceKeys<std::uint32_t>;
  const std::size_t size = std::size_t{1} << bits;
  const std::size_t hundredth = size / 100;
  const std::size_t half = hundredth / 2;
  Stream stream = stopwatch.machine->stream();
  Input old(random_keys(0, size), random_keys(size, hundredth), stopwatch);
  const Input fresh(random_keys(size, hundredth), {0}, stopwatch);
  const auto first = [](const Buffer<std::uint32_t>& all, std::size_t some) {
    return Words(all).first(some);
  };

  Map<std::uint32_t, std::uint32_t> map({.capacity = size, .backend = stopwatch.machine->backend()}, stream);
  const auto find = [&](Words queries, std::span<std::uint32_t> answers) {
    map.find_async(queries, answers, kMissing<std::uint32_t>, stream);
  };
  const Work rebuild = [&] { map.build_async(old.keys, old.values, {}, stream); };
  const auto erase = [&](std::size_t some) { map.erase_async(first(old.keys, some), stream); };
  const auto insert = [&](std::size_t some) {
    map.insert_async(first(fresh.keys, some), first(fresh.values, some), {}, stream);
  };

  Section section{"updating 2^" + std::to_string(bits) + " random keys at load 0.9"};
  const auto time = [&](const char* name, std::size_t erased, std::size_t inserted, bool times_erasing) {
    const Work prepare = [&] {
      rebuild();
      erase(times_erasing ? 0 : erased);
    };
    const Timing& timing = section.timings.emplace_back(stopwatch.time(
        name, (times_erasing ? erased : 0) + inserted, "keys",
        [&] {
          erase(times_erasing ? erased : 0);
          insert(inserted);
        },
        prepare));
    require_right(old.finds(find, first(old.keys, erased), false) &&
                      old.finds(find, Words(old.keys).subspan(erased), true) &&
                      old.finds(find, first(fresh.keys, inserted), true),
                  timing);
  };
  section.timings.push_back(stopwatch.time("Robin Hood: rebuild", size, "keys", rebuild));
  require_right(old.finds(find, old.keys, true), section.timings.back());
  time("Robin Hood: erase 1%", hundredth, 0, /*times_erasing=*/true);
  time("Robin Hood: insert 1%", hundredth, hundredth, /*times_erasing=*/false);
  time("Robin Hood: erase 0.5%, insert 0.5%", half, half, /*times_erasing=*/true);
  time("Robin Hood: erase 1%, insert 1%", hundredth, hundredth, /*times_erasing=*/true);

  baselines::SortedArray<std::uint32_t> array(baselines::Search::css_tree, map.memory());
  section.timings.push_back(stopwatch.time(
      "sorted array: merge 1%", hundredth, "keys", [&] { array.merge(fresh.keys, fresh.values, stream); },
      [&] { array.build(old.keys, old.values, stream); }));

  const auto search = [&](Words queries, std::span<std::uint32_t> answers) {
    for_each_index(*stopwatch.machine, queries.size(),
                   SearchArray{array.view(), queries.data(), answers.data()});
  };
  require_right(old.finds(search, old.keys, true) && old.finds(search, fresh.keys, true),
                section.timings.back());
  return section;
}

}  // namespace voxhood::bench
