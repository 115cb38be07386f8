// All of voxhood::gl.
#pragma once

#include "voxhood/gl/interop.hpp"
#include "voxhood/gl/shared_chain.hpp"
#include "voxhood/gl/shared_field.hpp"
#include "voxhood/gl/shared_grid.hpp"
#include "voxhood/gl/shared_mesh.hpp"
