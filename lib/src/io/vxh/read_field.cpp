// What a field's file must satisfy beyond a grid's. Queries index a brick's distances by cell, without
// looking at its mask, and negate them in 16 bits.
#include "field/field_access.hpp"
#include "grid/host_table.hpp"
#include "io/bytes.hpp"
#include "io/vxh/stored_grid.hpp"

namespace voxhood::detail::vxh {
namespace {

void check_blocks(const BrickTable& table) {
  for (std::uint32_t slot = 0; slot < table.slot_count(); ++slot) {
    const std::uint64_t voxels = table.slot(slot).voxel_mask();
    if (voxels != 0 && voxels != kAllCells) throw Error("a brick of its field lacks some of its voxels");
  }
}

void check_field_layers(std::span<const StoredLayer> stored, std::span<const Layer> expected) {
  const auto is_same = [](const StoredLayer& one, const Layer& other) {
    return one.channel == other.channel && one.info == other.info;
  };
  if (std::ranges::equal(stored, expected, is_same)) return;
  throw Error(
      "its layers are not a field's: any of instance_ids, triangle_ids, colors and velocities, and then "
      "distances");
}

void check_distances(std::string_view distances) {
  for (std::size_t offset = 0; offset < distances.size(); offset += sizeof(Steps)) {
    if (value_at<Steps>(distances, offset) < -kBandSteps) {
      throw Error("its distance at index " + std::to_string(offset / sizeof(Steps)) + " is out of range");
    }
  }
}

FieldChannels field_channels_in(std::span<const StoredLayer> layers) {
  const auto has = [&](Channel channel) {
    return std::ranges::find(layers, channel, &StoredLayer::channel) != layers.end();
  };
  const auto is_velocities = [](const StoredLayer& layer) { return layer.info.name == kVelocitiesLayer; };
  return {has(Channel::instance_ids), has(Channel::triangle_ids), has(Channel::colors),
          std::ranges::any_of(layers, is_velocities)};
}

}  // namespace

DistanceField field_from(const StoredGrid& stored, const BandRecord& band, const Buffer<std::byte>& table,
                         const io::ReadSettings& read_settings, Stream stream) {
  const GridSettings& grid = stored.settings;
  if (grid.mode != Mode::solid || !grid.channels.index || !stored.sharers.empty()) {
    throw Error("a field must have the mode solid, an index and no shared voxels");
  }
  check_blocks(BrickTable(&header_of(table)));

  DistanceField field({.space = grid.space,
                       .band = band.band,
                       .encloses = band.encloses == 1,
                       .sheet_thickness = band.sheet_thickness,
                       .channels = field_channels_in(stored.layers),
                       .load_factor = grid.load_factor,
                       .capacity = capacity_for(header_of(table), grid.load_factor, /*has_blocks=*/true),
                       .backend = read_settings.backend,
                       .memory = read_settings.memory},
                      stream);
  Grid& bricks = FieldAccess::bricks(field);
  check_field_layers(stored.layers, GridAccess::layers(bricks));
  check_distances(stored.layers.back().elements);

  set_table(bricks, table, stream);
  std::size_t part = 0;
  for (const StoredLayer& layer : stored.layers) {
    GridAccess::part(bricks, ++part).write(layer.elements.data(), layer.elements.size(), stream);
  }
  return field;
}

}  // namespace voxhood::detail::vxh
