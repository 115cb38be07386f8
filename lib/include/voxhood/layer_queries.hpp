// Reads and writes a grid's layers, as arrays and in batches. Each call throws unless the grid has a layer of
// that name with elements of type T. queries.hpp explains the plain and the _async form. To write a batch,
// use Voxelizer::scatter_layer.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "voxhood/grid.hpp"
#include "voxhood/spans.hpp"

namespace voxhood {
namespace detail {

/// The bytes of a layer's elements that are in use.
std::span<std::byte> layer_bytes(const Grid& grid, const LayerRequest& request, Stream stream);

/// For a VoxelSpan or a PointSpan. The blocking form's values are in host memory.
template <class Span>
void gather_layer(const Grid& grid, const LayerRequest& request, Span locations, void* values, Stream stream);
template <class Span>
void gather_layer_async(const Grid& grid, const LayerRequest& request, Span locations, void* values,
                        std::size_t count, Stream stream);

/// Calls fill(T*) on `count` elements and returns them. It goes through a Buffer because filling a
/// std::vector directly fails for bool, and for types without a default constructor.
template <class T, class Fill>
std::vector<T> host_vector(std::size_t count, Fill fill) {
  Buffer<T> elements(count, default_memory(Backend::cpu));
  fill(elements.data());
  return std::vector<T>(elements.begin(), elements.end());
}

}  // namespace detail

/// A layer's elements in the grid's memory, one for each index, for Thrust, CUB or the standard algorithms.
/// The span is valid until the grid's next build or edit. Waits for the stream.
template <class T>
std::span<T> layer_range(Grid& grid, std::string_view name, Stream stream = nullptr) {
  const std::span<std::byte> bytes = detail::layer_bytes(grid, detail::request_for<T>(name), stream);
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class T>
std::span<const T> layer_range(const Grid& grid, std::string_view name, Stream stream = nullptr) {
  return layer_range<const T>(const_cast<Grid&>(grid), name, stream);
}

/// A host copy of a layer's elements. Waits for the stream.
template <class T>
std::vector<T> read_layer(const Grid& grid, std::string_view name, Stream stream = nullptr) {
  const std::span<const T> elements = layer_range<T>(grid, name, stream);
  return detail::host_vector<T>(elements.size(), [&](T* copy) {
    detail::context_of(grid, stream).copy_and_wait(copy, elements.data(), elements.size_bytes());
  });
}

/// Replaces a layer's elements, from host memory or the back end's. There must be a value for each index.
/// Waits for the stream.
void write_layer(Grid& grid, std::string_view name, const ValueSpan& values, Stream stream = nullptr);

/// The value at each voxel, or the fill value where a voxel has no element.
template <class T>
std::vector<T> gather_layer(const Grid& grid, std::string_view name, VoxelSpan voxels,
                            Stream stream = nullptr) {
  return detail::host_vector<T>(voxels.size(), [&](T* values) {
    detail::gather_layer(grid, detail::request_for<const T>(name), voxels, values, stream);
  });
}

template <class T>
void gather_layer_async(const Grid& grid, std::string_view name, VoxelSpan voxels, std::span<T> values,
                        Stream stream = nullptr) {
  detail::gather_layer_async(grid, detail::request_for<const T>(name), voxels, values.data(), values.size(),
                             stream);
}

/// The same for the voxels that hold world points.
template <class T>
std::vector<T> gather_layer(const Grid& grid, std::string_view name, PointSpan points,
                            Stream stream = nullptr) {
  return detail::host_vector<T>(points.size(), [&](T* values) {
    detail::gather_layer(grid, detail::request_for<const T>(name), points, values, stream);
  });
}

template <class T>
void gather_layer_async(const Grid& grid, std::string_view name, PointSpan points, std::span<T> values,
                        Stream stream = nullptr) {
  detail::gather_layer_async(grid, detail::request_for<const T>(name), points, values.data(), values.size(),
                             stream);
}

}  // namespace voxhood
