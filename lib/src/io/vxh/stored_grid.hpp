// What a .vxh file of any version holds. The bytes stay in the file.
#pragma once

#include <string_view>
#include <vector>

#include "grid/sharer_list.hpp"
#include "voxhood/grid.hpp"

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
};

StoredGrid parse_version_1(std::string_view file);
StoredGrid parse_version_2(std::string_view file);

/// Throws unless the file has the size that its header claims, and the checksum at its end is right.
void check_size_and_checksum(std::string_view file, std::uint64_t claimed_bytes);

}  // namespace voxhood::detail::vxh
