// A small Vulkan renderer that draws triangles as any other does, and takes its shadows from voxhood.glsl. It
// writes its last frame to vulkan_shadows.ppm.
#include <cmath>
#include <fstream>
#include <iostream>
#include <numeric>
#include <voxhood/voxelizer.hpp>
#include <voxhood/vulkan.hpp>

#include "canvas.hpp"

namespace {

constexpr std::uint32_t kVertexCode[] = {
#include "scene.vert.inc"
};

constexpr std::uint32_t kFragmentCode[] = {
#include "scene.frag.inc"
};

constexpr std::uint32_t kVertexCount = 18;
using Vertices = std::array<voxhood::Float3, kVertexCount>;

/// The ground, and a tetrahedron above it.
Vertices vertices_at(float angle) {
  const float x = 0.45F * std::cos(angle);
  const float z = 0.45F * std::sin(angle);
  const voxhood::Float3 a{x, 0.3F, z};
  const voxhood::Float3 b{-x, 0.3F, -z};
  const voxhood::Float3 c{-z, 0.9F, x};
  const voxhood::Float3 d{z, 0.9F, -x};
  return {{{-1, 0, -1},
           {1, 0, 1},
           {1, 0, -1},
           {-1, 0, -1},
           {-1, 0, 1},
           {1, 0, 1},
           a,
           b,
           c,
           b,
           a,
           d,
           a,
           c,
           d,
           b,
           d,
           c}};
}

}  // namespace

int main() try {
  Device device;
  Canvas canvas(device, kVertexCode, kFragmentCode);

  const voxhood::vulkan::Interop interop({.load = vkGetInstanceProcAddr,
                                          .instance = device.instance,
                                          .physical_device = device.gpu,
                                          .device = device.device,
                                          .queue = device.queue,
                                          .queue_family = 0});
  voxhood::vulkan::SharedGrid voxels(interop, {.space = {.voxel_size = 0.01}});
  voxhood::vulkan::SharedBuffer vertices(interop, sizeof(Vertices), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  voxhood::Voxelizer voxelizer;

  if (!interop.why_copying().empty()) std::cout << "copying, because " << interop.why_copying() << '\n';
  std::vector<std::uint32_t> indices(kVertexCount);
  std::iota(indices.begin(), indices.end(), 0U);
  std::string image;
  for (const float angle : {0.0F, 0.3F, 0.6F}) {
    // This stands for a renderer's skinning: the vertices change on the queue.
    device.submit([&](VkCommandBuffer commands) {
      vkCmdUpdateBuffer(commands, vertices.buffer(), 0, sizeof(Vertices), vertices_at(angle).data());
    });
    interop.with_mapped({voxels, vertices}, [&] {
      const std::span points(reinterpret_cast<const voxhood::Float3*>(vertices.bytes().data()), kVertexCount);
      voxelizer.build(voxels.grid(), {points, indices});
    });
    image = canvas.draw(vertices.buffer(), kVertexCount, voxels.range());
  }
  std::ofstream("vulkan_shadows.ppm", std::ios::binary) << "P6 " << kSide << ' ' << kSide << " 255\n"
                                                        << image;

  // The same frame with no voxels shows what the shadows did.
  interop.with_mapped({voxels}, [&] { voxelizer.build(voxels.grid(), voxhood::MeshView{}); });
  const std::string plain = canvas.draw(vertices.buffer(), kVertexCount, voxels.range());
  int shaded = 0;
  for (std::size_t red = 0; red < image.size(); red += 3) shaded += image[red] != plain[red] ? 1 : 0;
  std::cout << "wrote vulkan_shadows.ppm, in which " << shaded << " pixels lie in shadow\n";
  return shaded > 2000 && shaded < 20'000 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
