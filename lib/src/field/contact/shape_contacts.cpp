// Batches of contacts and overlaps. A shape that has no quick answer gets a whole team, because the walks of
// one warp's threads would have little in common.
#include "collision/contact_rows.hpp"
#include "exec/for_each_crew.hpp"
#include "exec/try_each.hpp"
#include "field/contact/shape_array.hpp"
#include "field/contact/small_shapes.hpp"

namespace voxhood {
namespace {

using detail::Context;
using detail::smooth::Ball;
using detail::smooth::Convex;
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

  [[nodiscard]] VOXHOOD_HD Extent extent() const { return counts != nullptr ? Extent::all : Extent::deepest; }

  template <class Shape>
  [[nodiscard]] VOXHOOD_HD Placement<Shape> placed(std::size_t index) const {
    return shapes.placed<Shape>(detail::sampler_of(view), index);
  }

  template <class Team, class Shape>
  VOXHOOD_HD void answer(std::size_t index) const {
    const std::uint32_t count = detail::smooth::find_contacts<Team>(view, placed<Shape>(index), margin,
                                                                    extent(), rows + index * row, row);
    if (detail::is_leader<Team>()) finish(index, count);
  }

  /// The contacts themselves have been written.
  VOXHOOD_HD void finish(std::size_t index, std::uint32_t count) const {
    if (counts != nullptr) {
      counts[index] = count;
    } else if (overlaps != nullptr) {
      overlaps[index] = static_cast<std::uint8_t>(count);
    } else if (count != 1) {
      detail::store_once(rows + index, FieldContact{});
    }
  }
};

struct BallContactStep {
  static constexpr std::uint32_t kResidentBlocks = 16;

  ShapeContactJob job;

  template <class Team>
  VOXHOOD_HD void run(std::size_t index) const {
    job.answer<Team, Ball>(index);
  }

  [[nodiscard]] VOXHOOD_HD bool is_done_quickly(std::size_t index) const {
    const Placement<Ball> placed = job.placed<Ball>(index);
    if (!placed.is_valid()) {
      job.finish(index, 0);
      return true;
    }
    const auto [field, ball] = detail::smooth::Meeting<Ball>::of(detail::sampler_of(job.view), placed);
    detail::smooth::Touch touch;
    if (!is_answered_quickly(field, ball, job.margin, job.extent(), touch)) return false;
    const bool is_contact = touch.separation <= job.margin;
    if (is_contact && job.row > 0) {
      detail::store_once(job.rows + index * job.row, described(job.view, field, touch, touch.normal));
    }
    job.finish(index, is_contact ? 1 : 0);
    return true;
  }
};

struct ConvexContactStep {
  ShapeContactJob job;

  [[nodiscard]] VOXHOOD_HD bool is_small(std::size_t index) const {
    return has_short_walk(detail::sampler_of(job.view), job.placed<Convex>(index), 3 * job.margin);
  }

  template <class Team>
  VOXHOOD_HD void run(std::size_t index) const {
    job.answer<Team, Convex>(index);
  }
};

void enqueue(const Context& context, const ShapeContactJob& job) {
  if (job.shapes.are_balls()) {
    detail::try_each(context, job.shapes.size(), BallContactStep{job});
  } else {
    detail::for_each_crew(
        context, job.shapes.size(),
        detail::smooth::enqueue_small_shapes(context, job.shapes.size(), ConvexContactStep{job}));
  }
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
