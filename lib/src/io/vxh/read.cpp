// A checksum detects damage, but not a crafted file. So the reader packs the file's bricks again, and accepts
// the table only if that gives the same bytes.
#include <utility>

#include "grid/grid_access.hpp"
#include "grid/host_table.hpp"
#include "io/bytes.hpp"
#include "io/parsers.hpp"
#include "io/vxh/format.hpp"
#include "io/vxh/stored_grid.hpp"
#include "layers/find_layer.hpp"

namespace voxhood::detail {
namespace {

vxh::StoredGrid parse_any_version(std::string_view file) {
  if (!kVxhMagic.starts_with(file.substr(0, kVxhMagic.size()))) {
    refuse_offset(4, "the magic number is damaged, as by a transfer as text");
  }
  if (file.size() < sizeof(vxh::Start)) refuse_offset(file.size(), "it is truncated within the header");
  const std::uint32_t version = value_at<vxh::Start>(file, 0).version;
  if (version == 1) return vxh::parse_version_1(file);
  if (version == 2) return vxh::parse_version_2(file);
  refuse_offset(offsetof(vxh::Start, version), "it is of version " + std::to_string(version) +
                                                   ", and this release reads up to version " +
                                                   std::to_string(vxh::kVersion));
}

/// Throws as Grid does if a setting is out of range. The packer divides by the load factor.
void check_settings(GridSettings settings) {
  settings.capacity = 0;
  settings.backend = Backend::cpu;
  const Grid trial(settings);
}

Buffer<std::byte> checked_table(const vxh::StoredGrid& grid) {
  const std::string_view stored = grid.table;
  const auto header = value_at<TableHeader>(stored, 0);
  const std::size_t first_slot = table_bytes(header.start.buckets, 0, false);
  std::vector<BrickSlot> bricks;
  for (std::size_t slot = 0; slot < header.size.slots; ++slot) {
    const auto brick = value_at<BrickSlot>(stored, first_slot + slot * sizeof(BrickSlot));
    if (!brick.is_empty()) bricks.push_back(brick);
  }
  Buffer<std::byte> table =
      pack_table(std::move(bricks), grid.settings.load_factor, grid.settings.channels.index);
  const std::string_view packed(reinterpret_cast<const char*>(table.data()), table.size());
  if (packed != stored) {
    const auto offset = static_cast<std::size_t>(std::ranges::mismatch(stored, packed).in1 - stored.begin());
    refuse_offset(grid.table_offset + offset, "the table is not the one that its bricks give");
  }
  return table;
}

void check_voxel_channel(std::string_view channel, const BrickTable& table) {
  std::size_t offset = 0;
  for (std::uint32_t slot = 0; slot < table.slot_count() && !channel.empty(); ++slot) {
    const BrickSlot brick = table.slot(slot);
    for_each_cell(brick.voxel_mask(), [&](std::uint32_t cell) {
      if (value_at<Int3>(channel, std::exchange(offset, offset + sizeof(Int3))) !=
          BrickKey::of_order(brick.order).voxel(cell)) {
        throw Error("its channel of voxels does not agree with its table");
      }
    });
  }
}

Grid grid_from(const vxh::StoredGrid& stored, const Buffer<std::byte>& table,
               const io::ReadSettings& read_settings, Stream stream) {
  GridSettings settings = stored.settings;
  if (header_of(table).has_full_cells != 0 && settings.mode < Mode::solid) {
    throw Error("its table has full cells, but its mode is not a solid one");
  }
  for (const vxh::StoredLayer& layer : stored.layers) {
    if (layer.channel != Channel::none) settings.channels.*entry_of(layer.channel).is_kept = true;
    if (layer.channel == Channel::voxels) check_voxel_channel(layer.elements, BrickTable(&header_of(table)));
  }

  settings.backend = read_settings.backend;
  settings.memory = read_settings.memory;
  Grid grid = grid_with(table, settings, stream);
  std::size_t part = 0;
  for (const vxh::StoredLayer& layer : stored.layers) {
    if (layer.channel == Channel::none) {
      check_new_layer(GridAccess::layers(grid), layer.info);
      GridAccess::append_layer(context_of(grid, stream), grid, layer.info);
    } else {
      GridAccess::rename_channel(grid, layer.channel, layer.info.name);
    }
    GridAccess::part(grid, ++part).write(layer.elements.data(), layer.elements.size(), stream);
  }
  set_sharers(grid, BrickTable(&header_of(table)), stored.sharers, stream);
  return grid;
}

}  // namespace

void vxh::check_size_and_checksum(std::string_view file, std::uint64_t claimed_bytes) {
  if (claimed_bytes != file.size()) {
    refuse_offset(std::min<std::uint64_t>(claimed_bytes, file.size()),
                  "it is truncated or damaged: the header claims " + std::to_string(claimed_bytes) +
                      " bytes, but there are " + std::to_string(file.size()));
  }
  const std::size_t end = file.size() - sizeof(Checksum);
  if (value_at<Checksum>(file, end) != checksum_of(file.substr(0, end))) {
    refuse_offset(end, "the checksum is wrong: the file is damaged");
  }
}

io::Contents parse_vxh(std::string_view file, const io::ReadSettings& settings, Stream stream) {
  const vxh::StoredGrid stored = parse_any_version(file);
  check_settings(stored.settings);
  const Buffer<std::byte> table = checked_table(stored);
  if (stored.band) return vxh::field_from(stored, *stored.band, table, settings, stream);
  return grid_from(stored, table, settings, stream);
}

}  // namespace voxhood::detail
