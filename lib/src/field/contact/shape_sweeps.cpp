#include "exec/try_each.hpp"
#include "field/contact/shape_array.hpp"
#include "field/contact/small_shapes.hpp"

namespace voxhood {
namespace {

using detail::smooth::Ball;
using detail::smooth::Convex;
using detail::smooth::ShapeArray;

template <class Shape>
struct FieldSweepStep {
  static constexpr std::uint32_t kResidentBlocks = 12;

  FieldView view;
  ShapeArray shapes;
  detail::Locations motions;
  FieldHit* hits;

  template <class Team>
  VOXHOOD_HD void run(std::size_t index) const {
    const detail::Sampler sampler = detail::sampler_of(view);
    const FieldHit hit =
        detail::smooth::sweep<Team>(sampler, shapes.placed<Shape>(sampler, index), motions.point(index));
    if (Team::rank() == 0) hits[index] = hit;
  }

  /// For a Convex.
  [[nodiscard]] VOXHOOD_HD bool is_small(std::size_t index) const {
    const detail::Sampler sampler = detail::sampler_of(view);
    const double way = detail::Doubles::of(motions.point(index)).manhattan_length();
    return has_short_walk(sampler, shapes.placed<Shape>(sampler, index),
                          detail::smooth::voxels_of(sampler, way));
  }

  /// For a Ball.
  [[nodiscard]] VOXHOOD_HD bool is_done_quickly(std::size_t index) const {
    const detail::Sampler sampler = detail::sampler_of(view);
    FieldHit hit;
    const bool is_done = detail::smooth::is_swept<detail::smooth::Glance>(
        sampler, shapes.placed<Shape>(sampler, index), motions.point(index), hit);
    if (is_done) hits[index] = hit;
    return is_done;
  }
};

void enqueue_sweeps(const detail::Context& context, const DistanceField& field, const ShapeArray& shapes,
                    const detail::Locations& motions, std::span<FieldHit> hits) {
  shapes.check(context, hits);
  if (shapes.size() > 0) context.require_reachable(motions.array.first, "the array of motions");
  if (shapes.are_balls()) {
    detail::try_each(context, shapes.size(),
                     FieldSweepStep<Ball>{field.view(), shapes, motions, hits.data()});
  } else {
    const FieldSweepStep<Convex> step{field.view(), shapes, motions, hits.data()};
    detail::for_each_team(context, shapes.size(),
                          detail::smooth::enqueue_small_shapes(context, shapes.size(), step));
  }
}

}  // namespace

std::vector<FieldHit> sweep(const DistanceField& field, const FieldShapeSpan& shapes, PointSpan motions,
                            Stream stream) {
  const detail::Context context = detail::context_of(field, stream);
  const detail::smooth::StagedShapes local(context, field, shapes);
  const detail::StagedLocations local_motions(context, detail::checked_motions(local.get().size(), motions),
                                              "the array of motions");
  Buffer<FieldHit> hits = detail::make_buffer<FieldHit>(context, local.get().size());
  enqueue_sweeps(context, field, local.get(), local_motions.get(), hits);
  return hits.download(stream);
}

void sweep_async(const DistanceField& field, const FieldShapeSpan& shapes, PointSpan motions,
                 std::span<FieldHit> hits, Stream stream) {
  const ShapeArray array = ShapeArray::of(shapes);
  enqueue_sweeps(detail::context_of(field, stream), field, array,
                 detail::checked_motions(array.size(), motions), hits);
}

}  // namespace voxhood
