// pack(backend, job) and tile_state_bytes(backend, tiles), for each back end; see packing.hpp.
#pragma once

#include "voxhood/detail/table/pack_cpu.hpp"

#ifdef __CUDACC__
#include "voxhood/detail/table/pack_gpu.cuh"
#endif
