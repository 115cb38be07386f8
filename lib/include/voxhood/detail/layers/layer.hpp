#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "voxhood/detail/exec/allocation.hpp"
#include "voxhood/layer_info.hpp"

namespace voxhood::detail {

/// The member of Channels that a built-in layer stands for.
enum class Channel : std::uint8_t { none, voxels, instance_ids, triangle_ids, normals, colors };

/// A layer's storage: an element for each index within the grid's capacity.
struct Layer {
  LayerInfo info;
  Channel channel = Channel::none;
  Allocation elements{};
  Allocation previous{};  ///< With OnRebuild::keep: the elements from before the last build.
};

/// How a caller wants to use a layer.
struct LayerRequest {
  std::string_view name;
  ElementType type;
  bool writes;
};

template <class T>
LayerRequest request_for(std::string_view name) {
  return {name, kElementType<std::remove_const_t<T>>, !std::is_const_v<T>};
}

template <class T>
LayerInfo layer_info_for(std::string_view name, const T& fill, OnRebuild on_rebuild = OnRebuild::reset) {
  static_assert(
      std::is_trivially_copyable_v<T> && !std::is_array_v<T> && alignof(T) <= MemoryResource::kAlignment,
      "a layer's element must be trivially copyable, and aligned to 64 bytes at most; for an array, use "
      "std::array");
  static_assert(kElementType<T>.bytes() == sizeof(T), "kElementType<T> must describe all bytes of T");
  const auto* const bytes = reinterpret_cast<const std::byte*>(&fill);
  return {std::string(name), kElementType<T>, {bytes, bytes + sizeof(T)}, on_rebuild};
}

}  // namespace voxhood::detail
