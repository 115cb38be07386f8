#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "voxelize/color/color_sum.hpp"
#include "voxelize/shade.hpp"
#include "voxelize/solid/rim_job.hpp"
#include "voxelize/solid/seals.hpp"
#include "voxelize/solid/windings.hpp"
#include "voxhood/buffer.hpp"

namespace voxhood::detail {

/// A solid's stages come one after the other, so their arrays share one block.
struct SolidArrays {
  Seals seals;  ///< Outside that block.

  EdgeSlot* seen;
  std::uint32_t* sampled_corners;

  Rim* rims;
  std::uint32_t* irregular_faces;
  Sides* sides;
  Part* parts;
  Face* faces;
  std::uint32_t* part_links;
  FaceSlot* face_slots;
  EdgeSlot* edges;
  JointSlot* joints;
  CellSlot* cells;
  std::span<std::byte> repair_tables;  ///< The last six.

  std::span<std::byte> walls;
  std::uint32_t* region_links;

  BrickWinding* windings;
  HigherPlane* planes;
  std::span<std::byte> winding_tables;  ///< The last two.
};

/// The scratch arrays of one build. Those that it does not need are null or empty.
struct BuildArrays {
  std::uint32_t footprint_capacity;
  Footprint* footprints;
  std::uint32_t* first_columns;
  FootprintOrigin* origins;
  BrickSlot* scratch_slots;
  std::byte* tile_states;
  std::span<std::byte> scan_scratch;
  Bid* bids;
  ColorSum* color_sums;
  std::byte* upload_scratch;
  std::byte* appearance_scratch;
  SolidArrays solid;
  FragmentLog log;
  TriangleShades shades;
};

/// What a build's scratch memory depends on, beside the grid.
struct InputSize {
  std::uint32_t triangles = 0;
  std::size_t upload_bytes = 0;
  bool needs_origins = false;  ///< Even if the grid does not.
  std::size_t appearance_bytes = 0;
};

/// A Voxelizer's scratch memory. It only grows.
class Workspace {
 public:
  /// All that outlasts a build.
  struct Counters {
    TableCounters table;
    RasterCounters footprints;
    Spill spill;
  };

  /// Returns `workspace`, after replacing it if it is null or belongs to another Place.
  static Workspace& in(const Context& context, std::unique_ptr<Workspace>& workspace);

  explicit Workspace(const Context& context);

  [[nodiscard]] std::size_t bytes() const { return sizeof(Counters) + block_.size(); }
  [[nodiscard]] Counters* counters() { return counters_.data(); }

  /// Lays out a build, and grows if it has to.
  BuildArrays reserve(const Context& context, const Grid& grid, InputSize input);

  /// The same memory as one block, for work other than a build.
  std::byte* reserve_bytes(const Context& context, std::size_t bytes);

 private:
  Place place_;
  Buffer<Counters> counters_;
  Buffer<std::byte> block_;
};

}  // namespace voxhood::detail
