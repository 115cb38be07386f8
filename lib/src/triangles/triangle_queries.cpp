#include "voxhood/triangle_queries.hpp"

#include <string>

#include "exec/for_each_answer.hpp"
#include "grid/lookup_batch.hpp"
#include "triangles/checks.hpp"
#include "triangles/query_steps.hpp"

namespace voxhood {
namespace detail::triangles {
namespace {

Locations array_of_rays(std::span<const Ray> rays) { return {{}, contiguous_array(rays), false}; }

template <class Answer, class Enqueue>
std::vector<Answer> answers_to_rays(const TriangleIndex& index, std::span<const Ray> rays, Stream stream,
                                    Enqueue enqueue) {
  return answers_to<Answer>(context_to_query(index, stream), array_of_rays(rays),
                            [&](const Locations& local, std::span<Answer> answers) {
                              enqueue(std::span(local.array.at<Ray>(0), rays.size()), answers);
                            });
}

}  // namespace
}  // namespace detail::triangles

void cast_rays_async(const TriangleIndex& index, std::span<const Ray> rays, std::span<TriangleHit> hits,
                     const InstanceFilter& filter, Stream stream) {
  const detail::Context context(place_of(index), stream);
  detail::checked_batch(context, detail::triangles::array_of_rays(rays), hits);
  detail::for_each_answer(context, rays.size(), hits.data(),
                          detail::triangles::FirstHitStep{index.view(), filter, rays.data()});
}

std::vector<TriangleHit> cast_rays(const TriangleIndex& index, std::span<const Ray> rays,
                                   const InstanceFilter& filter, Stream stream) {
  return detail::triangles::answers_to_rays<TriangleHit>(index, rays, stream, [&](auto local, auto hits) {
    cast_rays_async(index, local, hits, filter, stream);
  });
}

void rays_hit_async(const TriangleIndex& index, std::span<const Ray> rays, std::span<std::uint8_t> answers,
                    const InstanceFilter& filter, Stream stream) {
  const detail::Context context(place_of(index), stream);
  detail::checked_batch(context, detail::triangles::array_of_rays(rays), answers);
  detail::for_each(context, rays.size(),
                   detail::triangles::AnyHitStep{index.view(), filter, rays.data(), answers.data()});
}

std::vector<std::uint8_t> rays_hit(const TriangleIndex& index, std::span<const Ray> rays,
                                   const InstanceFilter& filter, Stream stream) {
  return detail::triangles::answers_to_rays<std::uint8_t>(index, rays, stream, [&](auto local, auto answers) {
    rays_hit_async(index, local, answers, filter, stream);
  });
}

void closest_points_async(const TriangleIndex& index, PointSpan points, double radius,
                          std::span<TriangleHit> hits, const InstanceFilter& filter, Stream stream) {
  const detail::Context context(place_of(index), stream);
  if (const bool is_valid = radius >= 0; !is_valid) {
    throw Error("the radius is " + std::to_string(radius) + "; it must be 0 or more");
  }
  const detail::Locations queries = detail::locations_of({}, points);
  detail::checked_batch(context, queries, hits);
  detail::for_each_answer(context, points.size(), hits.data(),
                          detail::triangles::ClosestStep{index.view(), filter, queries, radius});
}

std::vector<TriangleHit> closest_points(const TriangleIndex& index, PointSpan points, double radius,
                                        const InstanceFilter& filter, Stream stream) {
  return detail::answers_to<TriangleHit>(
      detail::triangles::context_to_query(index, stream), detail::locations_of({}, points),
      [&](const detail::Locations& local, std::span<TriangleHit> hits) {
        closest_points_async(index, detail::points_in(local.array), radius, hits, filter, stream);
      });
}

}  // namespace voxhood
