#include "collision/batch.hpp"
#include "collision/rays_cpu.hpp"

#ifdef __CUDACC__
#include "collision/rays_gpu.cuh"
#endif

namespace voxhood {
namespace {

/// Answer is a Hit, or a byte that says whether there is one.
template <class Answer>
struct AskOfRay {
  static constexpr bool kDescribes = std::is_same_v<Answer, Hit>;

  VOXHOOD_HD Answer operator()(const GridView& grid, const Ray& ray, const InstanceFilter& filter,
                               std::size_t /*index*/) const {
    return answer_for(detail::cast_ray<kDescribes>(detail::VoxelTree(grid, filter), ray));
  }

  VOXHOOD_HD static Answer at_end(const detail::VoxelTree& tree, const Ray& ray, const detail::RayEnd& end) {
    return answer_for(detail::hit_at<kDescribes>(tree, ray, end));
  }

  template <class Step>
  static void run(const detail::Context& context, std::size_t count, const Step& step) {
    detail::on_backend(context, [&](auto backend) { detail::for_each_ray(backend, count, step); });
  }

  VOXHOOD_HD static Answer answer_for(const Hit& hit) {
    if constexpr (kDescribes) {
      return hit;
    } else {
      return hit.is_hit ? 1 : 0;
    }
  }
};

}  // namespace

std::vector<Hit> cast_rays(const Grid& grid, std::span<const Ray> rays, const InstanceFilter& filter,
                           Stream stream) {
  return detail::Batch{&grid, filter, stream}.answer<Hit>(rays, AskOfRay<Hit>{});
}

void cast_rays_async(const Grid& grid, std::span<const Ray> rays, std::span<Hit> hits,
                     const InstanceFilter& filter, Stream stream) {
  detail::Batch{&grid, filter, stream}.enqueue(rays, hits, AskOfRay<Hit>{});
}

std::vector<std::uint8_t> rays_hit(const Grid& grid, std::span<const Ray> rays, const InstanceFilter& filter,
                                   Stream stream) {
  return detail::Batch{&grid, filter, stream}.answer<std::uint8_t>(rays, AskOfRay<std::uint8_t>{});
}

void rays_hit_async(const Grid& grid, std::span<const Ray> rays, std::span<std::uint8_t> answers,
                    const InstanceFilter& filter, Stream stream) {
  detail::Batch{&grid, filter, stream}.enqueue(rays, answers, AskOfRay<std::uint8_t>{});
}

}  // namespace voxhood
