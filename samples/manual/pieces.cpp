// As host.cpp, for docs/pieces.md.
#include <set>
#include <voxhood/voxhood.hpp>

void add_body(voxhood::Grid grid, const voxhood::MassProperties& mass);

void drop_loose_pieces(voxhood::Grid& grid, voxhood::Editor& editor,
                       const std::vector<voxhood::Int3>& ground_voxels) {
  voxhood::PieceFinder finder;
  const std::vector<voxhood::Piece> pieces = finder.find(grid);
  const std::vector<voxhood::MassProperties> masses = finder.mass_properties();
  const std::vector<std::uint32_t> on_ground = finder.pieces_of_voxels(ground_voxels);
  const std::set<std::uint32_t> standing(on_ground.begin(), on_ground.end());
  for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
    if (standing.contains(piece)) continue;
    voxhood::Grid loose = finder.split(grid, piece);
    editor.carve(grid, loose);
    add_body(std::move(loose), masses[piece]);
  }
}

void search_in_frame(const voxhood::Grid& grid, voxhood::PieceFinder& finder,
                     voxhood::Buffer<voxhood::Moments>& moments, voxhood::Stream stream) {
  finder.reserve(grid, /*capacity=*/4000);

  // In each frame:
  finder.find_async(grid, voxhood::Adjacency::faces, stream);
  finder.sum_moments_async(moments, stream);
}
