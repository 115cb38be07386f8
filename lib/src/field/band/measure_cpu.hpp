// The CPU's forms of a field's steps from triangles. It takes a brick's 64 voxels through one triangle at a
// time, in vector registers.
#pragma once

#include "field/band/list_steps.hpp"
#include "voxhood/detail/exec/on_backend.hpp"

namespace voxhood::detail {

constexpr std::uint32_t chunk_length(Cpu /*cpu*/) { return 2048; }

/// What FillEntryStep does for all entries.
void fill_entries(Cpu cpu, const FillEntryStep& step);

/// What SignStep does for all slots.
void start_distances(Cpu cpu, const BandJob& job);

/// What FindAnchorsStep does for all chunks.
void find_anchors(Cpu cpu, const BandJob& job);

void measure(Cpu cpu, const BandJob& job, TriangleKind kind);
void find_nearest(Cpu cpu, const NearestJob& job, TriangleKind kind);

}  // namespace voxhood::detail
