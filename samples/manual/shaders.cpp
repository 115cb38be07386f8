// As host.cpp, for docs/shaders.md.
#include <voxhood/shader_layout.hpp>
#include <voxhood/voxelizer.hpp>

// The renderer's own.
std::span<std::byte> map_upload_buffer(std::size_t bytes);
std::span<std::byte> import_new_buffer(std::size_t bytes);
void bind_storage(int binding, voxhood::ByteRange range);

void upload(const voxhood::Grid& grid) {
  const voxhood::ShaderLayout layout(grid);
  layout.copy(grid, map_upload_buffer(layout.bytes()));
  bind_storage(0, layout.range());
  bind_storage(1, layout.range("colors"));
}

void build_in_place(voxhood::Voxelizer& voxelizer, voxhood::Grid& grid, const voxhood::MeshView& mesh,
                    voxhood::ShaderLayout& layout, std::span<std::byte>& block, voxhood::Stream stream) {
  voxelizer.build(grid, mesh, {}, stream);
  if (!layout.lies_in(grid, block)) {
    layout = voxhood::ShaderLayout(grid);
    block = import_new_buffer(layout.bytes());
    layout.move_into(grid, block, stream);
  }
}
