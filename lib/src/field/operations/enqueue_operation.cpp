// Builds fields from grids and from other fields. A walk finds the result's bricks, as for a grid's
// operation.
#include <cmath>
#include <numbers>
#include <utility>

#include "edit/build_table.hpp"
#include "field/enqueue.hpp"
#include "field/field_status.hpp"
#include "field/operations/relax.hpp"
#include "field/operations/seed_from_field.hpp"
#include "field/operations/smooth_voxels.hpp"
#include "field/operations/trace_channels.hpp"
#include "voxhood/detail/exec/for_each_team.hpp"

namespace voxhood::detail {
namespace {

using Rule = CombinedSource::Rule;

Operand operand_of(const DistanceField& field) {
  Operand operand{GridSource::of(field.bricks())};
  operand.distances = FieldAccess::distances(field.bricks());
  operand.voxels_per_step = FieldAccess::stored(field).voxels_per_step;
  operand.channels = FieldAccess::channels(field);
  return operand;
}

class FieldOperationRun {
 public:
  FieldOperationRun(const Context& context, FieldScratch& scratch, DistanceField& result)
      : context_(&context),
        scratch_(&scratch),
        result_(&result),
        bricks_(&FieldAccess::bricks(result)),
        steps_per_voxel_(static_cast<float>(kBandSteps / result.band())) {}

  void operator()(const FieldUnion& both) const { combine(both, Rule::either); }
  void operator()(const FieldIntersection& both) const { combine(both, Rule::both); }
  void operator()(const FieldDifference& both) const { combine(both, Rule::only_first); }

  void operator()(const FieldOffset& of) const {
    const DistanceField& field = of.field;
    const double offset = of.distance / field.space().voxel_size;
    const double unknown = larger(result_->band() + std::fabs(offset) - field.band(), 0.0);
    const Drafting work = begin_draft(field.bricks(), unknown, /*is_field=*/true);
    run(work, 8, SeedFromFieldStep{{work.draft, operand_of(field)}, static_cast<float>(offset)});
    relax(work, unknown);
    end_draft(work, field.bricks(), FieldAccess::channels(field), -offset);
  }

  void operator()(const FieldRedistance& of) const {
    const DistanceField& field = of.field;
    const Drafting work =
        begin_draft(field.bricks(), larger(result_->band() - field.band(), 0.0), /*is_field=*/true);
    run(work, 8, SeedFromFieldStep{{work.draft, operand_of(field)}, 0});
    // The spare distances are not in use yet.
    auto* const inside = reinterpret_cast<std::uint64_t*>(work.spare_distances);
    run(work, 8, FindInsideStep{work.draft, work.draft.distances, 0, inside});
    run(work, 1, KnowSurfaceStep{work.draft, inside});
    relax(work, result_->band());
    run(work, 8, KeepAccurateStep{{work.draft, operand_of(field)}});
    end_draft(work, field.bricks(), FieldAccess::channels(field), 0);
  }

  void operator()(const Grid& grid) const {
    const Drafting work = begin_draft(grid, result_->band(), /*is_field=*/false);
    run(work, 1, SeedFromGridStep{work.draft, GridSource::of(grid)});
    relax(work, result_->band());
    end_draft(work, grid, {GridAccess::channels(grid)}, -0.5);
  }

 private:
  struct Drafting {
    const DistanceField* field;
    Draft draft;
    Steps* spare_distances;
  };

  template <class Operation>
  void combine(const Operation& operation, Rule rule) const {
    const double blend = operation.blend / result_->space().voxel_size;
    const auto prepared = [&](const FieldOperand& given) {
      if (const auto* const field = std::get_if<std::reference_wrapper<const DistanceField>>(&given)) {
        return operand_of(*field);
      }
      Operand shape{};
      shape.is_shape = true;
      shape.shape = rounded_box_of(result_->space(), given);
      shape.paint = {operation.paint.instance_id, kNoId, operation.paint.color};
      shape.reach = static_cast<float>(result_->band() + 1.3 * blend);
      return shape;
    };
    build({prepared(operation.a), prepared(operation.b), rule, static_cast<float>(blend), steps_per_voxel_},
          nullptr);
  }

  void build(const CombinedField& source, const BuildStatus* draft_status) const {
    build_table(*context_, scratch_->tables, *bricks_, source, source.b);
    for_each(*context_, 1, FinishStatusStep{GridAccess::status(*bricks_), nullptr, draft_status});
    for_each_team(*context_, GridAccess::limits(*bricks_).max_slots(),
                  FillCombinedStep{source, GridAccess::header(*bricks_), FieldAccess::distances(*bricks_),
                                   FieldAccess::channels(*result_)});
  }

  /// `reach` is how many voxels the result's band may go beyond the source's bricks.
  [[nodiscard]] Drafting begin_draft(const Grid& source, double reach, bool is_field) const {
    DistanceField& field = scratch_->draft_for(*context_, *result_);
    Grid& bricks = FieldAccess::bricks(field);
    const TableLimits limits = GridAccess::limits(bricks);
    Neighborhood* neighborhoods = nullptr;
    const Drafting work = scratch_->lay_out(*context_, [&](ScratchLayout& layout) {
      neighborhoods = layout.take<Neighborhood>(limits.capacity);
      const Draft draft{{GridAccess::header(bricks), neighborhoods},
                        FieldAccess::distances(bricks),
                        layout.take<std::uint64_t>(limits.capacity),
                        steps_per_voxel_};
      return Drafting{&field, draft, layout.take<Steps>(limits.max_indices())};
    });
    build_table(*context_, scratch_->tables, bricks,
                NearSource{GridSource::of(source), static_cast<std::int32_t>(std::ceil(reach)), is_field});
    for_each(*context_, std::size_t{Neighborhood::kBricks} * limits.max_slots(),
             FindNeighborsStep{work.draft.header, neighborhoods});
    return work;
  }

  template <class Step>
  void run(const Drafting& work, std::size_t steps_per_block, const Step& step) const {
    for_each(*context_, steps_per_block * work.field->capacity(), step);
  }

  /// Finds the distances up to some voxels beyond the known ones. A pass gains one step along an axis.
  void relax(const Drafting& work, double voxels) const {
    if (voxels == 0) return;
    RelaxStep step{work.draft, work.spare_distances};
    // An even number of passes leaves the result in the draft.
    const int passes = 2 * static_cast<int>(std::ceil(std::numbers::sqrt3 * voxels / 2)) + 2;
    for (int pass = 0; pass < passes; ++pass) {
      run(work, 16, step);
      std::swap(step.distances, step.relaxed);
    }
  }

  /// Copies the bricks that do reach into the band.
  void end_draft(const Drafting& work, const Grid& source, const FieldArrays& source_channels,
                 double source_distance) const {
    Operand draft = operand_of(*work.field);
    const BuildStatus* const status = std::exchange(draft.status, nullptr);
    build({draft, {}, Rule::either, 0, steps_per_voxel_}, status);
    if (!FieldAccess::channels(*result_).has_any() || !source_channels.has_any()) return;
    for_each(*context_, GridAccess::limits(*bricks_).max_indices(),
             TraceChannelsStep{GridAccess::header(*bricks_), FieldAccess::distances(*bricks_),
                               FieldAccess::channels(*result_), steps_per_voxel_, GridAccess::header(source),
                               source_channels, static_cast<float>(source_distance),
                               !GridAccess::limits(source).has_blocks});
  }

  const Context* context_;
  FieldScratch* scratch_;
  DistanceField* result_;
  Grid* bricks_;
  float steps_per_voxel_;
};

}  // namespace

void enqueue_from_grid(const Context& context, FieldScratch& scratch, DistanceField& field,
                       const Grid& grid) {
  FieldOperationRun(context, scratch, field)(grid);
}

void enqueue_operation(const Context& context, FieldScratch& scratch, DistanceField& result,
                       const FieldOperation& operation) {
  std::visit(FieldOperationRun(context, scratch, result), operation);
}

}  // namespace voxhood::detail
