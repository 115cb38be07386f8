#include "race_sweep.hpp"

#include <cmath>
#include <numbers>

#include "voxhood/map.hpp"

namespace voxhood::bench {
namespace {

/// Which key a pair has. By Zipf's law, the key of rank r has a share in proportion to 1 / r.
std::uint32_t key_number(std::size_t index, std::size_t count, Spread spread) {
  if (spread != Spread::zipf) return spread == Spread::uniform ? static_cast<std::uint32_t>(index) : 0;
  const double share = random_index(index, std::size_t{1} << 31) * 0x1p-31;
  const double harmonic = std::log(static_cast<double>(count)) + std::numbers::egamma;
  return static_cast<std::uint32_t>(std::lround(std::exp(share * harmonic - std::numbers::egamma)) - 1);
}

struct CheckSum {
  const std::uint32_t* sums;  ///< Null if no key is there.
  std::uint32_t* answers;
  std::uint32_t* wrong;

  VOXHOOD_HD void operator()(std::size_t index) const {
    if (answers[index] != (sums != nullptr ? sums[index] : 0)) *wrong = 1;
    answers[index] = kMissing<std::uint32_t>;
  }
};

struct SweptMap {
  SweepInput* input;
  Stream stream;
  Map<std::uint32_t, std::uint32_t, Sum> map;

  void clear() { map.clear_async(stream); }
  void build() { map.build_async(input->keys, input->values, {}, stream); }
  void insert() { map.insert_async(input->keys, input->values, {}, stream); }
  void erase() { map.erase_async(input->keys, stream); }
  void find() const { map.find_async(input->keys, input->answers, 0, stream); }
};

}  // namespace

SweepInput::SweepInput(std::size_t count, Spread key_spread, const Stopwatch& stopwatch)
    : spread(key_spread), stopwatch_(stopwatch) {
  std::vector<std::uint32_t> numbers(count);
#pragma omp parallel for
  for (std::size_t index = 0; index < count; ++index) numbers[index] = key_number(index, count, spread);
  const auto value_at = [](std::size_t index) { return static_cast<std::uint32_t>(1 + index % 3); };
  std::vector<std::uint32_t> sums(count);
  for (std::size_t index = 0; index < count; ++index) sums[numbers[index]] += value_at(index);

  std::vector<std::uint32_t> elements(count);
  const auto buffer_of = [&](auto element_at) {
#pragma omp parallel for
    for (std::size_t index = 0; index < count; ++index) elements[index] = element_at(index);
    return Buffer<std::uint32_t>(elements, stopwatch.machine->memory());
  };
  keys = buffer_of([&](std::size_t index) { return nth_random_key(numbers[index]); });
  values = buffer_of(value_at);
  answers = buffer_of([](std::size_t /*index*/) { return 0U; });
  sums_ = buffer_of([&](std::size_t index) { return sums[numbers[index]]; });
}

bool SweepInput::has_answers(bool are_present) {
  const Machine& machine = *stopwatch_.machine;
  Buffer<std::uint32_t> wrong(std::vector{0U}, machine.memory());
  for_each_index(machine, keys.size(),
                 CheckSum{are_present ? sums_.data() : nullptr, answers.data(), wrong.data()});
  return wrong.download(machine.stream()).front() == 0;
}

std::vector<Section> race_sweep(int bits, const Stopwatch& stopwatch) {
  const std::size_t count = std::size_t{1} << bits;
  Stream stream = stopwatch.machine->stream();
  std::vector<Section> sections;
  for (const auto& [spread, name] : {std::pair(Spread::uniform, "uniform"), std::pair(Spread::zipf, "Zipf"),
                                     std::pair(Spread::all_equal, "all-equal")}) {
    SweepInput input(count, spread, stopwatch);
    const MapSettings settings{count, SweepInput::kLoad, stopwatch.machine->backend()};
    SweptMap ours{&input, stream, decltype(ours.map)(settings, stream)};
    Section& section = sections.emplace_back(Section{
        "batches of 2^" + std::to_string(bits) + " " + name + " keys", input.time("Robin Hood", ours)});
#ifdef __CUDACC__
    for (Timing& timing : sweep_cuco(input, stopwatch)) section.timings.push_back(std::move(timing));
#endif
    ours.map.resize_scratch(count, stream);
    section.timings.front().footprint = {0, ours.map.bytes(), ours.map.scratch_bytes()};
  }
  return sections;
}

}  // namespace voxhood::bench
