// The built-in layers, which the released API calls channels. All other code treats them as any layer, but
// for the steps that compute their values.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "voxhood/detail/layers/layer.hpp"

namespace voxhood::detail {

struct ChannelName {
  Channel channel;
  std::string_view name;
  using Flag = bool Channels::*;  // Without a name, nvcc puts parentheses around the member, and GCC warns.
  Flag is_kept;
};

/// In the order of Channel, which is also their order among a grid's layers.
inline constexpr std::array kChannels{
    ChannelName{Channel::voxels, "voxels", &Channels::voxels},
    ChannelName{Channel::instance_ids, "instance_ids", &Channels::instance_ids},
    ChannelName{Channel::triangle_ids, "triangle_ids", &Channels::triangle_ids},
    ChannelName{Channel::normals, "normals", &Channels::normals},
    ChannelName{Channel::colors, "colors", &Channels::colors},
};

/// Not for Channel::none.
constexpr const ChannelName& entry_of(Channel channel) {
  return kChannels.at(static_cast<std::size_t>(channel) - 1);
}

LayerInfo layer_info_for(Channel channel);

/// AttributeArrays, for the build that writes them.
struct ChannelArrays {
  Int3* voxels;
  std::uint32_t* instance_ids;
  std::uint32_t* triangle_ids;
  Float3* normals;
  Color* colors;
};

ChannelArrays channel_arrays_of(std::span<const Layer> layers);

constexpr bool needs_triangles(const Channels& channels) {
  return channels.instance_ids || channels.triangle_ids || channels.normals || channels.colors;
}

}  // namespace voxhood::detail
