// A FieldBuilder's scratch memory. It only grows.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "edit/edit_scratch.hpp"
#include "exec/buffers.hpp"
#include "field/field_access.hpp"

namespace voxhood::detail {

class FieldScratch {
 public:
  /// Returns `scratch`, after replacing it if it is null or belongs to another Place.
  static FieldScratch& in(const Context& context, std::unique_ptr<FieldScratch>& scratch);

  explicit FieldScratch(const Context& context);

  [[nodiscard]] std::size_t bytes() const;

  /// Prepares the solid that gives a field's signs, and lays out its build.
  BuildArrays reserve_solid(const Context& context, const DistanceField& field, InputSize input);
  [[nodiscard]] Grid& solid() { return solid_; }

  /// A field in which the distances of `result` are worked out, before its bricks are known.
  DistanceField& draft_for(const Context& context, const DistanceField& result);

  /// Returns divide(layout), for a layout of the block that a build's own arrays share.
  template <class Divide>
  auto lay_out(const Context& context, Divide divide) {
    return divide_scratch(context, block_, divide);
  }

  std::uint32_t known_entries =
      0;  ///< The most that the triangles of a blocking build have had in their lists.
  Workspace solid_workspace;
  EditScratch tables;  ///< For the field's own table, and the draft's.

 private:
  Grid solid_;
  std::uint32_t solid_capacity_ = 0;
  std::optional<DistanceField> draft_;
  std::uint32_t draft_capacity_ = 0;
  Buffer<std::byte> block_;
};

}  // namespace voxhood::detail
