#include "arrays/batch.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "grid/location_input.hpp"

namespace voxhood::python {
namespace {

std::size_t leading_axes(const Column& column) {
  return column.input->shape.size() - (column.width > 0 ? 1 : 0);
}

/// Widens `shape` to hold the column's too.
void broadcast(Shape& shape, const Column& column) {
  const Shape before = shape;
  const std::size_t axes = leading_axes(column);
  if (axes > shape.size()) shape.insert(shape.begin(), axes - shape.size(), 1);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const std::int64_t own = column.input->shape[axis];
    std::int64_t& shared = shape[shape.size() - axes + axis];
    if (shared == 1) shared = own;
    if (own == shared || own == 1) continue;
    column.input->refuse_shape(text_of(column.width > 0 ? followed_by(before, column.width) : before) +
                               ", or one that broadcasts with it");
  }
}

/// Adds an axis after the others, and joins it to the last one if their strides allow.
void add_axis(SourceRows& rows, std::int64_t extent, std::int64_t stride, const std::string& name) {
  if (extent == 1) return;
  if (rows.axes == 0 || rows.strides[rows.axes - 1] != extent * stride) {
    if (rows.axes == SourceRows::kMaxAxes) {
      throw std::invalid_argument(name + " has too many strided axes: the limit is " +
                                  std::to_string(SourceRows::kMaxAxes));
    }
    rows.extents[rows.axes++] = 1;
  }
  rows.extents[rows.axes - 1] *= extent;
  rows.strides[rows.axes - 1] = stride;
}

}  // namespace

Batch::Batch(const Call& call, std::vector<Column> columns) : call_(&call), columns_(std::move(columns)) {
  for (const Column& column : columns_) {
    const Input& input = *column.input;
    if (column.width > 0 && (input.shape.empty() || std::cmp_not_equal(input.shape.back(), column.width))) {
      input.refuse_shape("(..., " + std::to_string(column.width) + ")");
    }
    input.require(column.numbers);
    broadcast(shape_, column);
  }
}

bool Batch::has_floats() const {
  const auto any_holds = [&](ScalarType scalar) {
    return std::ranges::any_of(columns_, [&](const Column& column) {
      return !column.input->is_literal && column.input->scalar == scalar;
    });
  };
  return any_holds(ScalarType::float32) && !any_holds(ScalarType::float64);
}

std::optional<double> Batch::constant(std::size_t column) const {
  const Input& input = *columns_[column].input;
  if (!input.is_literal || !input.shape.empty()) return std::nullopt;
  double value = 0;
  convert({place_on(detail::kHostDevice), nullptr}, 1, {.first = input.first, .scalar = input.scalar},
          {reinterpret_cast<std::byte*>(&value), ScalarType::float64, 1, sizeof value});
  return value;
}

std::uint32_t Batch::scalars_in(std::size_t column) const { return std::max(columns_[column].width, 1U); }

SourceRows Batch::rows_of(std::size_t column) const {
  const Input& input = *columns_[column].input;
  SourceRows rows{.first = input.first, .scalar = input.scalar, .axes = 0};
  rows.column_stride = scalars_in(column) > 1 ? input.strides.back() : scalar_size(input.scalar);
  const std::size_t missing = shape_.size() - leading_axes(columns_[column]);
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    const bool repeats = axis < missing || input.shape[axis - missing] == 1;
    add_axis(rows, shape_[axis], repeats ? 0 : input.strides[axis - missing], input.name);
  }
  if (rows.axes == 0) rows.strides[rows.axes++] = rows.column_stride * scalars_in(column);
  return rows;
}

void Batch::write(std::size_t column, void* first, ScalarType scalar, std::size_t stride) const {
  if (size() == 0) return;
  const Input& input = *columns_[column].input;
  SourceRows rows = rows_of(column);
  if (input.device != call_->device()) {
    // It is a literal, which lies in C order.
    const auto bytes = static_cast<std::size_t>(input.shape.empty() ? scalar_size(input.scalar)
                                                                    : input.shape[0] * input.strides[0]);
    if (bytes <= sizeof rows.own) {
      std::memcpy(rows.own, std::exchange(rows.first, nullptr), bytes);
    } else {
      rows.first = call_->uploaded(std::vector(input.first, input.first + bytes)).data();
    }
  }
  convert(call_->context(), size(), rows,
          {static_cast<std::byte*>(first), scalar, scalars_in(column), stride});
}

detail::StridedArray Batch::read(std::size_t column, ScalarType scalar, Gaps gaps) const {
  const std::uint32_t row_bytes = scalar_size(scalar) * scalars_in(column);
  detail::StridedArray array{nullptr, size(), row_bytes, scalar_size(scalar), row_bytes};
  if (size() == 0) return array;
  const SourceRows rows = rows_of(column);
  const std::int64_t stride = rows.strides[0];
  const bool has_usable_stride = std::cmp_equal(stride, row_bytes) ||
                                 (std::cmp_greater(stride, row_bytes) && gaps != Gaps::none) ||
                                 (stride == 0 && gaps == Gaps::repeats);
  if (columns_[column].input->device == call_->device() && rows.scalar == scalar && rows.axes == 1 &&
      std::cmp_equal(rows.column_stride, scalar_size(scalar)) && has_usable_stride) {
    array.first = rows.first;
    array.stride = static_cast<std::size_t>(stride);
  } else {
    std::byte* const copy = call_->scratch<std::byte>(size() * row_bytes).data();
    write(column, copy, scalar, row_bytes);
    array.first = copy;
  }
  return array;
}

detail::StridedArray Batch::reals(std::size_t column, Gaps gaps) const {
  const bool has_own_floats = columns_[column].input->scalar == ScalarType::float32;
  return read(column, has_own_floats ? ScalarType::float32 : ScalarType::float64, gaps);
}

PointSpan Batch::points(std::size_t column) const { return detail::points_in(reals(column, Gaps::allowed)); }

VoxelSpan Batch::voxels(std::size_t column) const {
  const detail::StridedArray array = read(column, ScalarType::int32, Gaps::allowed);
  return {array.at<std::int32_t>(0), array.count, array.stride};
}

void Batch::pack(std::byte* first, std::size_t stride, ScalarType scalar) const {
  std::size_t offset = 0;
  for (std::size_t column = 0; offset < stride && size() > 0; ++column) {
    write(column, first + offset, scalar, stride);
    offset += std::size_t{scalars_in(column)} * scalar_size(scalar);
  }
}

Batch rows_in(const Call& call, const Input& input, std::uint32_t width, Numbers numbers) {
  input.require_rows(width);
  return {call, {{&input, width, numbers}}};
}

}  // namespace voxhood::python
