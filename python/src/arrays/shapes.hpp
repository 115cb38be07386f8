// Spheres, capsules and boxes, from an argument for each of their members.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "arrays/batch.hpp"
#include "exec/buffers.hpp"
#include "voxhood/shapes.hpp"

namespace voxhood::python {

enum class ShapeKind : std::uint8_t { sphere, capsule, box, oriented_box };

struct Shapes {
  ShapeKind kind;
  std::vector<Input> members;  ///< In the order of the C++ shape's.

  /// The members, followed by any further columns.
  [[nodiscard]] Batch batch(const Call& call, const std::vector<Column>& further = {}) const {
    static const std::vector<std::vector<std::uint32_t>> kWidths{{3, 0}, {3, 3, 0}, {3, 3}, {3, 3, 4}};
    std::vector<Column> columns;
    for (const std::uint32_t width : kWidths.at(static_cast<std::size_t>(kind))) {
      columns.push_back({&members.at(columns.size()), width});
    }
    columns.insert(columns.end(), further.begin(), further.end());
    return {call, std::move(columns)};
  }

  /// Calls visit(std::span<const Shape>) with the batch's shapes in double precision.
  template <class Visit>
  void visit(const Batch& batch, Visit visit) const {
    if (kind == ShapeKind::sphere) visit(batch.packed<Sphere, double>());
    if (kind == ShapeKind::capsule) visit(batch.packed<Capsule, double>());
    if (kind == ShapeKind::box) visit(batch.packed<Box, double>());
    if (kind == ShapeKind::oriented_box) visit(batch.packed<OrientedBox, double>());
  }

  /// Calls visit(Shape) for each, on the host. Waits for the stream.
  template <class Visit>
  void for_each(const Call& call, Visit visit_one) const {
    visit(batch(call), [&](auto shapes) {
      for (const auto& shape : detail::download(call.context(), shapes.data(), shapes.size())) {
        visit_one(shape);
      }
    });
  }
};

}  // namespace voxhood::python
