// Finding layers among a grid's, and checking what users say of them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "voxhood/detail/layers/layer.hpp"

namespace voxhood::detail {

/// The name in quotes, with forbidden characters replaced so that it is safe to print.
std::string quoted_name(std::string_view name);

/// These two give null if there is none. A built-in layer also answers to its channel's name.
const Layer* find_layer(std::span<const Layer> layers, std::string_view name);
const Layer* find_layer(std::span<const Layer> layers, Channel channel);

/// Throws if there is none, and names those that there are.
const Layer& layer_named(std::span<const Layer> layers, std::string_view name);

/// Also throws if the layer does not suit the request.
const Layer& layer_for(std::span<const Layer> layers, const LayerRequest& request);

/// The layer of another grid that gives `layer` its values; null if there is none. Throws if the types
/// differ.
const Layer* find_counterpart(std::span<const Layer> others, const Layer& layer);

/// Throws unless a user may add this layer to those.
void check_new_layer(std::span<const Layer> layers, const LayerInfo& info);

void check_layer_name(std::string_view name);

}  // namespace voxhood::detail
