#include "layers/find_layer.hpp"

#include <algorithm>

#include "layers/channels.hpp"

namespace voxhood {

std::string name_of(ElementType type) {
  constexpr std::array kScalars{"opaque", "int8",  "uint8",  "int16",   "uint16", "int32",
                                "uint32", "int64", "uint64", "float32", "float64"};
  const std::string scalar = kScalars.at(static_cast<std::size_t>(type.scalar));
  return type.count == 1 ? scalar : scalar + "[" + std::to_string(type.count) + "]";
}

namespace detail {
namespace {

bool is_printable(char letter) { return letter >= ' ' && letter <= '~'; }

bool is_channel_name(std::string_view name) {
  return std::ranges::find(kChannels, name, &ChannelName::name) != kChannels.end();
}

void check_element_type(const LayerInfo& info) {
  const std::string layer = "the layer " + quoted_name(info.name);
  if (info.type.scalar > ScalarType::float64) {
    throw Error(layer + " has a scalar type that ScalarType does not name");
  }
  if (info.type.count == 0 || info.type.bytes() > kMaxElementBytes) {
    throw Error(layer + " has elements of " + std::to_string(info.type.bytes()) +
                " bytes; they must have from 1 to " + std::to_string(kMaxElementBytes));
  }
  if (info.fill.size() != info.type.bytes()) {
    throw Error(layer + " has a fill value of " + std::to_string(info.fill.size()) +
                " bytes for elements of " + std::to_string(info.type.bytes()));
  }
  if (info.on_rebuild > OnRebuild::keep) {
    throw Error(layer + " has a rule for rebuilds that OnRebuild does not name");
  }
}

}  // namespace

std::string quoted_name(std::string_view name) {
  std::string shown(name.substr(0, kMaxLayerNameLength));
  std::ranges::replace_if(shown, [](char letter) { return !is_printable(letter); }, '?');
  return '"' + shown + (shown.size() < name.size() ? "...\"" : "\"");
}

const Layer* find_layer(std::span<const Layer> layers, std::string_view name) {
  const auto found = std::ranges::find_if(layers, [&](const Layer& layer) {
    return layer.info.name == name ||
           (layer.channel != Channel::none && entry_of(layer.channel).name == name);
  });
  return found == layers.end() ? nullptr : &*found;
}

const Layer* find_layer(std::span<const Layer> layers, Channel channel) {
  const auto found = std::ranges::find(layers, channel, &Layer::channel);
  return found == layers.end() ? nullptr : &*found;
}

const Layer& layer_named(std::span<const Layer> layers, std::string_view name) {
  if (const Layer* const layer = find_layer(layers, name)) return *layer;
  std::string known;
  for (const Layer& layer : layers) {
    known += (known.empty() ? "it has " : ", ") + quoted_name(layer.info.name);
  }
  if (known.empty()) known = "it has none";
  throw Error("the grid has no layer " + quoted_name(name) + "; " +
              (is_channel_name(name) ? "ask for it in GridSettings::channels" : known));
}

const Layer& layer_for(std::span<const Layer> layers, const LayerRequest& request) {
  const Layer& layer = layer_named(layers, request.name);
  if (layer.info.type != request.type) {
    throw Error("the layer " + quoted_name(request.name) + " holds " + name_of(layer.info.type) + ", not " +
                name_of(request.type));
  }
  if (request.writes && layer.channel == Channel::voxels) {
    throw Error("the layer \"voxels\" follows from the table, and cannot be written; ask for const elements");
  }
  return layer;
}

const Layer* find_counterpart(std::span<const Layer> others, const Layer& layer) {
  const Layer* const other = layer.channel != Channel::none ? find_layer(others, layer.channel)
                                                            : find_layer(others, layer.info.name);
  if (other != nullptr && other->info.type != layer.info.type) {
    throw Error("the layer " + quoted_name(layer.info.name) + " holds " + name_of(layer.info.type) +
                " in one grid and " + name_of(other->info.type) + " in another");
  }
  return other;
}

void check_layer_name(std::string_view name) {
  if (name.empty() || name.size() > kMaxLayerNameLength || !std::ranges::all_of(name, is_printable)) {
    throw Error("a layer cannot be called " + quoted_name(name) + "; a name has from 1 to " +
                std::to_string(kMaxLayerNameLength) + " printable ASCII characters");
  }
  if (is_channel_name(name)) {
    throw Error("the layer " + quoted_name(name) + " is built in; ask for it in GridSettings::channels");
  }
}

void check_new_layer(std::span<const Layer> layers, const LayerInfo& info) {
  check_layer_name(info.name);
  check_element_type(info);
  if (find_layer(layers, info.name) != nullptr) {
    throw Error("the grid already has a layer " + quoted_name(info.name));
  }
  if (layers.size() >= kMaxLayers) {
    throw Error("a grid can have at most " + std::to_string(kMaxLayers) + " layers");
  }
}

}  // namespace detail
}  // namespace voxhood
