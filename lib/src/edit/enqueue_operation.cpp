// Builds a grid from other grids: its table, and then its layers.
#include "edit/averaging.hpp"
#include "edit/build_table.hpp"
#include "edit/carry_sharers.hpp"
#include "edit/enqueue.hpp"
#include "edit/morphology.hpp"
#include "grid/layer_rebuild.hpp"
#include "layers/find_layer.hpp"

namespace voxhood::detail {
namespace {

/// Gives each voxel of the result the elements of its origin.
template <class Source>
struct CarryStep {
  Source source;
  const TableHeader* header;
  ColumnBatch batch;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Int3 voxel = BrickTable(header).voxel_with(static_cast<std::uint32_t>(index));
    const Origin origin = source.origin(voxel);
    batch.for_each([&](const Column& column) { column.put(index, voxel, origin); });
  }
};

class OperationRun {
 public:
  OperationRun(const Context& context, EditScratch& scratch, Grid& result, std::uint32_t spare_bricks = 0)
      : context_(&context), scratch_(&scratch), result_(&result), spare_bricks_(spare_bricks) {}

  void operator()(const Union& both) const { combine(both.a, both.b, CombinedSource::Rule::either); }
  void operator()(const Intersection& both) const { combine(both.a, both.b, CombinedSource::Rule::both); }
  void operator()(const Difference& both) const { combine(both.a, both.b, CombinedSource::Rule::only_first); }
  void operator()(const Dilation& of) const {
    run(NeighborhoodSource{GridSource::of(of.grid), false, of.adjacency == Adjacency::corners}, of.grid);
  }
  void operator()(const Erosion& of) const {
    run(NeighborhoodSource{GridSource::of(of.grid), true, of.adjacency == Adjacency::corners}, of.grid);
  }
  void operator()(const Coarsening& of) const {
    run(CoarsenedSource{GridSource::of(of.grid)}, of.grid);
    if (of.averages) enqueue_means(*context_, *result_, of.grid);
  }
  void operator()(const Selection& of) const {
    run(SelectedSource{GridSource::of(of.grid), of.flags.data(), of.flags.size(), of.keeps_interior},
        of.grid);
  }

  void copy(const Grid& grid) const {
    const CombinedSource source{GridSource::of(grid), {}, CombinedSource::Rule::either};
    combine_tables(source, grid, nullptr);
    fill_layers(source, grid, nullptr);
  }

 private:
  void combine(const Grid& a, const Grid& b, CombinedSource::Rule rule) const {
    const CombinedSource source{GridSource::of(a), GridSource::of(b), rule};
    combine_tables(source, a, &b);
    fill_layers(source, a, rule == CombinedSource::Rule::only_first ? nullptr : &b);
  }

  void combine_tables(const CombinedSource& source, const Grid& a, const Grid* b) const {
    const bool has_solid =
        is_solid(result_->mode()) || is_solid(a.mode()) || (b != nullptr && is_solid(b->mode()));
    if (source.rule == CombinedSource::Rule::either && !has_solid) {
      unite_surfaces(*context_, *scratch_, *result_, a, b, spare_bricks_);
    } else {
      build_table(*context_, *scratch_, *result_, source, source.b, spare_bricks_);
    }
  }

  template <class Source>
  void run(const Source& source, const Grid& operand) const {
    build_table(*context_, *scratch_, *result_, source, {}, spare_bricks_);
    fill_layers(source, operand, nullptr);
  }

  /// `second` is an operand that gives elements too, if there is one.
  template <class Source>
  void fill_layers(const Source& source, const Grid& first, const Grid* second) const {
    std::vector<LayerCopy> from_origin;
    std::vector<LayerCopy> from_second;
    std::vector<const Layer*> not_given;
    for (const Layer& layer : GridAccess::layers(*result_)) {
      const Layer* const in_first = find_counterpart(GridAccess::layers(first), layer);
      const Layer* const in_second =
          second != nullptr ? find_counterpart(GridAccess::layers(*second), layer) : nullptr;
      // A voxel's channels belong together, so they all come from its origin, even if the origin lacks some.
      if (in_first != nullptr || layer.channel != Channel::none) {
        from_origin.push_back(LayerCopy::into(layer, in_first, in_second));
      } else if (in_second != nullptr) {
        from_second.push_back(LayerCopy::into(layer, in_second));
      } else {
        not_given.push_back(&layer);
      }
    }
    const SizedTable table = GridAccess::sized_table(*result_);
    for (const ColumnBatch& batch : batches_of(from_origin)) {
      for_each(*context_, table.limits.max_indices(), CarryStep<Source>{source, table.header, batch});
    }
    if (second != nullptr) copy_matching_voxels(*context_, table, GridAccess::header(*second), from_second);
    restore_layers(*context_, *result_, not_given);
    if (result_->channels().instance_ids) {
      carry_sharers(first, second, std::is_same_v<Source, CoarsenedSource>);
    }
  }

  void carry_sharers(const Grid& first, const Grid* second, bool coarsens) const {
    const SharerWriter sharers(*context_, *result_, scratch_->packing.counters()->spill);
    for (const Grid* const operand : {&first, second}) {
      if (operand == nullptr || !operand->channels().instance_ids) continue;
      const bool may_lose_ids = coarsens || operand != &first;
      for_each(
          *context_, GridAccess::limits(*operand).max_slots(),
          CarrySharersStep{sharers, GridAccess::header(*operand), GridAccess::sharers(*operand),
                           may_lose_ids ? GridAccess::channels(*operand).instance_ids : nullptr, coarsens});
    }
    for_each(*context_, 1, sharers);
  }

  const Context* context_;
  EditScratch* scratch_;
  Grid* result_;
  std::uint32_t spare_bricks_;
};

}  // namespace

void enqueue_operation(const Context& context, EditScratch& scratch, Grid& result,
                       const Operation& operation) {
  std::visit(OperationRun(context, scratch, result), operation);
}

void enqueue_repack(const Context& context, EditScratch& scratch, Grid& result, const Grid& grid,
                    std::uint32_t spare_bricks) {
  OperationRun(context, scratch, result, spare_bricks).copy(grid);
}

void enqueue_indexing(const Context& context, EditScratch& scratch, Grid& result, const Grid& grid) {
  build_table(context, scratch, result, BrushSource{GridSource::of(grid), /*has_skin=*/true});
}

}  // namespace voxhood::detail
