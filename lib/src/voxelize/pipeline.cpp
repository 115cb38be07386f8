#include "voxelize/pipeline.hpp"

#include "exec/reduce.hpp"
#include "grid/grid_access.hpp"
#include "grid/layer_rebuild.hpp"
#include "raster/build_steps.hpp"
#include "raster/rasterize.hpp"
#include "table/index_scan.hpp"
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
           Workspace::Counters* counters)
      : context_(&context),
        grid_(&grid),
        mode_(grid.mode()),
        channels_(GridAccess::channels(grid)),
        arrays_(arrays),
        job_(job_for(grid, triangles, arrays, counters)) {
    save_kept_layers(context, grid);
    begin_build(context, job_);
  }

  void add_triangles() {
    if (job_.triangles.count() == 0) return;
    if (mode_ == Mode::conservative) {
      rasterize(*context_, SurfacePass<Target::cube>{job_});
    } else if (mode_ == Mode::thin) {
      rasterize(*context_, SurfacePass<Target::octahedron>{job_});
      for_each_slot(MeasureStep{{job_.table}});
    } else {
      repair_mesh(*context_, job_, arrays_.solid);
      find_sealed_space(*context_, job_, arrays_.solid);
      fill_solid();
    }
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
      if (mode_ == Mode::thin) {
        rasterize(*context_, PaintPass<Target::octahedron>{job_, arrays_.bids});
      } else {
        rasterize(*context_, PaintPass<Target::cube>{job_, arrays_.bids});
      }
    }
    if (grid_->channels().voxels || needs_triangles(grid_->channels())) {
      for_each(*context_, limits.max_indices(), ShadeStep{job_, arrays_.bids, channels_});
    }
    if (grid_->channels().instance_ids) find_sharers();
    restore_layers(*context_, *grid_, user_layers(*grid_));
  }

 private:
  template <class Step>
  void for_each_slot(const Step& step) {
    reduce(*context_, job_.table.scratch.slot_count(), step);
  }

  void find_sharers() {
    if (!job_.triangles.has_several_instances() || job_.triangles.count() == 0) {
      context_->fill(GridAccess::sharers(*grid_), 0, sizeof(Sharers));
      return;
    }
    const SharerWriter sharers(*context_, *grid_, job_.table.scratch.spill());
    if (mode_ == Mode::thin) {
      rasterize(*context_, SharePass<Target::octahedron>{job_, sharers});
    } else {
      rasterize(*context_, SharePass<Target::cube>{job_, sharers});
    }
    for_each(*context_, 1, sharers);
  }

  void fill_solid() {
    const SolidArrays& arrays = arrays_.solid;
    context_->fill(arrays.winding_tables.data(), 0, arrays.winding_tables.size());
    const Windings windings(job_, arrays.windings, arrays.planes);
    if (mode_ == Mode::filled || job_.table.limits.has_index) {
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
      .takes_bounds = grid.mode() == Mode::conservative,
      .takes_openness = is_solid(grid.mode()),
  };
}

void enqueue_build(const Context& context, Grid& grid, const TriangleSource& triangles,
                   const BuildArrays& arrays, Workspace::Counters* counters) {
  Pipeline pipeline(context, grid, triangles, arrays, counters);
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
                        const BuildArrays& arrays, Workspace::Counters* counters) {
  Pipeline(context, grid, triangles, arrays, counters).finish();
}

}  // namespace voxhood::detail
