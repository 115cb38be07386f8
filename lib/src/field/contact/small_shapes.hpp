// Most of a small shape's work is the same in all lanes of a warp. So in a batch that fills the GPU, it gets
// one thread. For portable sources.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/for_each_team.hpp"
#include "voxhood/detail/field/contact/placement.hpp"

namespace voxhood::detail::smooth {

/// `reach` is how far the query looks past the shape, in voxels.
VOXHOOD_HD inline bool has_short_walk(const Sampler& sampler, const Placement<Convex>& placed, float reach) {
  constexpr float kMaxSpan = 24;
  if (!placed.is_valid() || !(placed.shape.extent().manhattan_length() + reach <= kMaxSpan)) return false;
  // From deep inside, the way out may be long.
  const auto [field, shape] = Meeting<Convex>::of(sampler, placed);
  const Gap gap = field.gap(shape.center);
  return gap.is_known || gap.distance > 0;
}

template <class Step>
struct SmallShapesStep {
  static constexpr std::uint32_t kResidentBlocks = 8;

  Step step;

  VOXHOOD_HD void operator()(std::size_t index) const {
    if (step.is_small(index)) step.template run<Solo>(index);
  }
};

template <class Step>
struct OtherShapesStep {
  static constexpr std::size_t kTeamsPerChunk = 16;
  static constexpr std::uint32_t kResidentBlocks = 8;

  Step step;
  bool skips_small_shapes;

  template <class Team>
  VOXHOOD_HD void run(std::size_t index) const {
    if (!skips_small_shapes || !step.is_small(index)) step.template run<Team>(index);
  }
};

/// Enqueues step.run<Solo>(index) where step.is_small(index), if that pays. Returns the step for the rest.
template <class Step>
OtherShapesStep<Step> enqueue_small_shapes(const Context& context, std::size_t count, const Step& step) {
  constexpr std::size_t kManyShapes = 1 << 14;
  const bool pays = context.backend() != Backend::cpu && count >= kManyShapes;
  if (pays) for_each(context, count, SmallShapesStep<Step>{step});
  return {step, pays};
}

}  // namespace voxhood::detail::smooth
