// The order of the steps from triangles to a field. All of it only enqueues.
#include <algorithm>
#include <cmath>

#include "exec/buffers.hpp"
#include "exec/reduce.hpp"
#include "exec/scan.hpp"
#include "field/band/anchors.hpp"
#include "field/band/list_steps.hpp"
#include "field/band/measure_cpu.hpp"
#include "field/band/shade_nearest.hpp"
#include "field/band/sign_steps.hpp"
#include "field/enqueue.hpp"
#include "raster/build_steps.hpp"
#include "table/index_scan.hpp"
#include "voxelize/pipeline.hpp"
#include "voxhood/detail/exec/for_each_team.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"

#ifdef __CUDACC__
#include "field/band/measure_gpu.cuh"
#endif

namespace voxhood::detail {
namespace {

#ifdef __CUDACC__
void fill_entries(Gpu on, const FillEntryStep& step) { reduce(on, BandLimits::kMaxEntries, step); }

void start_distances(Gpu on, const BandJob& job) {
  for_each(on, std::size_t{8} * job.table.limits.max_slots(), SignStep{job});
}

void find_anchors(Gpu on, const BandJob& job) { for_each_team(on, job.limits.chunks, FindAnchorsStep{job}); }
#endif

/// What triangles of one voxel take on average, or what the builder has met and a margin, if that is more.
std::uint32_t entries_for(const FieldScratch& scratch, const FieldSettings& settings,
                          std::uint32_t triangles) {
  const double tiles_along = 1 + (2 * settings.band + settings.sheet_thickness + 1) / kTileSide;
  const double expected = std::ceil(tiles_along * tiles_along * tiles_along) * triangles;
  const double known = scratch.known_entries > expected ? 1.125 * scratch.known_entries : 0;
  return static_cast<std::uint32_t>(std::min<double>(std::max(expected, known), BandLimits::kMaxEntries));
}

BandLimits band_limits(const Context& context, const FieldSettings& settings, std::uint32_t for_triangles,
                       std::uint32_t footprints) {
  const std::uint32_t entries = for_triangles + BandLimits::kEntriesPerCapacity * settings.capacity;
  const std::uint32_t length = on_backend(context, [](auto backend) { return chunk_length(backend); });
  // Each tile has a brick of its own, so half of the capacity at most are tiles.
  const std::uint32_t chunks = entries / length + settings.capacity / 2 + 1;
  const bool prunes =
      settings.band + (settings.encloses ? 0 : settings.sheet_thickness / 2) >= kMinReachToPrune;
  return {footprints, for_triangles, entries, chunks, length, prunes ? settings.capacity : 0};
}

struct BandScratch {
  BandArrays arrays;
  std::span<std::byte> zeroed;
  std::span<std::byte> scan;
  std::uint32_t* nearest;  ///< For each index; see NearestJob. Null for a field without channels.
};

BandScratch lay_out_band(const Context& context, const BandLimits& limits, const DistanceField& field,
                         ScratchLayout& layout) {
  const std::uint32_t slots = ScratchTable::slots_for(field.capacity());
  BandScratch scratch{};
  BandArrays& arrays = scratch.arrays;
  arrays.counters = layout.take<BandCounters>(1);
  arrays.tile_lists = layout.take<std::uint32_t>(slots);
  arrays.anchors = layout.take<std::uint64_t>(limits.anchors);
  scratch.zeroed = layout.since(0);
  arrays.first_entries = layout.take<std::uint32_t>(limits.footprints);
  arrays.kinds = layout.take<TriangleKind>(limits.footprints);
  arrays.entries = layout.take<TileEntry>(limits.entries);
  arrays.ranks = layout.take<std::uint32_t>(limits.entries);
  arrays.lists = layout.take<std::uint32_t>(limits.entries);
  arrays.tiles = layout.take<std::uint32_t>(slots);
  arrays.chunks = layout.take<Chunk>(limits.chunks);
  scratch.scan = layout.take_bytes(scan_bytes<SumInPlace>(context, limits.footprints));
  // Any channel of four bytes can hold the numbers until they are shaded. Velocities would overwrite others'.
  if (needs_triangles(field.bricks().channels())) {
    scratch.nearest = GridAccess::layers(field.bricks()).front().elements.data<std::uint32_t>();
  } else if (field.settings().channels.velocities) {
    scratch.nearest = layout.take<std::uint32_t>(GridAccess::limits(field.bricks()).max_indices());
  }
  return scratch;
}

void fill_channels(const Context& context, const BandJob& job, const BuildJob& solid,
                   const VelocitySource& velocities, const AppearanceSource& appearance,
                   std::uint32_t* nearest, const FieldArrays& channels) {
  const std::size_t indices = job.table.limits.max_indices();
  context.fill(nearest, 0, indices * sizeof(std::uint32_t));
  if (indices == 0) return;
  on_backend(context, [&](auto backend) {
    for (const TriangleKind kind : {TriangleKind::of_solid, TriangleKind::sheet}) {
      find_nearest(backend, NearestJob{job, solid.origins, nearest}, kind);
    }
  });
  if (appearance.of_meshes != nullptr) {
    for_each(context, indices,
             ShadeNearestStep<true>{job.table.table, solid, velocities, appearance, nearest, channels});
  } else {
    for_each(context, indices,
             ShadeNearestStep<false>{job.table.table, solid, velocities, {}, nearest, channels});
  }
}

}  // namespace

void enqueue_band(const Context& context, FieldScratch& scratch, DistanceField& field,
                  const TriangleSource& triangles, const VelocitySource& velocities,
                  const AppearanceSource& appearance, const BuildArrays& solid_arrays) {
  const FieldSettings settings = field.settings();
  Grid& bricks = FieldAccess::bricks(field);
  const BandLimits limits = band_limits(context, settings, entries_for(scratch, settings, triangles.count()),
                                        solid_arrays.footprint_capacity);
  const BandScratch band = scratch.lay_out(
      context, [&](ScratchLayout& layout) { return lay_out_band(context, limits, field, layout); });
  const BuildArrays packing = scratch.tables.packing.reserve(context, bricks, {});

  Grid& solid = scratch.solid();
  Workspace::Counters* const solid_counters = scratch.solid_workspace.counters();
  context.fill(band.zeroed.data(), 0, band.zeroed.size());
  if (settings.encloses) {
    enqueue_build(context, solid, triangles, solid_arrays, solid_counters, appearance);
  } else {
    enqueue_footprints(context, solid, triangles, solid_arrays, solid_counters, appearance);
  }

  const BuildJob solid_job = job_for(solid, triangles, solid_arrays, solid_counters);
  const BuildJob table_job = job_for(bricks, {}, packing, scratch.tables.packing.counters());
  const double steps_per_voxel = kBandSteps / settings.band;
  const BandJob job{band.arrays,
                    table_job.table,
                    limits,
                    solid_job.footprints,
                    solid_job.counters,
                    solid_job.table.table,
                    FieldAccess::distances(bricks),
                    static_cast<float>(settings.band),
                    static_cast<float>(settings.sheet_thickness / 2),
                    static_cast<float>(PlaneTriangle::kUnit * steps_per_voxel),
                    static_cast<float>(1 / (PlaneTriangle::kUnit * steps_per_voxel)),
                    static_cast<float>(settings.sheet_thickness / 2 * steps_per_voxel),
                    settings.encloses ? TriangleKind::of_solid : TriangleKind::sheet};
  const std::uint32_t slots = job.table.scratch.slot_count();

  begin_build(context, table_job);
  reduce(context, limits.footprints, CountTilesStep{job, triangles, solid_job.origins, settings.encloses});
  scan(context, limits.footprints, SumInPlace{job.first_entries}, band.scan);
  for_each(context, 1, RequireCapacityStep{job, solid_job.table.status});
  on_backend(context, [&](auto backend) { fill_entries(backend, FillEntryStep{{job}}); });
  reduce(context, std::size_t{64} * slots, OpenTilesStep{{job}});
  for_each(context, limits.entries, ListEntryStep{job});
  reduce(context, slots, AddFullCellsStep{{job.table}, job.solid});
  end_build(context, table_job);
  write_index(context, job.table.table, job.table.limits, packing.scan_scratch);
  for_each(context, 1, FinishStatusStep{job.table.status, solid_job.table.status});

  on_backend(context, [&](auto backend) {
    start_distances(backend, job);
    if (job.anchors != nullptr) find_anchors(backend, job);
    if (settings.encloses) measure(backend, job, TriangleKind::of_solid);
    measure(backend, job, TriangleKind::sheet);
  });
  if (settings.channels != FieldChannels{}) {
    fill_channels(context, job, solid_job, velocities, appearance, band.nearest,
                  FieldAccess::channels(field));
  }
}

}  // namespace voxhood::detail
