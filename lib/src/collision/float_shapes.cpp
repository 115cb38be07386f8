// Batches of overlaps and closest points in single precision.
#include "collision/float_batch.hpp"

namespace voxhood {
namespace {

using detail::QueryColumns;

/// Answer is a count, or a byte that says whether it is above zero.
template <class Shape, class Answer>
struct FloatOverlapStep {
  static constexpr std::uint32_t kResidentBlocks = 0;

  GridView view;
  InstanceFilter filter;
  QueryColumns shapes;
  detail::OutputColumn<Answer> answers;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto shape = detail::query_at<Shape>(shapes, index);
    if constexpr (sizeof(Answer) == 1) {
      answers.store(index, overlaps(view, shape, filter) ? 1 : 0);
    } else {
      answers.store(index, count_overlaps(view, shape, filter));
    }
  }
};

struct FloatClosestStep {
  static constexpr std::uint32_t kResidentBlocks = 16;

  GridView view;
  InstanceFilter filter;
  QueryColumns spheres;
  detail::HitTarget target;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const detail::FloatTree tree(view, filter);
    target.store(tree, index,
                 detail::closest_float_point(tree, detail::query_at<FloatSphere>(spheres, index)));
  }
};

template <class Shape>
struct ShapeColumns {
  QueryColumns columns;
};

ShapeColumns<FloatSphere> shape_columns(const SphereSpan& spheres) { return {columns_of(spheres)}; }

template <class Shape>
ShapeColumns<Shape> shape_columns(const StridedSpan<const Shape>& shapes) {
  return {{array_of(shapes), {}, {}, 0, {}}};
}

template <class Shape, class Answer>
void enqueue_float_overlaps(const Grid& grid, const ShapeColumns<Shape>& shapes,
                            const StridedSpan<Answer>& answers, const InstanceFilter& filter, Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  const std::size_t count = shapes.columns.positions.count;
  detail::check_float_queries(context, grid, filter, shapes.columns);
  const auto output = detail::OutputColumn<Answer>::checked(context, answers, count, "the array of answers");
  detail::for_each(context, count,
                   FloatOverlapStep<Shape, Answer>{grid.view(), filter, shapes.columns, output});
}

template <class Answer>
void enqueue_any_overlaps(const Grid& grid, const FloatShapeSpan& shapes, const StridedSpan<Answer>& answers,
                          const InstanceFilter& filter, Stream stream) {
  std::visit(
      [&](const auto& typed) { enqueue_float_overlaps(grid, shape_columns(typed), answers, filter, stream); },
      typed_span_of(shapes));
}

template <class Answer, class Shape>
std::vector<Answer> float_overlaps(const Grid& grid, const ShapeColumns<Shape>& shapes,
                                   const InstanceFilter& filter, Stream stream) {
  return detail::answers_to_floats<Answer>(
      grid, shapes.columns, stream, [&](const QueryColumns& local, std::span<Answer> answers) {
        enqueue_float_overlaps(grid, ShapeColumns<Shape>{local}, StridedSpan<Answer>(answers), filter,
                               stream);
      });
}

template <class Answer>
std::vector<Answer> any_overlaps(const Grid& grid, const FloatShapeSpan& shapes, const InstanceFilter& filter,
                                 Stream stream) {
  return std::visit(
      [&](const auto& typed) { return float_overlaps<Answer>(grid, shape_columns(typed), filter, stream); },
      typed_span_of(shapes));
}

template <class Hits>
void enqueue_float_closest(const Grid& grid, const QueryColumns& spheres, const Hits& hits,
                           const InstanceFilter& filter, Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  const std::size_t count = spheres.positions.count;
  detail::check_float_queries(context, grid, filter, spheres);
  detail::for_each(
      context, count,
      FloatClosestStep{grid.view(), filter, spheres, detail::HitTarget::checked(context, hits, count)});
}

}  // namespace

std::vector<std::uint8_t> overlaps(const Grid& grid, const FloatShapeSpan& shapes,
                                   const InstanceFilter& filter, Stream stream) {
  return any_overlaps<std::uint8_t>(grid, shapes, filter, stream);
}

void overlaps_async(const Grid& grid, const FloatShapeSpan& shapes, StridedSpan<std::uint8_t> answers,
                    const InstanceFilter& filter, Stream stream) {
  enqueue_any_overlaps(grid, shapes, answers, filter, stream);
}

std::vector<std::uint64_t> count_overlaps(const Grid& grid, const FloatShapeSpan& shapes,
                                          const InstanceFilter& filter, Stream stream) {
  return any_overlaps<std::uint64_t>(grid, shapes, filter, stream);
}

void count_overlaps_async(const Grid& grid, const FloatShapeSpan& shapes, StridedSpan<std::uint64_t> counts,
                          const InstanceFilter& filter, Stream stream) {
  enqueue_any_overlaps(grid, shapes, counts, filter, stream);
}

std::vector<FloatHit> closest_points(const Grid& grid, const SphereSpan& around, const InstanceFilter& filter,
                                     Stream stream) {
  return detail::answers_to_floats<FloatHit>(grid, columns_of(around), stream,
                                             [&](const QueryColumns& local, std::span<FloatHit> hits) {
                                               enqueue_float_closest(grid, local, hits, filter, stream);
                                             });
}

void closest_points_async(const Grid& grid, const SphereSpan& around, std::span<FloatHit> hits,
                          const InstanceFilter& filter, Stream stream) {
  enqueue_float_closest(grid, columns_of(around), hits, filter, stream);
}

void closest_points_async(const Grid& grid, const SphereSpan& around, const HitSpans& hits,
                          const InstanceFilter& filter, Stream stream) {
  enqueue_float_closest(grid, columns_of(around), hits, filter, stream);
}

}  // namespace voxhood
