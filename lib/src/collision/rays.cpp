#include "collision/ray_steps.hpp"
#include "collision/rays_cpu.hpp"

#ifdef __CUDACC__
#include "collision/rays_gpu.cuh"
#endif

namespace voxhood {
namespace {

/// For detail::Batch, which then leaves the whole batch to it.
struct CastRays {
  template <class Answer>
  static void run(const detail::Context& context, std::size_t count,
                  const detail::QueryStep<Ray, Answer, CastRays>& batch) {
    const detail::RayStep<Answer> step{batch.view, batch.filter, batch.queries, batch.answers};
    detail::on_backend(context, [&](auto backend) { detail::for_each_ray(backend, count, step); });
  }
};

template <class Target, class Answers>
void enqueue_float_rays(const Grid& grid, const detail::QueryColumns& rays, const Answers& answers,
                        const InstanceFilter& filter, Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  const std::size_t count = rays.positions.count;
  detail::check_float_queries(context, grid, filter, rays);
  const detail::FloatRayStep<Target> step{grid.view(), filter, rays,
                                          Target::checked(context, answers, count)};
  if (count > 0) {
    detail::on_backend(context, [&](auto backend) { detail::for_each_ray(backend, count, step); });
  }
}

template <class Target, class Answer>
std::vector<Answer> cast_float_rays(const Grid& grid, const RaySpan& rays, const InstanceFilter& filter,
                                    Stream stream) {
  return detail::answers_to_floats<Answer>(grid, columns_of(rays), stream,
                                           [&](const detail::QueryColumns& local, std::span<Answer> answers) {
                                             enqueue_float_rays<Target>(grid, local, answers, filter, stream);
                                           });
}

}  // namespace

std::vector<Hit> cast_rays(const Grid& grid, std::span<const Ray> rays, const InstanceFilter& filter,
                           Stream stream) {
  return detail::Batch{&grid, filter, stream}.answer<Hit>(rays, CastRays{});
}

void cast_rays_async(const Grid& grid, std::span<const Ray> rays, std::span<Hit> hits,
                     const InstanceFilter& filter, Stream stream) {
  detail::Batch{&grid, filter, stream}.enqueue(rays, hits, CastRays{});
}

std::vector<std::uint8_t> rays_hit(const Grid& grid, std::span<const Ray> rays, const InstanceFilter& filter,
                                   Stream stream) {
  return detail::Batch{&grid, filter, stream}.answer<std::uint8_t>(rays, CastRays{});
}

void rays_hit_async(const Grid& grid, std::span<const Ray> rays, std::span<std::uint8_t> answers,
                    const InstanceFilter& filter, Stream stream) {
  detail::Batch{&grid, filter, stream}.enqueue(rays, answers, CastRays{});
}

std::vector<FloatHit> cast_rays(const Grid& grid, const RaySpan& rays, const InstanceFilter& filter,
                                Stream stream) {
  return cast_float_rays<detail::HitTarget, FloatHit>(grid, rays, filter, stream);
}

void cast_rays_async(const Grid& grid, const RaySpan& rays, std::span<FloatHit> hits,
                     const InstanceFilter& filter, Stream stream) {
  enqueue_float_rays<detail::HitTarget>(grid, columns_of(rays), hits, filter, stream);
}

void cast_rays_async(const Grid& grid, const RaySpan& rays, const HitSpans& hits,
                     const InstanceFilter& filter, Stream stream) {
  enqueue_float_rays<detail::HitTarget>(grid, columns_of(rays), hits, filter, stream);
}

std::vector<std::uint8_t> rays_hit(const Grid& grid, const RaySpan& rays, const InstanceFilter& filter,
                                   Stream stream) {
  return cast_float_rays<detail::FlagTarget, std::uint8_t>(grid, rays, filter, stream);
}

void rays_hit_async(const Grid& grid, const RaySpan& rays, StridedSpan<std::uint8_t> answers,
                    const InstanceFilter& filter, Stream stream) {
  enqueue_float_rays<detail::FlagTarget>(grid, columns_of(rays), answers, filter, stream);
}

}  // namespace voxhood
