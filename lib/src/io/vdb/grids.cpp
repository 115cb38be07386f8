#include "io/vdb/grids.hpp"

#include "field/field_access.hpp"
#include "io/brick_walk.hpp"
#include "io/shown_colors.hpp"
#include "io/voxel_limits.hpp"
#include "io/writers.hpp"
#include "layers/srgb.hpp"

namespace voxhood::detail {
namespace {

/// OpenVDB takes a smaller scale for zero, and a larger distance is no float.
constexpr double kMinVdbVoxelSize = 1.5e-5;
constexpr double kMaxVdbVoxelSize = 1e30;

/// How many of a brick's eight corner blocks of 2x2x2 cells hold a set cell.
std::uint64_t used_octants(std::uint64_t mask) {
  constexpr std::uint64_t kLowest = cells_between<0>(0, 1) & cells_between<1>(0, 1) & cells_between<2>(0, 1);
  std::uint64_t count = 0;
  for (const int first_cell : {0, 2, 8, 10, 32, 34, 40, 42}) {
    count += (mask >> first_cell & kLowest) != 0 ? 1 : 0;
  }
  return count;
}

/// OpenVDB's nodes are dense, and have sides of 8, 128 and 4096 voxels. So scattered voxels are costly.
std::uint64_t vdb_tree_bytes(const BrickTable& table, std::size_t value_bytes) {
  const std::size_t entry_bytes = std::max(value_bytes, sizeof(void*));
  constexpr std::uint64_t kRootTileBytes = 80;
  std::uint64_t bytes = 0;
  for (std::uint32_t slot = 0; slot < table.slot_count(); ++slot) {
    const BrickSlot brick = table.slot(slot);
    if (brick.is_empty()) continue;
    const std::uint32_t side = side_of(BrickKey::of_order(brick.order));
    if (side == 16) bytes += used_octants(brick.mask) * 512 * value_bytes;
    if (side == 256) bytes += used_octants(brick.mask) * 4096 * entry_bytes;
    if (side == 4096) bytes += 32768 * entry_bytes;
  }
  return bytes + table.voxel_count() / (1ULL << 36) * kRootTileBytes;
}

/// OpenVDB's registry makes the grid, which spares compiling all its virtual functions here.
template <class VdbGrid>
VdbGrid::Ptr new_vdb_grid(const char* name, const GridSpace& space) {
  openvdb::initialize();
  auto grid = std::static_pointer_cast<VdbGrid>(openvdb::GridBase::createGrid(VdbGrid::gridType()));
  grid->setName(name);
  grid->setCreator("voxhood");
  grid->setTransform(openvdb::math::Transform::createLinearTransform(space.voxel_size));
  // OpenVDB's integer coordinates are the voxels' centres.
  const Double3 center = space.center_of({});
  grid->transform().postTranslate({center.x, center.y, center.z});
  return grid;
}

VdbGrids new_vdb_grids(const HostGrid& host, const char* name) {
  const GridSpace& space = host.grid().space();
  if (space.voxel_size < kMinVdbVoxelSize || space.voxel_size > kMaxVdbVoxelSize) {
    throw Error("OpenVDB takes only voxel sizes from 1.5e-5 to 1e30; use other units");
  }
  const bool has_colors = host.grid().channels().colors;
  check_limit(vdb_tree_bytes(host.table(), sizeof(float)) +
                  (has_colors ? vdb_tree_bytes(host.table(), sizeof(openvdb::Vec3s)) : 0),
              kMaxVdbTreeBytes, "bytes of OpenVDB's nodes", kUseVxh);
  return {new_vdb_grid<openvdb::FloatGrid>(name, space),
          has_colors ? new_vdb_grid<openvdb::Vec3SGrid>("color", space) : nullptr};
}

openvdb::Coord coord_of(Int3 voxel) { return {voxel.x, voxel.y, voxel.z}; }

openvdb::CoordBBox box_of(BrickKey key) {
  return openvdb::CoordBBox::createCube(coord_of(key.voxel(0)), static_cast<std::int32_t>(side_of(key)));
}

openvdb::Vec3s vdb_color(Color color) {
  const auto share = [](std::uint8_t srgb) { return static_cast<float>(light_of(srgb)) / kFullLight; };
  return {share(color.red), share(color.green), share(color.blue)};
}

/// Filling a box invalidates accessors, so full cells have a pass of their own.
template <class Visit>
void for_each_full_cell(const BrickTable& table, Visit visit) {
  for_each_part(table, [](const Brick& /*brick*/) {}, visit);
}

/// Calls visit(Int3) for each voxel outside the full cells.
template <class Visit>
void for_each_stored_voxel(const HostGrid& grid, Progress& progress, Visit visit) {
  std::uint64_t done = 0;
  const auto visit_brick = [&](const Brick& brick) {
    for_each_cell(brick.mask, [&](std::uint32_t cell) { visit(brick.key.voxel(cell)); });
    progress.at(++done, grid.header().bricks);
  };
  for_each_part(grid.table(), visit_brick, [](BrickKey /*full*/) {});
}

/// Turns the nodes of one value into tiles.
void prune(openvdb::GridBase& grid) { grid.pruneGrid(); }

}  // namespace

VdbGrids vdb_grids_of_voxels(const HostGrid& grid, Progress& progress) {
  VdbGrids grids = new_vdb_grids(grid, "density");
  grids.values->setGridClass(openvdb::GRID_FOG_VOLUME);
  progress.start_part(0.3);
  for_each_full_cell(grid.table(), [&](BrickKey full) { grids.values->tree().root().fill(box_of(full), 1); });
  auto density = grids.values->getAccessor();
  for_each_stored_voxel(grid, progress, [&](Int3 voxel) { density.setValue(coord_of(voxel), 1); });
  prune(*grids.values);
  if (!grids.colors) return grids;

  progress.start_part(0.8);
  ShownColors shown(grid);
  for_each_full_cell(grid.table(), [&](BrickKey full) {
    grids.colors->tree().root().fill(box_of(full), vdb_color(shown.of(full.voxel(0))));
  });
  auto colors = grids.colors->getAccessor();
  for_each_stored_voxel(grid, progress,
                        [&](Int3 voxel) { colors.setValue(coord_of(voxel), vdb_color(shown.of(voxel))); });
  prune(*grids.colors);
  return grids;
}

VdbGrids vdb_grids_of_field(const HostGrid& bricks, const FieldSettings& settings, Progress& progress) {
  VdbGrids grids = new_vdb_grids(bricks, "surface");
  const double band = settings.band * settings.space.voxel_size;
  const auto background = static_cast<float>(band);
  // Unsigned distances bound nothing.
  if (settings.encloses || settings.sheet_thickness > 0) grids.values->setGridClass(openvdb::GRID_LEVEL_SET);
  auto& root = grids.values->tree().root();
  root.setBackground(background, /*updateChildNodes=*/false);
  for_each_full_cell(bricks.table(),
                     [&](BrickKey full) { root.fill(box_of(full), -background, /*active=*/false); });

  const LayerView stored = bricks.grid().layer<Steps>(kDistancesLayer);
  auto distances = grids.values->getAccessor();
  progress.start_part(0.4);
  for_each_stored_voxel(bricks, progress, [&](Int3 voxel) {
    const Steps steps = stored.at_voxel(voxel);
    if (is_in_band(steps)) {
      distances.setValue(coord_of(voxel), static_cast<float>(band * steps / kBandSteps));
    } else if (steps < 0) {
      distances.setValueOff(coord_of(voxel), -background);
    }
  });
  prune(*grids.values);
  if (!grids.colors) return grids;

  ShownColors shown(bricks);
  auto colors = grids.colors->getAccessor();
  progress.start_part(0.8);
  for_each_stored_voxel(bricks, progress, [&](Int3 voxel) {
    if (is_in_band(stored.at_voxel(voxel))) colors.setValue(coord_of(voxel), vdb_color(shown.of(voxel)));
  });
  return grids;
}

}  // namespace voxhood::detail
