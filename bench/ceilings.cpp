#include "ceilings.hpp"

#include <numeric>

#include "voxhood/buffer.hpp"

namespace voxhood::bench {

std::vector<Timing> measure_ceilings(const Stopwatch& stopwatch, std::size_t mebibytes) {
  constexpr std::size_t kWordsPerMebibyte = 1 << 18;
  constexpr std::size_t kCachedMebibytes = 4;
  Machine& machine = *stopwatch.machine;
  std::vector<std::uint32_t> words(mebibytes * kWordsPerMebibyte);
  std::iota(words.begin(), words.end(), 0U);
  const Buffer<std::uint32_t> table(words, machine.memory());

  Buffer<std::uint32_t> copy(words.size(), machine.memory());
  std::vector<Timing> timings{stopwatch.time("copy of " + std::to_string(mebibytes) + " MiB, read + written",
                                             2 * std::span(words).size_bytes(), "bytes",
                                             [&] { machine.copy(table, copy); })};
  require_right(copy.download() == words, timings.back());

  Buffer<std::uint8_t> results(words.size() / 4, machine.memory());
  for (const std::size_t size : {mebibytes, std::min(mebibytes, kCachedMebibytes)}) {
    const std::span part = std::span(table).first(size * kWordsPerMebibyte);
    timings.push_back(stopwatch.time("random reads in " + std::to_string(size) + " MiB", results.size(),
                                     "reads", [&] { machine.read_randomly(part, results); }));
    std::size_t read = 0;
    const auto is_right = [&](std::uint8_t found) {
      return found == random_index(read++, part.size()) % 256;
    };
    require_right(std::ranges::all_of(results.download(), is_right), timings.back());
  }
  return timings;
}

}  // namespace voxhood::bench
