#include "voxelize/pipeline.hpp"

#include "exec/reduce.hpp"
#include "grid/grid_access.hpp"
#include "grid/layer_rebuild.hpp"
#include "raster/build_steps.hpp"
#include "raster/rasterize.hpp"
#include "table/index_scan.hpp"
#include "voxelize/color/appearance_upload.hpp"
#include "voxelize/color/color_steps.hpp"
#include "voxelize/color/cut_out_passes.hpp"
#include "voxelize/passes_cpu.hpp"
#include "voxelize/point_step.hpp"
#include "voxelize/share_pass.hpp"
#include "voxelize/solid/repair.hpp"
#include "voxelize/solid/resolve.hpp"
#include "voxelize/solid/solid_pass.hpp"
#include "voxelize/surface_pass.hpp"

namespace voxhood::detail {
namespace {

class Pipeline {
 public:
  Pipeline(const Context& context, Grid& grid, const TriangleSource& triangles, const BuildArrays& arrays,
           Workspace::Counters* counters, const AppearanceSource& appearance = {})
      : context_(&context),
        grid_(&grid),
        mode_(grid.mode()),
        channels_(GridAccess::channels(grid)),
        arrays_(arrays),
        appearance_(appearance),
        job_(job_for(grid, triangles, arrays, counters)) {
    save_kept_layers(context, grid);
    begin_build(context, job_);
    check_appearance(context, job_, appearance);
  }

  void add_triangles() {
    if (job_.triangles.count() == 0) return;
    if (is_solid(mode_)) {
      repair_mesh(*context_, job_, arrays_.solid);
      find_sealed_space(*context_, job_, arrays_.solid);
      fill_solid();
      return;
    }
    with_cover([&]<class Cover>(Cover cover) {
      rasterize(*context_, SurfacePass<Cover>{job_, cover, arrays_.log});
    });
    if (!job_.takes_bounds) for_each_slot(MeasureStep{{job_.table}});
  }

  void add_points(const Locations& points) {
    points.with_scalar([&]<class Scalar>(Scalar) {
      reduce(*context_, points.array.count, PointStep<Scalar>{job_.table, points});
    });
    if (!is_solid(mode_) || job_.table.limits.has_index) return;
    for (std::uint32_t level = 0; level < DropFullStep::kEndLevel; ++level) {
      for_each_slot(DropFullStep{{job_.table}, level});
    }
  }

  void finish() {
    end_build(*context_, job_);
    const TableLimits& limits = job_.table.limits;
    if (!limits.has_index) return;
    write_index(*context_, job_.table.table, limits, arrays_.scan_scratch);
    if (arrays_.bids != nullptr) {
      for_each(*context_, limits.max_indices(), ClearBidsStep{job_.table.table, arrays_.bids});
      with_cover([&]<class Cover>(Cover cover) {
        rasterize(*context_, PaintPass<Cover>{job_, arrays_.bids, cover, arrays_.log});
      });
      for_each(*context_, arrays_.footprint_capacity, ShadeTriangleStep{job_, arrays_.shades});
    }
    Channels shaded = grid_->channels();
    if (arrays_.color_sums != nullptr) {
      paint_means(*context_, job_, appearance_, arrays_, *grid_);
      shaded.colors = false;
      channels_.colors = nullptr;
    }
    if (shaded.voxels || shaded.colors) {
      for_each(*context_, limits.max_indices(),
               ShadeStep<true>{job_, arrays_.bids, arrays_.shades, channels_});
    } else if (needs_triangles(shaded)) {
      for_each(*context_, limits.max_indices(),
               ShadeStep<false>{job_, arrays_.bids, arrays_.shades, channels_});
    }
    if (grid_->channels().instance_ids) find_sharers();
    restore_layers(*context_, *grid_, user_layers(*grid_));
  }

 private:
  template <class Step>
  void for_each_slot(const Step& step) {
    reduce(*context_, job_.table.scratch.slot_count(), step);
  }

  [[nodiscard]] bool has_cut_outs() const { return cuts_out(*grid_) && appearance_.has_transparency; }

  template <class Enqueue>
  void with_cover(Enqueue enqueue) {
    if (has_cut_outs()) {
      enqueue(CutOutCover{appearance_, mode_ == Mode::thin});
    } else if (mode_ == Mode::thin) {
      enqueue(WholeCover<Target::octahedron>{});
    } else {
      enqueue(WholeCover<Target::cube>{});
    }
  }

  void find_sharers() {
    if (!job_.triangles.has_several_instances() || job_.triangles.count() == 0) {
      context_->fill(GridAccess::sharers(*grid_), 0, sizeof(Sharers));
      return;
    }
    const SharerWriter sharers(*context_, *grid_, job_.table.scratch.spill());
    with_cover(
        [&]<class Cover>(Cover cover) { rasterize(*context_, SharePass<Cover>{job_, sharers, cover}); });
    for_each(*context_, 1, sharers);
  }

  void fill_solid() {
    const SolidArrays& arrays = arrays_.solid;
    context_->fill(arrays.winding_tables.data(), 0, arrays.winding_tables.size());
    const Windings windings(job_, arrays.windings, arrays.planes);
    if (has_cut_outs()) {
      rasterize(*context_, SolidPass<true, CutOutCover>{job_, windings, true, {appearance_, false}});
    } else if (mode_ == Mode::filled || job_.table.limits.has_index) {
      rasterize(*context_, SolidPass<true>{job_, windings, mode_ == Mode::filled});
    } else {
      rasterize(*context_, SolidPass<false>{job_, windings, false});
    }
    const WindingStep step{{job_.table}, windings, arrays.seals, &job_.counters->repair};
    for_each_slot(LinkStep{{step}});
    for_each_slot(ResolveCoarseStep{{step}});
    for_each_slot(ResolveFineStep{{step}});
    for_each_slot(DropCoarseStep{{step}});
  }

  const Context* context_;
  Grid* grid_;
  Mode mode_;
  ChannelArrays channels_;
  BuildArrays arrays_;
  AppearanceSource appearance_;
  BuildJob job_;
};

}  // namespace

BuildJob job_for(Grid& grid, const TriangleSource& triangles, const BuildArrays& arrays,
                 Workspace::Counters* counters) {
  const TableLimits limits = GridAccess::limits(grid);
  return {
      .table = {.counters = &counters->table,
                .scratch = {arrays.scratch_slots, limits.capacity, &counters->spill},
                .tile_states = arrays.tile_states,
                .tiles = tile_count(limits),
                .limits = limits,
                .table = GridAccess::header(grid),
                .status = GridAccess::status(grid)},
      .counters = &counters->footprints,
      .triangles = triangles,
      .footprints = arrays.footprints,
      .first_columns = arrays.first_columns,
      .origins = arrays.origins,
      .takes_bounds = grid.mode() == Mode::conservative && !cuts_out(grid),
      .takes_openness = is_solid(grid.mode()),
  };
}

void enqueue_build(const Context& context, Grid& grid, const TriangleSource& triangles,
                   const BuildArrays& arrays, Workspace::Counters* counters,
                   const AppearanceSource& appearance) {
  Pipeline pipeline(context, grid, triangles, arrays, counters, appearance);
  pipeline.add_triangles();
  pipeline.finish();
}

void enqueue_build(const Context& context, Grid& grid, const Locations& points, const BuildArrays& arrays,
                   Workspace::Counters* counters) {
  Pipeline pipeline(context, grid, {}, arrays, counters);
  pipeline.add_points(points);
  pipeline.finish();
}

void enqueue_footprints(const Context& context, Grid& grid, const TriangleSource& triangles,
                        const BuildArrays& arrays, Workspace::Counters* counters,
                        const AppearanceSource& appearance) {
  Pipeline(context, grid, triangles, arrays, counters, appearance).finish();
}

}  // namespace voxhood::detail
