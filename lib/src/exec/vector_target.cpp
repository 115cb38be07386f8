#include "exec/vector_target.hpp"

#ifdef VOXHOOD_WITH_HIGHWAY
#include "exec/highway_targets.hpp"
// Only after the targets are chosen.
#include <hwy/targets.h>
#endif

namespace voxhood::detail {
namespace {

// It is set when the library is loaded, and not on first use, where a fork could copy its guard locked. A
// user's static objects that are made earlier find `none`.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
std::atomic<VectorTarget> chosen_target{usable_vector_targets().back()};

}  // namespace

std::vector<VectorTarget> usable_vector_targets() {
  std::vector<VectorTarget> targets{VectorTarget::none};
#ifdef VOXHOOD_WITH_HIGHWAY
  const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  if ((usable & HWY_SSE4) != 0) targets.push_back(VectorTarget::sse4);
  if ((usable & HWY_AVX2) != 0) targets.push_back(VectorTarget::avx2);
  if ((usable & HWY_AVX3) != 0) targets.push_back(VectorTarget::avx512);
  if ((usable & HWY_NEON) != 0) targets.push_back(VectorTarget::neon);
#endif
  return targets;
}

std::atomic<VectorTarget>& vector_target() { return chosen_target; }

}  // namespace voxhood::detail
