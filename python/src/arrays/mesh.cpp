#include "arrays/mesh.hpp"

#include <bit>
#include <cmath>
#include <string>

#include "exec/buffers.hpp"

namespace voxhood::python {
namespace {

ColorSpan vertex_colors(const Call& call, const Input& colors, std::size_t vertices) {
  const Shape rows = list_of(vertices);
  if (colors.shape != followed_by(rows, 3) && colors.shape != followed_by(rows, 4)) {
    colors.refuse_shape(text_of(followed_by(rows, 3)) + " or " + text_of(followed_by(rows, 4)));
  }
  const Batch batch = rows_in(call, colors, static_cast<std::uint32_t>(colors.shape[1]), Numbers::integers);
  if (colors.shape[1] == 4) return batch.contiguous<Color>();
  const std::span<Color> opaque = call.scratch<Color>(vertices);
  call.context().fill(opaque.data(), 255, opaque.size_bytes());
  batch.write(0, opaque.data(), ScalarType::uint8, sizeof(Color));
  return opaque;
}

/// Takes matrices of four rows. Waits for the stream.
void require_affine(const Call& call, const Input& matrices) {
  using Row = std::array<double, 4>;
  const std::span<const Row> local = Batch(call, {{&matrices, 4}}).contiguous<Row>();
  const std::vector<Row> rows = detail::download(call.context(), local.data(), local.size());
  for (std::size_t last = 3; last < rows.size(); last += 4) {
    const auto [x, y, z, w] = rows[last];
    if (std::abs(x) + std::abs(y) + std::abs(z) + std::abs(w - 1) < 1e-5) continue;
    throw std::invalid_argument(matrices.name +
                                " is not affine: each last row must be 0 0 0 1 (is it transposed?)");
  }
}

}  // namespace

Transform transform_of(const Matrix& matrix) { return std::bit_cast<Transform>(matrix); }

void write_transforms(const Call& call, const Input& matrices, std::span<Transform> transforms) {
  Input affine = matrices;
  const std::size_t axes = affine.shape.size();
  if (axes < 2 || (affine.shape[axes - 2] != 3 && affine.shape[axes - 2] != 4) || affine.shape.back() != 4) {
    matrices.refuse_shape("(..., 4, 4) or (..., 3, 4)");
  }
  if (affine.shape[axes - 2] == 4 && !call.context().is_capturing()) require_affine(call, matrices);
  affine.shape[axes - 2] = 3;
  const Batch rows(call, {{&affine, 4}});
  if (rows.size() != 3 * transforms.size()) {
    matrices.refuse_shape("(" + std::to_string(transforms.size()) + ", 4, 4)");
  }
  rows.write(0, transforms.data(), ScalarType::float64, 4 * sizeof(double));
}

MeshView Mesh::view(const Call& call) const {
  MeshView mesh;
  mesh.vertices = vertex_batch(call).points();
  // A negative index, or one that is clamped, reads as one past the last vertex, which a build reports.
  const std::span<const Int3> corners = rows_in(call, faces, 3, Numbers::integers).contiguous<Int3>();
  mesh.indices = {reinterpret_cast<const std::int32_t*>(corners.data()), 3 * corners.size()};
  if (colors) mesh.colors = vertex_colors(call, *colors, mesh.vertices.size());
  return mesh;
}

}  // namespace voxhood::python
