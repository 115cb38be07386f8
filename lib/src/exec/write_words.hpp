#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

struct WriteWordsStep {
  /// A kernel's arguments may take 4 KiB.
  static constexpr std::size_t kMaxWords = 496;

  std::uint64_t* destination;
  std::uint64_t words[kMaxWords];

  VOXHOOD_HD void operator()(std::size_t index) const { destination[index] = words[index]; }
};

/// Enqueues a write of a few host words. Unlike those of a copy, they need not outlive the call, even in a
/// captured graph.
inline void write_words(const Context& context, std::uint64_t* destination,
                        std::span<const std::uint64_t> words) {
  for (std::size_t first = 0; first < words.size(); first += WriteWordsStep::kMaxWords) {
    const std::span part = words.subspan(first, std::min(words.size() - first, WriteWordsStep::kMaxWords));
    WriteWordsStep step{destination + first, {}};
    std::ranges::copy(part, std::begin(step.words));
    for_each(context, part.size(), step);
  }
}

}  // namespace voxhood::detail
