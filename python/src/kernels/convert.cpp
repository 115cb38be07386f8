#include "kernels/convert.hpp"

#include <type_traits>

#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::python {
namespace {

/// Calls visit(T{}) with the C++ type of a scalar.
template <class Visit>
VOXHOOD_HD void with_type_of(ScalarType scalar, Visit visit) {
  switch (scalar) {
    case ScalarType::int8:
      return visit(std::int8_t{});
    case ScalarType::int16:
      return visit(std::int16_t{});
    case ScalarType::uint16:
      return visit(std::uint16_t{});
    case ScalarType::int32:
      return visit(std::int32_t{});
    case ScalarType::uint32:
      return visit(std::uint32_t{});
    case ScalarType::int64:
      return visit(std::int64_t{});
    case ScalarType::uint64:
      return visit(std::uint64_t{});
    case ScalarType::float32:
      return visit(float{});
    case ScalarType::float64:
      return visit(double{});
    default:
      return visit(std::uint8_t{});
  }
}

template <class To, class From>
VOXHOOD_HD To converted(From value) {
  if constexpr (std::is_integral_v<To> && sizeof(To) < 8 && std::is_integral_v<From>) {
    constexpr std::int64_t kEnd = std::int64_t{1} << (8 * sizeof(To) - (std::is_signed_v<To> ? 1 : 0));
    if constexpr (std::is_signed_v<From>) {
      if (value < 0) {
        return static_cast<To>(detail::larger<std::int64_t>(value, std::is_signed_v<To> ? -kEnd : 0));
      }
    }
    return static_cast<To>(detail::smaller<std::uint64_t>(static_cast<std::uint64_t>(value), kEnd - 1));
  } else {
    return static_cast<To>(value);
  }
}

struct ConvertStep {
  SourceRows source;
  TargetRows target;

  VOXHOOD_HD void operator()(std::size_t row) const {
    const std::byte* const from = (source.first != nullptr ? source.first : source.own) + offset_of(row);
    std::byte* const to = target.first + row * target.stride;
    with_type_of(source.scalar, [&, this](auto old_type) {
      with_type_of(target.scalar,
                   [&, this](auto new_type) { copy<decltype(old_type), decltype(new_type)>(from, to); });
    });
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::int64_t offset_of(std::size_t row) const {
    auto left = static_cast<std::int64_t>(row);
    std::int64_t offset = 0;
    for (std::uint32_t axis = source.axes - 1; axis > 0; --axis) {
      offset += left % source.extents[axis] * source.strides[axis];
      left /= source.extents[axis];
    }
    return offset + left * source.strides[0];
  }

  template <class From, class To>
  VOXHOOD_HD void copy(const std::byte* from, std::byte* to) const {
    if constexpr (std::is_integral_v<From> || std::is_floating_point_v<To>) {
      VOXHOOD_NO_UNROLL
      for (std::uint32_t column = 0; column < target.width; ++column) {
        reinterpret_cast<To*>(to)[column] =
            converted<To>(*reinterpret_cast<const From*>(from + column * source.column_stride));
      }
    }
  }
};

}  // namespace

void convert(const detail::Context& context, std::size_t rows, const SourceRows& source,
             const TargetRows& target) {
  detail::for_each(context, rows, ConvertStep{source, target});
}

}  // namespace voxhood::python
