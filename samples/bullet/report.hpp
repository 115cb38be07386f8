// What the sample measures and saves. The simulation needs none of it.
#pragma once

#include <vector>

#include "voxhood/mesh_extractor.hpp"
#include "world.hpp"

std::vector<btVector3> positions_in(const World& world);

/// `start` has the bodies' positions before the first step.
void print_figures(const World& world, const std::vector<btVector3>& start);

/// All bodies as they lie, with their colours.
voxhood::ExtractedMesh mesh_of(const World& world);
