// All of voxhood::vulkan. With volk, include volk.h first.
#pragma once

#include <vulkan/vulkan_core.h>

#include "voxhood/vulkan/interop.hpp"
#include "voxhood/vulkan/shared_buffer.hpp"
#include "voxhood/vulkan/shared_grid.hpp"
