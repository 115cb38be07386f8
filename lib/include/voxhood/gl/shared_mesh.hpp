#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/gl/interop.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::gl {

/// A vertex attribute, as glVertexAttribPointer takes it.
struct VertexArray {
  std::uint32_t buffer = 0;
  std::size_t offset = 0;
  std::size_t stride = 0;  ///< Zero for tightly packed.
};

struct IndexArray {
  std::uint32_t buffer = 0;
  std::size_t offset = 0;
  std::size_t count = 0;        ///< Three to a triangle.
  std::size_t index_bytes = 4;  ///< 2 or 4.
};

/// A mesh in the renderer's buffers. The arrays may share a buffer, with each other and with other meshes.
struct MeshBuffers {
  std::size_t vertex_count = 0;
  VertexArray positions{};  ///< Three floats each.
  IndexArray indices{};
  VertexArray colors{};  ///< Four bytes each, or no buffer.
};

/// Reads a mesh from the renderer's buffers, which must outlive it. Outside Interop::with_mapped their
/// contents may change, also through glBufferData. Move-only.
class SharedMesh : public Shared {
 public:
  /// Throws if a `buffer` names no GL buffer, or an array is misaligned or runs past its buffer's end.
  SharedMesh(const Interop& interop, const MeshBuffers& buffers);

  /// Throws outside Interop::with_mapped. The view is valid only until that call returns.
  [[nodiscard]] MeshView view() const;
};

}  // namespace voxhood::gl
