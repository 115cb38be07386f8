#include "io/gltf/accessors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace voxhood::detail::gltf {
namespace {

/// Numbers in a buffer view.
struct Array {
  int view;
  std::size_t offset;
  int type;
  std::size_t count;
  std::size_t width;
  bool is_normalized;
};

template <class Number>
std::vector<double> read_as(const Document& document, const Array& array) {
  const tinygltf::BufferView& view = at(document.model.bufferViews, array.view);
  const std::string_view bytes = document.view_bytes(array.view);
  const std::size_t element_bytes = array.width * sizeof(Number);
  const std::size_t stride = view.byteStride == 0 ? element_bytes : view.byteStride;
  if (stride < element_bytes) throw Error("its elements are longer than its buffer view's stride");
  if (array.count > 0 && array.offset + (array.count - 1) * stride + element_bytes > bytes.size()) {
    throw Error("its " + std::to_string(array.count) + " elements run past the end of its buffer view");
  }
  std::vector<double> values(array.count * array.width);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double value = value_at<Number>(
        bytes, array.offset + index / array.width * stride + index % array.width * sizeof(Number));
    const bool is_scaled = array.is_normalized && std::is_integral_v<Number>;
    values[index] = is_scaled ? std::max(value / std::numeric_limits<Number>::max(), -1.0) : value;
  }
  return values;
}

std::vector<double> read_array(const Document& document, const Array& array) {
  // clang-format off
  switch (array.type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return read_as<std::int8_t>(document, array);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read_as<std::uint8_t>(document, array);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return read_as<std::int16_t>(document, array);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read_as<std::uint16_t>(document, array);
    case TINYGLTF_COMPONENT_TYPE_INT: return read_as<std::int32_t>(document, array);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return read_as<std::uint32_t>(document, array);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return read_as<float>(document, array);
    default: throw Error("its component type " + std::to_string(array.type) + " is not one of glTF's");
  }
  // clang-format on
}

std::uint32_t checked_index(double index, std::size_t end, const char* things) {
  if (index >= 0 && index < static_cast<double>(end) && index == std::floor(index)) {
    return static_cast<std::uint32_t>(index);
  }
  std::string cause = "there is no number ";
  append_number(index, cause);
  throw Error(cause + " among the " + std::to_string(end) + " " + things);
}

void put_sparse(const Document& document, const tinygltf::Accessor& accessor, std::size_t width,
                std::vector<double>& values) {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  const std::vector<double> places =
      read_array(document, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                            sparse.indices.componentType, count, 1, false});
  const std::vector<double> others =
      read_array(document, {sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                            accessor.componentType, count, width, accessor.normalized});
  for (std::size_t index = 0; index < count; ++index) {
    std::copy_n(&others[index * width], width,
                &values[checked_index(places[index], accessor.count, "elements") * width]);
  }
}

std::vector<double> values_of(const Document& document, const tinygltf::Accessor& accessor,
                              std::size_t width) {
  if (std::cmp_not_equal(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)),
                         width)) {
    throw Error("expected elements of " + std::to_string(width) + " numbers");
  }
  check_limit(accessor.count, kMaxFileVertices, "elements");
  std::vector<double> values;
  if (accessor.bufferView >= 0) {
    values = read_array(document, {accessor.bufferView, accessor.byteOffset, accessor.componentType,
                                   accessor.count, width, accessor.normalized});
  } else {
    // Zeros only ever go with as many elements that are stored.
    if (accessor.count > document.stored_bytes()) {
      throw Error("it claims " + std::to_string(accessor.count) + " elements, and has no data");
    }
    values.resize(accessor.count * width);
  }
  if (accessor.sparse.isSparse) put_sparse(document, accessor, width, values);
  return values;
}

}  // namespace

std::vector<double> read_any_numbers(const Document& document, int number, std::size_t width,
                                     std::size_t count) {
  const tinygltf::Accessor& accessor = at(document.model.accessors, number);
  try {
    if (accessor.count != count) {
      throw Error("expected " + std::to_string(count) + " elements, not " + std::to_string(accessor.count));
    }
    return values_of(document, accessor, width);
  } catch (const Error& error) {
    refuse("accessors", number, error.what());
  }
}

std::vector<double> read_accessor(const Document& document, int number, std::size_t width,
                                  std::size_t count) {
  std::vector<double> values = read_any_numbers(document, number, width, count);
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!std::isfinite(values[index])) {
      refuse("accessors", number, "element " + std::to_string(index / width) + " is not a finite number");
    }
  }
  return values;
}

std::vector<double> read_accessor(const Document& document, int number, std::size_t width) {
  return read_accessor(document, number, width, at(document.model.accessors, number).count);
}

std::vector<std::uint32_t> read_indices(const Document& document, int number, std::size_t width,
                                        std::size_t end, const char* things) {
  const std::vector<double> values = read_accessor(document, number, width);
  std::vector<std::uint32_t> indices(values.size());
  try {
    std::ranges::transform(values, indices.begin(),
                           [&](double index) { return checked_index(index, end, things); });
  } catch (const Error& error) {
    refuse("accessors", number, error.what());
  }
  return indices;
}

}  // namespace voxhood::detail::gltf
