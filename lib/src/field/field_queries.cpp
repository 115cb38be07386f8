#include "voxhood/field_queries.hpp"

#include "exec/for_each_answer.hpp"
#include "field/field_access.hpp"
#include "field/sample_vectors.hpp"
#include "grid/lookup_batch.hpp"

namespace voxhood {
namespace {

using detail::Context;
using detail::Locations;

template <class Scalar>
struct SampleStep {
  FieldView view;
  Locations points;

  VOXHOOD_HD FieldSample operator()(std::size_t index) const {
    return view.sample(points.element<Scalar, detail::Caching::once>(index));
  }
};

/// Stands in for the general form; see exec/for_each_answer.hpp.
template <class Scalar>
void for_each_answer(detail::Cpu /*cpu*/, std::size_t /*count*/, FieldSample* samples,
                     const SampleStep<Scalar>& step) {
  detail::sample_on_cpu(step.view, step.points, samples);
}

template <class Scalar>
struct ClosestPointStep {
  static constexpr std::uint32_t kResidentBlocks = 0;

  FieldView view;
  Locations points;

  VOXHOOD_HD FieldHit operator()(std::size_t index) const {
    return closest_point(view, points.position<Scalar>(index));
  }
};

struct FieldRayStep {
  static constexpr std::uint32_t kResidentBlocks = 12;

  FieldView view;
  const Ray* rays;

  VOXHOOD_HD FieldHit operator()(std::size_t index) const { return cast_ray(view, rays[index]); }
};

template <template <class> class Step, class Answer>
void enqueue_points(const DistanceField& field, const Locations& points, std::span<Answer> answers,
                    Stream stream) {
  const Context context = detail::context_of(field, stream);
  Answer* const checked = detail::checked_batch(context, points, answers).answers;
  if (points.array.scalar_bytes == sizeof(float)) {
    detail::for_each_answer(context, points.array.count, checked, Step<float>{field.view(), points});
  } else {
    detail::for_each_answer(context, points.array.count, checked, Step<double>{field.view(), points});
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
  detail::for_each_answer(context, rays.size(), hits.data(), FieldRayStep{field.view(), rays.data()});
}

}  // namespace voxhood
