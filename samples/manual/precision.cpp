// As host.cpp, for docs/precision.md.
#include <voxhood/voxhood.hpp>

struct Pixel {
  float depth;
  std::uint32_t color;
};

bool is_blocked_below(const voxhood::GridView& view, voxhood::Float3 eye) {
  const voxhood::FloatHit hit = voxhood::cast_ray(view, voxhood::FloatRay{eye, {0, -1, 0}});
  const bool is_blocked = voxhood::overlaps(view, voxhood::FloatSphere{hit.point, 0.25F});
  return is_blocked;
}

void draw_depths(const voxhood::Grid& grid, const voxhood::Float3* eye_on_device,
                 const voxhood::Buffer<voxhood::Float3>& directions, Pixel* pixels,
                 voxhood::Buffer<voxhood::Int3>& voxels, voxhood::Stream stream) {
  const std::size_t count = directions.size();
  const voxhood::RaySpan rays({eye_on_device, count, 0}, directions, /*max_distance=*/100);
  const voxhood::HitSpans hits{.distances = {&pixels->depth, count, sizeof(Pixel)}, .voxels = voxels};
  voxhood::cast_rays_async(grid, rays, hits, {}, stream);
}
