#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "arrays/call.hpp"
#include "kernels/convert.hpp"
#include "voxhood/float_spans.hpp"

namespace voxhood::python {

/// An argument that gives one member of each query.
struct Column {
  const Input* input;
  std::uint32_t width = 3;  ///< The extent of its last axis, or zero if the member is a lone number.
  Numbers numbers = Numbers::reals;
};

/// What the reader of a column can take without a conversion.
enum class Gaps : std::uint8_t {
  none,     ///< Each row starts where the one before ends.
  allowed,  ///< Rows may lie further apart.
  repeats,  ///< They may also be all the same row.
};

/// Queries whose members come from several arguments, which broadcast against each other as in NumPy. A
/// column is read in place where its type and strides allow, and is otherwise converted into scratch memory.
class Batch {
 public:
  /// Throws if an argument has a wrong shape or type.
  Batch(const Call& call, std::vector<Column> columns);

  /// Without the members' own axes.
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return count_of(shape_); }

  /// Whether some array holds float32, and none holds float64. Literals do not count.
  [[nodiscard]] bool has_floats() const;

  /// The value of a column that is one Python number.
  [[nodiscard]] std::optional<double> constant(std::size_t column) const;

  [[nodiscard]] detail::StridedArray read(std::size_t column, ScalarType scalar, Gaps gaps) const;

  /// In the column's own precision.
  [[nodiscard]] detail::StridedArray reals(std::size_t column, Gaps gaps) const;
  [[nodiscard]] PointSpan points(std::size_t column = 0) const;
  [[nodiscard]] VoxelSpan voxels(std::size_t column = 0) const;

  template <class T>
  [[nodiscard]] std::span<const T> contiguous(std::size_t column = 0) const {
    return {read(column, kElementType<T>.scalar, Gaps::none).template at<T>(0), size()};
  }

  template <class T>
  [[nodiscard]] StridedSpan<const T> strided(std::size_t column) const {
    const detail::StridedArray array = read(column, kElementType<T>.scalar, Gaps::repeats);
    return {array.at<T>(0), array.count, array.stride};
  }

  /// Structs whose members are the first columns, in order and without padding.
  template <class Query, class Scalar>
  [[nodiscard]] std::span<const Query> packed() const {
    const std::span<Query> queries = call_->scratch<Query>(size());
    pack(std::as_writable_bytes(queries).data(), sizeof(Query), kElementType<Scalar>.scalar);
    return queries;
  }

  /// Enqueues a copy of a column.
  void write(std::size_t column, void* first, ScalarType scalar, std::size_t stride) const;

 private:
  [[nodiscard]] std::uint32_t scalars_in(std::size_t column) const;
  [[nodiscard]] SourceRows rows_of(std::size_t column) const;
  void pack(std::byte* first, std::size_t stride, ScalarType scalar) const;

  const Call* call_;
  std::vector<Column> columns_;
  Shape shape_;
};

/// A batch of one argument, which must have the shape (n, width), or (n,) for a width of zero.
Batch rows_in(const Call& call, const Input& input, std::uint32_t width, Numbers numbers);

/// The argument of a call that takes either voxels or world points.
struct Locations {
  Input input;
  bool are_voxels;

  [[nodiscard]] Column column() const { return {&input, 3, are_voxels ? Numbers::integers : Numbers::reals}; }

  /// Calls visit(VoxelSpan) or visit(PointSpan) with the batch's first column.
  template <class Visit>
  void visit(const Batch& batch, Visit visit) const {
    if (are_voxels) {
      visit(batch.voxels());
    } else {
      visit(batch.points());
    }
  }
};

/// Adds a result that holds one member of each struct. Its first scalar is at the offset, and the others
/// follow at the stride.
template <class T, class Struct>
void add_member(const Call& call, std::span<const Struct> structs, std::size_t offset,
                std::int64_t stride = scalar_size(kElementType<T>.scalar)) {
  constexpr ElementType kType = kElementType<T>;
  const std::span<T> members = call.result<T>(list_of(structs.size()));
  if (structs.empty()) return;
  const SourceRows source{.first = std::as_bytes(structs).data() + offset,
                          .scalar = kType.scalar,
                          .column_stride = stride,
                          .strides = {sizeof(Struct)}};
  convert(call.context(), structs.size(), source,
          {std::as_writable_bytes(members).data(), kType.scalar, kType.count, sizeof(T)});
}

}  // namespace voxhood::python
