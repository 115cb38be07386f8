#include "arrays/input.hpp"

#include <functional>
#include <numeric>

namespace voxhood::python {

void Input::require(Numbers numbers) const {
  if (numbers_in(scalar) == numbers || count_of(shape) == 0) return;
  if (is_literal && numbers == Numbers::reals) return;
  throw WrongType(name + " must hold " + (numbers == Numbers::reals ? "float32 or float64" : "integers") +
                  ", not " + name_of(ElementType{scalar}));
}

void Input::require_rows(std::int64_t width) const {
  if (width == 0 && shape.size() != 1) refuse_shape("(n,)");
  if (width > 0 && (shape.size() != 2 || shape[1] != width)) {
    refuse_shape("(n, " + std::to_string(width) + ")");
  }
}

void Input::refuse_shape(const std::string& wanted) const {
  throw std::invalid_argument(name + " must have the shape " + wanted + ", not " + text_of(shape));
}

std::size_t count_of(const Shape& shape) {
  return static_cast<std::size_t>(
      std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>()));
}

Shape followed_by(Shape shape, std::int64_t extent) {
  shape.push_back(extent);
  return shape;
}

std::string text_of(const Shape& shape) {
  std::string text;
  for (const std::int64_t extent : shape) text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

}  // namespace voxhood::python
