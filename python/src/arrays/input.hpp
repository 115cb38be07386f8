// An argument's array, as its library describes it, and the checks that name the argument.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "voxhood/detail/exec/runtime.hpp"
#include "voxhood/layer_info.hpp"

namespace voxhood::python {

using Shape = std::vector<std::int64_t>;

/// Becomes a TypeError. A wrong shape is a std::invalid_argument, which becomes a ValueError.
class WrongType : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Numbers : std::uint8_t { reals, integers };

constexpr Numbers numbers_in(ScalarType scalar) {
  return scalar >= ScalarType::float32 ? Numbers::reals : Numbers::integers;
}

struct Input {
  std::string name;
  const std::byte* first = nullptr;
  ScalarType scalar = ScalarType::float64;
  Shape shape{};
  Shape strides{};                   ///< In bytes.
  int device = detail::kHostDevice;  ///< Python has checked it.

  /// Whether it was a Python number or sequence. Those suit any device, and their integers may be reals.
  bool is_literal = false;

  std::shared_ptr<const void> owner{};

  void require(Numbers numbers) const;

  /// Throws unless the shape is (n, width), or (n,) for a width of zero.
  void require_rows(std::int64_t width) const;

  [[noreturn]] void refuse_shape(const std::string& wanted) const;
};

std::size_t count_of(const Shape& shape);

/// The shape with one more axis at its end.
Shape followed_by(Shape shape, std::int64_t extent);

/// As Python prints a tuple.
std::string text_of(const Shape& shape);

}  // namespace voxhood::python
