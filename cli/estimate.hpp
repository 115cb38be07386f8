#pragma once

#include "voxhood/grid.hpp"
#include "voxhood/io/mesh.hpp"

namespace cli {

/// Throws at once if the mesh's grid clearly exceeds a grid's limit or the memory. A build could take many
/// minutes to find that out.
void require_memory_for(const voxhood::io::Mesh& mesh, const voxhood::GridSettings& settings);

}  // namespace cli
