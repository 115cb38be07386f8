// The CUDA back end's jobs. Each only enqueues.
#pragma once

#include "backend/executor.hpp"

namespace voxhood::detail::gpu {

void prepare(const BuildJob& job, Stream stream);
void rasterize(const AnyPass& pass, Stream stream);
void pack(const BuildJob& job, Stream stream);

void contains(const ContainsJob& job, Stream stream);
void gather(const GatherJob& job, Stream stream);

}  // namespace voxhood::detail::gpu
