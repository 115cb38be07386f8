#include "layers/channels.hpp"

#include "layers/find_layer.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood::detail {

LayerInfo layer_info_for(Channel channel) {
  const std::string_view name = entry_of(channel).name;
  switch (channel) {
    case Channel::voxels:
      return layer_info_for(name, Int3{kCoordinateLimit, kCoordinateLimit, kCoordinateLimit});
    case Channel::normals:
      return layer_info_for(name, Float3{});
    case Channel::colors:
      return layer_info_for(name, Color{});
    default:
      return layer_info_for(name, kNoId);
  }
}

ChannelArrays channel_arrays_of(std::span<const Layer> layers) {
  const auto elements_of = [&](Channel channel) {
    const Layer* const layer = find_layer(layers, channel);
    return layer != nullptr ? layer->elements.data() : nullptr;
  };
  return {static_cast<Int3*>(elements_of(Channel::voxels)),
          static_cast<std::uint32_t*>(elements_of(Channel::instance_ids)),
          static_cast<std::uint32_t*>(elements_of(Channel::triangle_ids)),
          static_cast<Float3*>(elements_of(Channel::normals)),
          static_cast<Color*>(elements_of(Channel::colors))};
}

}  // namespace voxhood::detail
