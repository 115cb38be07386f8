// A for_each whose elements mostly have a quick answer on one thread. A team does the others. For portable
// sources.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/for_each_team.hpp"

namespace voxhood::detail {

/// Each thread of a team tries one index of a group. Then the team takes the rest in turn.
template <class Step>
struct TryGroupStep {
  static constexpr std::size_t kTeamsPerChunk = 16;
  static constexpr std::uint32_t kResidentBlocks = Step::kResidentBlocks;

  Step step;
  std::size_t count;
  std::uint32_t group;

  template <class Team>
  VOXHOOD_HD void run(std::size_t number) const {
    const std::size_t own = number * group + Team::rank();
    bool is_left = Team::rank() < group && own < count && !step.is_done_quickly(own);
    for (std::uint32_t rank = 0; (rank = Team::first_where(is_left)) < Team::kSize;) {
      step.template run<Team>(number * group + rank);
      is_left = is_left && Team::rank() != rank;
    }
  }
};

/// Enqueues step.is_done_quickly(index) for each index below `count`, and step.run<Team>(index) where that is
/// false.
template <class Step>
void try_each(const Context& context, std::size_t count, const Step& step) {
  // Several times as many warps as a large GPU runs at once, in case all elements need a team.
  constexpr std::size_t kWarps = 1 << 14;
  const std::size_t group =
      context.backend() == Backend::cpu ? 1 : std::clamp<std::size_t>(count / kWarps, 1, 32);
  for_each_team(context, divide_up(count, group),
                TryGroupStep<Step>{step, count, static_cast<std::uint32_t>(group)});
}

}  // namespace voxhood::detail
