#pragma once

#include <cstdint>

#include "voxhood/distance_field.hpp"
#include "voxhood/gl/shared_grid.hpp"

namespace voxhood::gl {

/// A distance field that lives in a GL storage buffer. voxhood.glsl numbers it among the grids. Move-only.
///
/// At full capacity, the table and the distances together must fit the driver's limit for a storage block.
/// Past that limit it fails as a SharedGrid does.
class SharedField : public Shared {
 public:
  /// `settings.backend` must be Backend::automatic or the interop's back end. Waits for the stream.
  SharedField(const Interop& interop, const FieldSettings& settings, Stream stream = nullptr);

  /// The field, which you may build, query, grow, swap or assign to. Throws outside Interop::with_mapped. The
  /// field's memory and its views are valid only until that call returns, so to keep the distances use
  /// DistanceField::copy_to, not a move.
  [[nodiscard]] DistanceField& field();

  /// Where a part lies in the buffer. Part::table includes the distances. Valid until the field grows or is
  /// assigned to. Throws if the field does not keep the part, or the part exceeds the driver's limit for a
  /// storage block.
  [[nodiscard]] BufferRange range(Part part = Part::table) const;

  /// Binds a part's range to a shader storage binding. Call it after each with_mapped.
  void bind(std::uint32_t binding, Part part = Part::table) const;
};

}  // namespace voxhood::gl
