#pragma once

#include <vector>

#include "io/gltf/document.hpp"

namespace voxhood::detail::gltf {

/// An accessor's numbers, with any sparse ones put in and normalised ones scaled. Throws unless its elements
/// have `width` numbers each, which lie within their buffer and are finite.
std::vector<double> read_accessor(const Document& document, int number, std::size_t width);

/// The same, and it must have `count` elements.
std::vector<double> read_accessor(const Document& document, int number, std::size_t width, std::size_t count);

/// The same, but they need not be finite.
std::vector<double> read_any_numbers(const Document& document, int number, std::size_t width,
                                     std::size_t count);

/// Those of an accessor of whole numbers below `end`, which number `things`.
std::vector<std::uint32_t> read_indices(const Document& document, int number, std::size_t width,
                                        std::size_t end, const char* things);

}  // namespace voxhood::detail::gltf
