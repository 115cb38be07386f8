// Bringing a caller's host arrays to a back end that works in other memory.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "voxhood/detail/exec/allocation.hpp"
#include "voxhood/detail/exec/strided_array.hpp"

namespace voxhood::detail {

/// The scratch that an upload of this array needs: none if it is in the back end's memory already.
inline std::size_t staging_bytes(const Context& context, const StridedArray& array, std::string_view name) {
  return array.count == 0 || context.is_local(array.first, name) ? 0 : array.bytes();
}

/// An array in the back end's memory, for the length of a blocking call: the caller's own, or an upload.
class StagedArray {
 public:
  StagedArray(const Context& context, const StridedArray& array, std::string_view name)
      : upload_(context, staging_bytes(context, array, name)), array_(array) {
    if (upload_.bytes() == 0) return;
    upload_.write(array.first, upload_.bytes(), context.stream());
    array_.first = upload_.data<std::byte>();
  }

  [[nodiscard]] const StridedArray& get() const { return array_; }

 private:
  Allocation upload_;
  StridedArray array_;
};

/// The same for a contiguous array.
template <class T>
class Staged {
 public:
  Staged(const Context& context, std::span<const T> elements, std::string_view name)
      : array_(context, contiguous_array(elements), name) {}

  [[nodiscard]] std::span<const T> get() const {
    return {array_.get().template at<T>(0), array_.get().count};
  }

 private:
  StagedArray array_;
};

}  // namespace voxhood::detail
