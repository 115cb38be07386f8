#include "collision/batch.hpp"

namespace voxhood {
namespace {

/// A ray mostly waits for its reads, so more of them at once beat more registers for each.
struct AsksOfRays {
  static constexpr std::uint32_t kLeastBlocks = 16;
};

struct CastRay : AsksOfRays {
  VOXHOOD_HD Hit operator()(const GridView& grid, const Ray& query, const InstanceFilter& filter,
                            std::size_t /*index*/) const {
    return cast_ray(grid, query, filter);
  }
};

struct RayHits : AsksOfRays {
  VOXHOOD_HD std::uint8_t operator()(const GridView& grid, const Ray& query, const InstanceFilter& filter,
                                     std::size_t /*index*/) const {
    return ray_hits(grid, query, filter) ? 1 : 0;
  }
};

}  // namespace

std::vector<Hit> cast_rays(const Grid& grid, std::span<const Ray> rays, const InstanceFilter& filter,
                           Stream stream) {
  return detail::Batch{&grid, filter, stream}.answer<Hit>(rays, CastRay{});
}

void cast_rays_async(const Grid& grid, std::span<const Ray> rays, std::span<Hit> hits,
                     const InstanceFilter& filter, Stream stream) {
  detail::Batch{&grid, filter, stream}.enqueue(rays, hits, CastRay{});
}

std::vector<std::uint8_t> rays_hit(const Grid& grid, std::span<const Ray> rays, const InstanceFilter& filter,
                                   Stream stream) {
  return detail::Batch{&grid, filter, stream}.answer<std::uint8_t>(rays, RayHits{});
}

void rays_hit_async(const Grid& grid, std::span<const Ray> rays, std::span<std::uint8_t> answers,
                    const InstanceFilter& filter, Stream stream) {
  detail::Batch{&grid, filter, stream}.enqueue(rays, answers, RayHits{});
}

}  // namespace voxhood
