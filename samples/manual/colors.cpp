// As host.cpp, for docs/colors.md.
#include <voxhood/io.hpp>
#include <voxhood/voxhood.hpp>

void voxelize_textured_file() {
  const voxhood::io::Mesh mesh = voxhood::io::read_mesh("tree.glb");
  const voxhood::Grid grid =
      voxhood::voxelize(mesh.view(), {.space = voxhood::GridSpace::fit(mesh.bounds(), 256),
                                      .channels = {.colors = true},
                                      .coloring = voxhood::Coloring::mean,
                                      .cuts_out = true});
  voxhood::io::write_voxels(grid, "tree.vox");
}

void voxelize_own_arrays(voxhood::Voxelizer& voxelizer, voxhood::Grid& grid, voxhood::MeshView mesh,
                         const voxhood::Color* leaf_texels,
                         const std::vector<std::uint32_t>& triangle_materials,
                         const std::vector<voxhood::TexCoord>& tex_coords) {
  const std::vector<voxhood::Material> materials{
      {.color = {0.2F, 0.1F, 0.05F, 1}},
      {.image = {leaf_texels, 512, 512}, .alpha_mode = voxhood::AlphaMode::mask},
  };
  mesh.appearance = {
      .materials = materials, .triangle_materials = triangle_materials, .tex_coords = tex_coords};
  voxelizer.build(grid, mesh);
}
