// Version 1: a header, the table, and the channels that it names. It is only read.
#include "io/bytes.hpp"
#include "io/vxh/format.hpp"
#include "io/vxh/stored_grid.hpp"
#include "layers/channels.hpp"

namespace voxhood::detail::vxh {
namespace {

struct HeaderOfVersion1 {
  Start start;
  std::uint32_t mode;
  std::uint32_t channels;  ///< The index in bit 0, and then each Channel in the bit of its number.
  std::uint32_t reserved;
  GridSpace space;
  double load_factor;
};

static_assert(sizeof(HeaderOfVersion1) == 64);

constexpr std::uint32_t kChannelsOfVersion1 = 5;

}  // namespace

StoredGrid parse_version_1(std::string_view file) {
  if (file.size() < sizeof(HeaderOfVersion1) + sizeof(TableHeader)) {
    refuse_offset(file.size(), "it is truncated within the header");
  }
  const auto header = value_at<HeaderOfVersion1>(file, 0);
  const bool has_index = header.channels % 2 == 1;
  const bool are_channels_known =
      header.channels == 0 || (has_index && header.channels >> 1 >> kChannelsOfVersion1 == 0);
  if (header.mode > static_cast<std::uint32_t>(Mode::filled) || !are_channels_known || header.reserved != 0) {
    refuse_offset(offsetof(HeaderOfVersion1, mode), "the file is damaged: its mode or channels are unknown");
  }

  const auto table = value_at<TableHeader>(file, sizeof header);
  std::size_t end = sizeof header;
  const auto take = [&](std::size_t bytes) {
    const std::string_view part = file.substr(std::min(end, file.size()), bytes);
    end += bytes;
    return part;
  };
  StoredGrid stored{{.space = header.space,
                     .mode = static_cast<Mode>(header.mode),
                     .channels = {.index = has_index},
                     .load_factor = header.load_factor},
                    take(table_bytes(table)),
                    sizeof header,
                    {}};
  for (const ChannelName& entry : kChannels) {
    if ((header.channels >> static_cast<std::uint32_t>(entry.channel) & 1) == 0) continue;
    const LayerInfo info = layer_info_for(entry.channel);
    stored.layers.push_back({info, entry.channel, take(table.indexed_voxels * info.type.bytes())});
  }
  check_size_and_checksum(file, end + sizeof(Checksum));
  return stored;
}

}  // namespace voxhood::detail::vxh
