// What a .vxh file of any version holds. The bytes stay in the file.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "grid/sharer_list.hpp"
#include "io/vxh/format.hpp"
#include "voxhood/io/read.hpp"

namespace voxhood::detail::vxh {

struct StoredLayer {
  LayerInfo info;
  Channel channel;
  std::string_view elements;
};

/// The table has as many bytes as its header says, and each layer an element for each index. Nothing else
/// about the table has been checked.
struct StoredGrid {
  GridSettings settings;
  std::string_view table;
  std::size_t table_offset;
  std::vector<StoredLayer> layers;  ///< The channels come first, in their order.
  std::vector<ListedSharer> sharers{};
  std::optional<BandRecord> band{};  ///< If the grid is a field's bricks.
};

StoredGrid parse_version_1(std::string_view file);
StoredGrid parse_version_2(std::string_view file);

/// `table` is the stored one, once it has been checked. Throws unless the rest is that of a field.
DistanceField field_from(const StoredGrid& stored, const BandRecord& band, const Buffer<std::byte>& table,
                         const io::ReadSettings& read_settings, Stream stream);

/// Throws unless the file has the size that its header claims, and the checksum at its end is right.
void check_size_and_checksum(std::string_view file, std::uint64_t claimed_bytes);

}  // namespace voxhood::detail::vxh
