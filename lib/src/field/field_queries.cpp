#include "voxhood/field_queries.hpp"

#include "field/field_access.hpp"
#include "grid/lookup_batch.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood {
namespace {

using detail::Context;
using detail::Locations;
using detail::LookupBatch;

template <class Scalar>
struct SampleStep {
  FieldView view;
  LookupBatch<FieldSample> batch;

  VOXHOOD_HD void operator()(std::size_t index) const {
    detail::store_once(batch.answers + index, view.sample(batch.position<Scalar>(index)));
  }
};

template <class Scalar>
struct ClosestPointStep {
  static constexpr std::uint32_t kResidentBlocks = 0;

  FieldView view;
  LookupBatch<FieldHit> batch;

  VOXHOOD_HD void operator()(std::size_t index) const {
    batch.answers[index] = closest_point(view, batch.position<Scalar>(index));
  }
};

struct FieldRayStep {
  static constexpr std::uint32_t kResidentBlocks = 0;

  FieldView view;
  const Ray* rays;
  FieldHit* hits;

  VOXHOOD_HD void operator()(std::size_t index) const { hits[index] = cast_ray(view, rays[index]); }
};

template <template <class> class Step, class Answer>
void enqueue_points(const DistanceField& field, const Locations& points, std::span<Answer> answers,
                    Stream stream) {
  const Context context = detail::context_of(field, stream);
  const LookupBatch<Answer> batch = detail::checked_batch(context, points, answers);
  if (points.array.scalar_bytes == sizeof(float)) {
    detail::for_each(context, points.array.count, Step<float>{field.view(), batch});
  } else {
    detail::for_each(context, points.array.count, Step<double>{field.view(), batch});
  }
}

template <template <class> class Step, class Answer>
std::vector<Answer> answers_at(const DistanceField& field, PointSpan points, Stream stream) {
  const Context context = detail::context_of(field, stream);
  detail::require_not_overflowed(field, stream);
  return detail::answers_to<Answer>(context, detail::locations_of(field.space(), points),
                                    [&](const Locations& local, std::span<Answer> answers) {
                                      enqueue_points<Step>(field, local, answers, stream);
                                    });
}

}  // namespace

std::vector<FieldSample> sample(const DistanceField& field, PointSpan points, Stream stream) {
  return answers_at<SampleStep, FieldSample>(field, points, stream);
}

void sample_async(const DistanceField& field, PointSpan points, std::span<FieldSample> samples,
                  Stream stream) {
  enqueue_points<SampleStep>(field, detail::locations_of(field.space(), points), samples, stream);
}

std::vector<FieldHit> closest_points(const DistanceField& field, PointSpan points, Stream stream) {
  return answers_at<ClosestPointStep, FieldHit>(field, points, stream);
}

void closest_points_async(const DistanceField& field, PointSpan points, std::span<FieldHit> hits,
                          Stream stream) {
  enqueue_points<ClosestPointStep>(field, detail::locations_of(field.space(), points), hits, stream);
}

std::vector<FieldHit> cast_rays(const DistanceField& field, std::span<const Ray> rays, Stream stream) {
  const Context context = detail::context_of(field, stream);
  detail::require_not_overflowed(field, stream);
  const detail::Staged<Ray> local(context, rays, "the array of queries");
  Buffer<FieldHit> hits = detail::make_buffer<FieldHit>(context, rays.size());
  cast_rays_async(field, local.get(), hits, stream);
  return hits.download(stream);
}

void cast_rays_async(const DistanceField& field, std::span<const Ray> rays, std::span<FieldHit> hits,
                     Stream stream) {
  const Context context = detail::context_of(field, stream);
  detail::check_answer_count(rays.size(), hits.size());
  if (rays.empty()) return;
  context.require_reachable(rays.data(), "the array of queries");
  context.require_reachable(hits.data(), "the array of answers");
  detail::for_each(context, rays.size(), FieldRayStep{field.view(), rays.data(), hits.data()});
}

}  // namespace voxhood
