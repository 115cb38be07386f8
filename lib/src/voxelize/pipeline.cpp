#include "voxelize/pipeline.hpp"

#include "backend/executor.hpp"
#include "backend/reduce_each.hpp"
#include "grid/grid_access.hpp"
#include "table/index_scan.hpp"
#include "voxelize/passes.hpp"
#include "voxelize/point_step.hpp"
#include "voxelize/solid/caps.hpp"
#include "voxelize/solid/find_rims.hpp"
#include "voxelize/solid/resolve.hpp"
#include "voxelize/solid/welds.hpp"

namespace voxhood::detail {
namespace {

class Pipeline {
 public:
  Pipeline(Grid& grid, const TriangleSource& triangles, const BuildArrays& arrays,
           Workspace::Counters* counters, Stream stream)
      : executor_(&executor_for(grid.backend())),
        stream_(stream),
        mode_(grid.mode()),
        channels_(GridAccess::channels(grid)),
        arrays_(arrays),
        job_(job_for(grid, triangles, arrays, counters)) {}

  void add_triangles() {
    executor_->prepare(job_, stream_);
    if (job_.triangles.count() == 0) return;
    if (mode_ == Mode::conservative) {
      rasterize(SurfacePass<Target::cube>{job_});
    } else if (mode_ == Mode::thin) {
      rasterize(SurfacePass<Target::octahedron>{job_});
      for_each_slot(MeasureStep{{job_.table}});
    } else {
      device().fill(arrays_.to_zero.data(), 0, arrays_.to_zero.size(), stream_);
      cap_holes();
      fill_solid();
    }
  }

  void add_points(const Locations& points) {
    executor_->prepare(job_, stream_);
    points.with_scalar([&]<class Scalar>(Scalar) {
      reduce_each(device(), points.array.count, PointStep<Scalar>{job_.table, points}, stream_);
    });
    if (!is_solid(mode_) || job_.table.room.has_index) return;
    for (std::uint32_t level = 0; level < DropFullStep::kEndLevel; ++level) {
      for_each_slot(DropFullStep{{job_.table}, level});
    }
  }

  void finish() {
    executor_->pack(job_, stream_);
    const TableRoom& room = job_.table.room;
    if (!room.has_index) return;
    write_index(device(), job_.table.table, room, arrays_.scan_room, stream_);
    if (arrays_.bids != nullptr) {
      for_each(device(), room.most_indices(), ClearBidsStep{job_.table.table, arrays_.bids}, stream_);
      if (mode_ == Mode::thin) {
        rasterize(PaintPass<Target::octahedron>{job_, arrays_.bids});
      } else {
        rasterize(PaintPass<Target::cube>{job_, arrays_.bids});
      }
    }
    if (arrays_.bids != nullptr || channels_.voxels != nullptr) {
      for_each(device(), room.most_indices(), ShadeStep{job_, arrays_.bids, channels_}, stream_);
    }
  }

 private:
  Device& device() { return executor_->device(); }

  template <class Pass>
  void rasterize(const Pass& pass) {
    executor_->rasterize(AnyPass{pass}, stream_);
  }

  template <class Step>
  void for_each_slot(const Step& step) {
    reduce_each(device(), job_.table.scratch.slot_count(), step, stream_);
  }

  void cap_holes() {
    const RimRoom room = RimRoom::of(job_.triangles.count(), job_.table.room.capacity);
    const RimJob rims{job_,
                      {arrays_.faces, room.faces()},
                      {arrays_.edges, room.edges()},
                      {arrays_.joints, room.joints()},
                      {arrays_.cells, room.cells()},
                      arrays_.rims,
                      room.rims};
    const std::size_t ends = std::size_t{2} * room.rims;
    for_each(device(), std::size_t{3} * room.triangles, CountEdgesStep{rims}, stream_);
    for_each(device(), room.edges(), FindRimsStep{rims}, stream_);
    for_each(device(), ends, WeldStep{{{rims}}}, stream_);
    for_each(device(), ends, MoveEndsStep{{{rims}}}, stream_);
    for_each(device(), ends, JoinRimsStep{{rims}}, stream_);
    for_each(device(), room.rims, MeasureLoopsStep{{rims}}, stream_);
    for_each(device(), room.rims, ZipSlitsStep{{rims}}, stream_);
    for_each(device(), room.rims, AddCapsStep{{rims}}, stream_);
  }

  void fill_solid() {
    const Windings windings(job_, arrays_.windings, arrays_.planes);
    if (mode_ == Mode::filled || job_.table.room.has_index) {
      rasterize(SolidPass<true>{job_, windings, mode_ == Mode::filled});
    } else {
      rasterize(SolidPass<false>{job_, windings, false});
    }
    const WindingStep step{{job_.table}, windings};
    for_each_slot(LinkStep{{step}});
    for_each_slot(ResolveCoarseStep{{step}});
    for_each_slot(ResolveFineStep{{step}});
    for_each_slot(DropCoarseStep{{step}});
  }

  Executor* executor_;
  Stream stream_;
  Mode mode_;
  ChannelArrays channels_;
  BuildArrays arrays_;
  BuildJob job_;
};

}  // namespace

BuildJob job_for(Grid& grid, const TriangleSource& triangles, const BuildArrays& arrays,
                 Workspace::Counters* counters) {
  const TableRoom room = GridAccess::room(grid);
  return {
      .table = {.counters = &counters->table,
                .scratch = {arrays.scratch_slots, room.capacity, &counters->spill},
                .tile_states = arrays.tile_states,
                .tiles = tile_count(room),
                .room = room,
                .table = GridAccess::header(grid),
                .status = GridAccess::status(grid)},
      .counters = &counters->sweeps,
      .triangles = triangles,
      .sweeps = arrays.sweeps,
      .first_columns = arrays.first_columns,
      .origins = arrays.origins,
      .takes_reach = grid.mode() == Mode::conservative,
      .takes_openness = is_solid(grid.mode()),
  };
}

std::size_t index_scan_bytes(const Grid& grid) {
  return write_index(device_for(grid.backend()), nullptr, GridAccess::room(grid), {}, nullptr);
}

void enqueue_build(Grid& grid, const TriangleSource& triangles, const BuildArrays& arrays,
                   Workspace::Counters* counters, Stream stream) {
  Pipeline pipeline(grid, triangles, arrays, counters, stream);
  pipeline.add_triangles();
  pipeline.finish();
}

void enqueue_build(Grid& grid, const Locations& points, const BuildArrays& arrays,
                   Workspace::Counters* counters, Stream stream) {
  Pipeline pipeline(grid, {}, arrays, counters, stream);
  pipeline.add_points(points);
  pipeline.finish();
}

}  // namespace voxhood::detail
