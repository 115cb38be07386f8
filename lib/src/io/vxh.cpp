// The project's own format; docs/files.md gives the layout. A checksum finds damage, but anybody can compute
// one. So the reader packs the file's bricks anew, and takes the table only if that gives the same bytes.
#include <zlib.h>

#include <utility>

#include "grid/host_table.hpp"
#include "io/brick_walk.hpp"
#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/parsers.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {
namespace {

constexpr std::uint32_t kVersion = 1;

/// From the lowest bit up. All but the first have an array.
constexpr std::array kChannelBits{&Channels::index,        &Channels::voxels,  &Channels::instance_ids,
                                  &Channels::triangle_ids, &Channels::normals, &Channels::colors};

struct FileHeader {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t mode;
  std::uint32_t channels;
  std::uint32_t reserved;
  GridSpace space;
  double load_factor;
};

static_assert(sizeof(FileHeader) == 64);

using Checksum = std::uint32_t;

Checksum checksum_of(std::string_view bytes, Checksum before = 0) {
  return static_cast<Checksum>(crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

GridSettings settings_of(const FileHeader& header) {
  const bool are_channels_known =
      header.channels == 0 || (header.channels % 2 == 1 && header.channels >> kChannelBits.size() == 0);
  if (header.mode > static_cast<std::uint32_t>(Mode::filled) || !are_channels_known || header.reserved != 0) {
    refuse_offset(offsetof(FileHeader, mode), "the file is damaged: its mode or channels are unknown");
  }
  GridSettings settings{.space = header.space,
                        .mode = static_cast<Mode>(header.mode),
                        .load_factor = header.load_factor,
                        .capacity = 0,
                        .backend = Backend::cpu};
  for (std::size_t bit = 0; bit < kChannelBits.size(); ++bit) {
    settings.channels.*kChannelBits[bit] = (header.channels >> bit & 1) != 0;
  }
  return settings;
}

void check_start(std::string_view file) {
  if (!kVxhMagic.starts_with(file.substr(0, kVxhMagic.size()))) {
    refuse_offset(4, "the magic number is damaged, as by a transfer as text");
  }
  if (file.size() < sizeof(FileHeader) + sizeof(TableHeader)) {
    refuse_offset(file.size(), "it is truncated within the header");
  }
  if (const auto version = value_at<FileHeader>(file, 0).version; version != kVersion) {
    refuse_offset(offsetof(FileHeader, version), "it is of version " + std::to_string(version) +
                                                     ", and this release reads up to version " +
                                                     std::to_string(kVersion));
  }
}

/// The table and the channels, once their sizes and the checksum agree. `empty` has the file's channels.
std::vector<std::string_view> checked_parts(std::string_view file, const Grid& empty) {
  const auto table = value_at<TableHeader>(file, sizeof(FileHeader));
  std::vector<std::string_view> parts;
  std::size_t end = sizeof(FileHeader);
  for (std::size_t part = 0; part < kChannelBits.size(); ++part) {
    const std::size_t bytes = GridAccess::used_bytes(empty, table, part);
    parts.push_back(file.substr(std::min(end, file.size()), bytes));
    end += bytes;
  }
  if (end + sizeof(Checksum) != file.size()) {
    refuse_offset(std::min(end, file.size()), "it is truncated or damaged: the header claims " +
                                                  std::to_string(end + sizeof(Checksum)) +
                                                  " bytes, but there are " + std::to_string(file.size()));
  }
  if (value_at<Checksum>(file, end) != checksum_of(file.substr(0, end))) {
    refuse_offset(end, "the checksum is wrong: the file is damaged");
  }
  return parts;
}

Buffer<std::byte> checked_table(std::string_view stored, const GridSettings& settings) {
  const auto header = value_at<TableHeader>(stored, 0);
  const std::size_t first_slot = table_bytes(header.start.buckets, 0, false);
  std::vector<BrickSlot> bricks;
  for (std::size_t slot = 0; slot < header.size.slots; ++slot) {
    const auto brick = value_at<BrickSlot>(stored, first_slot + slot * sizeof(BrickSlot));
    if (!brick.is_empty()) bricks.push_back(brick);
  }
  Buffer<std::byte> table = pack_table(std::move(bricks), settings.load_factor, settings.channels.index);
  const std::string_view packed(reinterpret_cast<const char*>(table.data()), table.size());
  if (packed != stored) {
    const auto offset = static_cast<std::size_t>(std::ranges::mismatch(stored, packed).in1 - stored.begin());
    refuse_offset(sizeof(FileHeader) + offset, "the table is not the one that its bricks give");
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

}  // namespace

Grid parse_vxh(std::string_view file, const io::ReadSettings& settings, Stream stream) {
  check_start(file);
  GridSettings stored = settings_of(value_at<FileHeader>(file, 0));
  const std::vector<std::string_view> parts = checked_parts(file, Grid(stored));
  const Buffer<std::byte> table = checked_table(parts[0], stored);
  if (header_of(table).has_full_cells != 0 && stored.mode < Mode::solid) {
    throw Error("its table has full cells, but its mode is not a solid one");
  }
  check_voxel_channel(parts[1], BrickTable(&header_of(table)));

  stored.backend = settings.backend;
  stored.memory = settings.memory;
  Grid grid = grid_with(table, stored, stream);
  for (std::size_t part = 1; part < parts.size(); ++part) {
    GridAccess::part(grid, part).write(parts[part].data(), parts[part].size(), stream);
  }
  return grid;
}

void write_vxh(const HostGrid& grid, Output& output, Progress& /*progress*/) {
  const Grid& own = grid.grid();
  FileHeader header{value_at<std::array<char, 8>>(kVxhMagic, 0),
                    kVersion,
                    static_cast<std::uint32_t>(own.mode()),
                    0,
                    0,
                    own.space(),
                    GridAccess::room(own).load_factor};
  std::uint64_t bytes = sizeof header + sizeof(Checksum);
  for (std::size_t bit = 0; bit < kChannelBits.size(); ++bit) {
    header.channels |= own.channels().*kChannelBits[bit] ? 1U << bit : 0;
    bytes += GridAccess::used_bytes(own, grid.header(), bit);
  }
  check_limit(bytes, kMostFileBytes, "bytes", "; use larger voxels or fewer channels");

  output.put(bytes_of(header));
  Checksum checksum = checksum_of(bytes_of(header));
  for (std::size_t part = 0; part < kChannelBits.size(); ++part) {
    const std::size_t used = GridAccess::used_bytes(own, grid.header(), part);
    if (used == 0) continue;
    const std::string_view array(GridAccess::part(own, part).data<char>(), used);
    output.put_large(array);
    checksum = checksum_of(array, checksum);
  }
  output.put(bytes_of(checksum));
}

}  // namespace voxhood::detail
