#pragma once

#include <cstddef>

std::size_t voxels_of_square();
