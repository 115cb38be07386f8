// Compiles the file that VOXHOOD_LANES_FILE names once for each VectorTarget, if there is Highway.
// VOXHOOD_VECTOR_ROUTINE(Routine, name) then gives that file's function for vector_target(), or null.
//
// All that the file needs from ordinary headers must be included before this one. An inline function that
// was first seen within it would be compiled for a target, and the linker could give it to any caller.
//
// A file whose floats fuse defines VOXHOOD_LANES_FUSE too, which leaves out SSE4.
#pragma once

#include "exec/vector_target.hpp"

#ifdef VOXHOOD_WITH_HIGHWAY
#include <array>
#include <cstddef>
#include <cstdint>

#include "exec/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "exec/lanes.hpp"
#include <hwy/foreach_target.h>

#include HWY_TARGET_INCLUDE

#if HWY_ARCH_X86 || HWY_ARCH_ARM_A64
#define VOXHOOD_VECTOR_ROUTINE(Routine, name)                                                          \
  std::array<Routine, 5>{nullptr, HWY_CHOOSE_SSE4(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name), \
                         HWY_CHOOSE_NEON(name)}[static_cast<std::size_t>(vector_target().load())]
#endif
#endif

#ifndef VOXHOOD_VECTOR_ROUTINE
#define VOXHOOD_VECTOR_ROUTINE(Routine, name) nullptr
#endif
