// Batches of contacts and overlaps. On a GPU a small shape takes one thread, and a large one a warp.
#include "collision/contact_rows.hpp"
#include "exec/for_each_team.hpp"
#include "field/contact/shape_array.hpp"

namespace voxhood {
namespace {

using detail::Context;
using detail::smooth::Ball;
using detail::smooth::Extent;
using detail::smooth::Placement;
using detail::smooth::ShapeArray;

/// One kernel serves three verbs, which set different ones of the pointers.
struct ShapeContactJob {
  FieldView view;
  ShapeArray shapes;
  float margin;
  std::uint32_t* counts = nullptr;
  FieldContact* rows = nullptr;
  std::uint32_t row = 0;
  std::uint8_t* overlaps = nullptr;

  /// Shapes up to this size in voxels get one thread.
  float largest_alone = 0;

  template <class Shape>
  [[nodiscard]] VOXHOOD_HD Placement<Shape> placed(std::size_t index) const {
    return shapes.placed<Shape>(detail::sampler_of(view), index);
  }

  template <class Shape>
  [[nodiscard]] VOXHOOD_HD bool is_small(const Placement<Shape>& shape) const {
    return shape.shape.extent().manhattan_length() / 3 + margin < largest_alone;
  }

  template <class Team, class Shape>
  VOXHOOD_HD void answer(std::size_t index, const Placement<Shape>& shape) const {
    const std::uint32_t count = detail::smooth::find_contacts<Team>(
        view, shape, margin, counts != nullptr ? Extent::all : Extent::deepest, rows + index * row, row);
    if (Team::rank() != 0) return;
    if (counts != nullptr) {
      counts[index] = count;
    } else if (overlaps != nullptr) {
      overlaps[index] = count > 0 ? 1 : 0;
    } else if (count == 0) {
      rows[index] = {};
    }
  }
};

/// Most spheres need only the distance at their centre, so this kernel is kept light.
struct DeepestBallStep {
  static constexpr std::uint32_t kResidentBlocks = 16;
  static constexpr std::size_t kStepsPerChunk = 256;

  ShapeContactJob job;

  VOXHOOD_HD void operator()(std::size_t index) const {
    FieldContact deepest;
    detail::smooth::find_contacts<detail::Solo>(job.view, job.placed<Ball>(index), job.margin,
                                                Extent::deepest, &deepest, 1);
    if (job.overlaps != nullptr) {
      job.overlaps[index] = deepest ? 1 : 0;
    } else {
      detail::store_once(job.rows + index, deepest);
    }
  }
};

template <class Shape>
struct SmallShapeStep {
  static constexpr std::uint32_t kResidentBlocks = 8;

  ShapeContactJob job;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Placement<Shape> shape = job.placed<Shape>(index);
    if (job.is_small(shape)) job.answer<detail::Solo>(index, shape);
  }
};

/// A team looks at a group of shapes at once, and then takes the large ones in turn.
template <class Shape>
struct LargeShapesStep {
  static constexpr std::size_t kTeamsPerChunk = 16;

  ShapeContactJob job;
  std::uint32_t group;

  template <class Team>
  VOXHOOD_HD void run(std::size_t number) const {
    const std::size_t own = number * group + Team::rank();
    bool is_left =
        Team::rank() < group && own < job.shapes.array.count && !job.is_small(job.placed<Shape>(own));
    for (std::uint32_t rank = 0; (rank = Team::first_where(is_left)) < Team::kSize;) {
      const std::size_t index = number * group + rank;
      job.answer<Team>(index, job.placed<Shape>(index));
      is_left = is_left && Team::rank() != rank;
    }
  }
};

void enqueue(const Context& context, ShapeContactJob job) {
  // About as many warps as a large GPU runs at once.
  constexpr std::size_t kWarps = 4096;
  const std::size_t count = job.shapes.size();
  const bool has_threads_to_fill = context.backend() != Backend::cpu && count > 4 * kWarps;
  const auto group =
      static_cast<std::uint32_t>(has_threads_to_fill ? std::min<std::size_t>(count / kWarps, 32) : 1);
  job.largest_alone = has_threads_to_fill ? 12 : 0;
  job.shapes.with_shape([&]<class Shape>(const Shape& /*kind*/) {
    if (std::same_as<Shape, Ball> && job.counts == nullptr) {
      detail::for_each(context, count, DeepestBallStep{job});
      return;
    }
    if (has_threads_to_fill) detail::for_each(context, count, SmallShapeStep<Shape>{job});
    detail::for_each_team(context, detail::divide_up<std::size_t>(count, group),
                          LargeShapesStep<Shape>{job, group});
  });
}

ShapeContactJob job_for(const DistanceField& field, const ShapeArray& shapes, double margin) {
  detail::check_margin(margin);
  return {field.view(), shapes, detail::smooth::margin_in_voxels(detail::FieldAccess::stored(field), margin)};
}

void enqueue_manifolds(const Context& context, ShapeContactJob job, std::span<std::uint32_t> counts,
                       std::span<FieldContact> contacts) {
  job.shapes.check(context, counts);
  job.counts = counts.data();
  job.row = detail::contact_row_length(context, contacts, job.shapes.size());
  job.rows = contacts.data();
  enqueue(context, job);
}

void enqueue_answers(const Context& context, ShapeContactJob job, std::span<FieldContact> contacts) {
  job.shapes.check(context, contacts);
  job.rows = contacts.data();
  job.row = 1;
  enqueue(context, job);
}

void enqueue_answers(const Context& context, ShapeContactJob job, std::span<std::uint8_t> answers) {
  job.shapes.check(context, answers);
  job.overlaps = answers.data();
  enqueue(context, job);
}

template <class Answer>
std::vector<Answer> one_answer_each(const DistanceField& field, const FieldShapeSpan& shapes, double margin,
                                    Stream stream) {
  const Context context = detail::context_of(field, stream);
  const detail::smooth::StagedShapes local(context, field, shapes);
  Buffer<Answer> answers = detail::make_buffer<Answer>(context, local.get().size());
  enqueue_answers(context, job_for(field, local.get(), margin), std::span<Answer>(answers));
  return answers.download(stream);
}

}  // namespace

FieldContacts find_contacts(const DistanceField& field, const FieldShapeSpan& shapes, double margin,
                            Stream stream) {
  const Context context = detail::context_of(field, stream);
  const detail::smooth::StagedShapes local(context, field, shapes);
  ShapeContactJob job = job_for(field, local.get(), margin);
  FieldContacts found;
  detail::collect_rows(context, local.get().size(), found.contacts, found.starts,
                       [&](std::size_t first, std::span<std::uint32_t> counts, std::span<FieldContact> rows) {
                         job.shapes = local.get().part(first, counts.size());
                         enqueue_manifolds(context, job, counts, rows);
                       });
  return found;
}

void find_contacts_async(const DistanceField& field, const FieldShapeSpan& shapes, double margin,
                         std::span<std::uint32_t> counts, std::span<FieldContact> contacts, Stream stream) {
  enqueue_manifolds(detail::context_of(field, stream), job_for(field, ShapeArray::of(shapes), margin), counts,
                    contacts);
}

std::vector<FieldContact> deepest_contacts(const DistanceField& field, const FieldShapeSpan& shapes,
                                           double margin, Stream stream) {
  return one_answer_each<FieldContact>(field, shapes, margin, stream);
}

void deepest_contacts_async(const DistanceField& field, const FieldShapeSpan& shapes, double margin,
                            std::span<FieldContact> contacts, Stream stream) {
  enqueue_answers(detail::context_of(field, stream), job_for(field, ShapeArray::of(shapes), margin),
                  contacts);
}

std::vector<std::uint8_t> overlaps(const DistanceField& field, const FieldShapeSpan& shapes, Stream stream) {
  return one_answer_each<std::uint8_t>(field, shapes, 0, stream);
}

void overlaps_async(const DistanceField& field, const FieldShapeSpan& shapes, std::span<std::uint8_t> answers,
                    Stream stream) {
  enqueue_answers(detail::context_of(field, stream), job_for(field, ShapeArray::of(shapes), 0), answers);
}

}  // namespace voxhood
