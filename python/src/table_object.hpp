// What the objects of grids and of fields have in common.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <utility>

#include "owner.hpp"
#include "voxhood/editor.hpp"
#include "voxhood/field_builder.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood::python {

/// A voxel size and an origin.
using Space = std::pair<double, std::array<double, 3>>;

inline GridSpace space_of(const Space& space) { return {space.first, std::bit_cast<Double3>(space.second)}; }

inline Space python_space(const GridSpace& space) {
  return {space.voxel_size, std::bit_cast<std::array<double, 3>>(space.origin)};
}

/// The index that a first layer brings adds bricks to a solid, which would change the order of its voxels.
constexpr bool needs_index_for_order(Mode mode) { return mode == Mode::solid || mode == Mode::filled; }

class TableObject : public Owner {
 public:
  using Owner::Owner;
  TableObject(const TableObject&) = delete;
  TableObject& operator=(const TableObject&) = delete;
  virtual ~TableObject() = default;

  [[nodiscard]] virtual const Grid& table() const = 0;

  /// Locks it, once its table is as a build leaves it: with tight bounds, and no gaps among the indices.
  [[nodiscard]] virtual Writing packed(const Call& call) { return writing(call); }
};

class GridObject : public TableObject {
 public:
  /// make(MemoryResource&) returns the grid.
  template <class Make>
  GridObject(const Call& call, Make make) : TableObject(call), grid(make(memory())) {}

  [[nodiscard]] const Grid& table() const override { return grid; }
  [[nodiscard]] Writing packed(const Call& call) override;

  Grid grid;
  Voxelizer voxelizer;
  Editor editor;
};

class FieldObject : public TableObject {
 public:
  /// make(MemoryResource&) returns the field.
  template <class Make>
  FieldObject(const Call& call, Make make) : TableObject(call), field(make(memory())) {}

  [[nodiscard]] const Grid& table() const override { return field.bricks(); }

  DistanceField field;
  FieldBuilder builder;
};

/// Raises KeyError if there is none.
const detail::Layer& layer_called(const Grid& grid, const std::string& name);

/// The dtype of a layer's scalars. Ids are signed, so that kNoId is -1.
std::string dtype_of(const detail::Layer& layer);

/// The shape of an array of a layer's elements.
Shape shape_of(const detail::Layer& layer, const Shape& elements);

/// Adds a result for the values of a layer, or without one for whether voxels are set, and fills it in parts.
class VoxelValues {
 public:
  VoxelValues(const Call& call, const Grid& grid, const std::optional<std::string>& layer,
              const Shape& shape);

  /// Takes a VoxelSpan or a PointSpan, and how many locations came before it.
  template <class Span>
  void write(Span locations, std::size_t first = 0) const;

 private:
  const Call* call_;
  const Grid* grid_;
  const detail::Layer* layer_;
  std::byte* values_;
};

}  // namespace voxhood::python
