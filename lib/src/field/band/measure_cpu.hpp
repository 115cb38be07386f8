// The CPU takes a brick's 64 voxels through one triangle at a time, in vector registers.
#pragma once

#include "field/band/band_job.hpp"
#include "voxhood/detail/exec/on_backend.hpp"

namespace voxhood::detail {

constexpr std::uint32_t chunk_length(Cpu /*cpu*/) { return 2048; }

void measure(Cpu cpu, const BandJob& job, TriangleKind kind);
void find_nearest(Cpu cpu, const NearestJob& job, TriangleKind kind);

}  // namespace voxhood::detail
