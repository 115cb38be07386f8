// A layer as a plain container, to hold the library against.
#pragma once

#include <map>
#include <string_view>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

/// The value of each voxel that has an element.
template <class T>
using LayerModel = std::map<Int3, T>;

template <class T>
LayerModel<T> layer_model_of(const Grid& grid, std::string_view name) {
  const std::vector<Int3> voxels = list_voxels(grid);
  const std::vector<std::uint32_t> indices = index_voxels(grid, voxels);
  const std::vector<T> elements = read_layer<T>(grid, name);
  LayerModel<T> model;
  for (std::size_t number = 0; number < voxels.size(); ++number) {
    if (indices[number] != kNoIndex) model.emplace(voxels[number], elements.at(indices[number]));
  }
  return model;
}

/// Bytes that differ from voxel to voxel, and from one salt to another.
template <class T>
T value_for(Int3 voxel, std::uint32_t salt = 0) {
  std::minstd_rand random(static_cast<std::uint32_t>(voxel.x) * 73856093U ^
                          static_cast<std::uint32_t>(voxel.y) * 19349663U ^
                          static_cast<std::uint32_t>(voxel.z) * 83492791U ^ salt * 2654435761U);
  std::array<std::uint8_t, sizeof(T)> bytes{};
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random() >> 9);
  return std::bit_cast<T>(bytes);
}

/// Gives each voxel that has an element value_for(voxel, salt), and returns what it wrote.
template <class T>
LayerModel<T> write_values(Grid& grid, std::string_view name, std::uint32_t salt = 0) {
  const std::vector<Int3> voxels = list_voxels(grid);
  const std::vector<std::uint32_t> indices = index_voxels(grid, voxels);
  std::vector<T> elements = read_layer<T>(grid, name);
  LayerModel<T> model;
  for (std::size_t number = 0; number < voxels.size(); ++number) {
    if (indices[number] == kNoIndex) continue;
    elements.at(indices[number]) = value_for<T>(voxels[number], salt);
    model.emplace(voxels[number], elements[indices[number]]);
  }
  write_layer(grid, name, elements);
  return model;
}

/// Each element of the layer must be its voxel's value in the first model that has the voxel, or else `fill`.
template <class T>
void require_layer(const Grid& grid, std::string_view name, const std::vector<LayerModel<T>>& sources,
                   const T& fill) {
  std::size_t wrong = 0;
  const LayerModel<T> found = layer_model_of<T>(grid, name);
  for (const auto& entry : found) {
    const auto source = std::ranges::find_if(
        sources, [&](const LayerModel<T>& model) { return model.contains(entry.first); });
    if (entry.second != (source == sources.end() ? fill : source->at(entry.first))) ++wrong;
  }
  CAPTURE(name);
  REQUIRE(!found.empty());
  REQUIRE(wrong == 0);
}

}  // namespace voxhood::test
