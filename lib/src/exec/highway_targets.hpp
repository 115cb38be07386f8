// Keeps Highway to the targets that VectorTarget has. It must precede Highway's headers.
#pragma once

// SSE4 has no fused multiply-add, and would round twice.
#ifdef VOXHOOD_LANES_FUSE
#define VOXHOOD_LANES_TARGETS (HWY_AVX2 | HWY_AVX3 | HWY_NEON)
#else
#define VOXHOOD_LANES_TARGETS (HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON)
#endif

#define HWY_DISABLED_TARGETS (~(VOXHOOD_LANES_TARGETS | HWY_EMU128 | HWY_SCALAR))
