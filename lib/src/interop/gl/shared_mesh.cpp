#include "voxhood/gl/shared_mesh.hpp"

#include <array>
#include <limits>

#include "interop/gl/context.hpp"
#include "interop/resident.hpp"
#include "voxhood/error.hpp"

namespace voxhood::gl {
namespace {

using detail::GlContext;

/// One of a mesh's arrays.
class BufferArray {
 public:
  BufferArray(const char* name, const VertexArray& where, std::size_t count, std::size_t scalar_bytes,
              std::size_t scalars)
      : name_(name),
        buffer_(where.buffer),
        offset_(where.offset),
        count_(count),
        stride_(where.stride != 0 ? where.stride : scalar_bytes * scalars) {
    if (count == 0) return;
    if (offset_ % scalar_bytes != 0 || stride_ % scalar_bytes != 0 || stride_ < scalar_bytes * scalars) {
      refuse("need an offset and a stride that are multiples of " + std::to_string(scalar_bytes) +
             ", and a stride of at least " + std::to_string(scalar_bytes * scalars));
    }
    if (count > std::numeric_limits<std::size_t>::max() / stride_) refuse("are too many to address");
    bytes_ = (count - 1) * stride_ + scalar_bytes * scalars;
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }

  template <class Scalar>
  [[nodiscard]] const Scalar* first() const {
    return reinterpret_cast<const Scalar*>(first_);
  }

  /// The renderer may have deleted, shrunk or mapped the buffer since the last time.
  const detail::Registration& checked(GlContext& context) {
    if (count_ == 0) return registration_;
    const detail::GlFunctions& gl = context.gl();
    const std::string place = "GL buffer " + std::to_string(buffer_);
    if (!gl.is_buffer(buffer_)) refuse("are in " + place + ", which does not exist");
    if (const std::size_t size = gl.parameter(buffer_, GL_BUFFER_SIZE);
        offset_ > size || bytes_ > size - offset_) {
      refuse("take " + std::to_string(bytes_) + " bytes from offset " + std::to_string(offset_) + ", but " +
             place + " has " + std::to_string(size));
    }
    if (gl.parameter(buffer_, GL_BUFFER_MAPPED) != 0 &&
        (gl.parameter(buffer_, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT) == 0) {
      refuse("are in " + place + ", which is mapped; unmap it first");
    }
    if (!registration_) registration_ = context.registered(buffer_, /*is_read_only=*/true);
    return registration_;
  }

  void enter(const GlContext& context) {
    if (count_ == 0) return;
    if (context.is_copying()) {
      copy_.resize(bytes_);
      context.gl().read(buffer_, offset_, bytes_, copy_.data());
      first_ = copy_.data();
      return;
    }
    const std::span<std::byte> mapped = registration_->bytes();
    if (mapped.size() < offset_ + bytes_) refuse("lie past the end of what CUDA has mapped");
    first_ = mapped.data() + offset_;
  }

 private:
  [[noreturn]] void refuse(const std::string& fault) const {
    throw Error("the mesh's " + std::string(name_) + " " + fault);
  }

  const char* name_;
  GLuint buffer_;
  std::size_t offset_;
  std::size_t count_;
  std::size_t stride_;
  std::size_t bytes_ = 0;
  detail::Registration registration_;
  std::vector<std::byte> copy_;
  const std::byte* first_ = nullptr;
};

BufferArray array_of_indices(const IndexArray& indices) {
  if (indices.index_bytes != 2 && indices.index_bytes != 4) {
    throw Error("an index has 2 or 4 bytes, not " + std::to_string(indices.index_bytes));
  }
  return {"indices", {indices.buffer, indices.offset}, indices.count, indices.index_bytes, 1};
}

class ResidentMesh final : public detail::Resident {
 public:
  ResidentMesh(std::shared_ptr<GlContext> shared_context, const MeshBuffers& mesh)
      : Resident(std::move(shared_context)),
        arrays_{BufferArray("positions", mesh.positions, mesh.vertex_count, sizeof(float), 3),
                array_of_indices(mesh.indices),
                BufferArray("colours", mesh.colors, mesh.colors.buffer != 0 ? mesh.vertex_count : 0, 1, 4)} {
    for (BufferArray& array : arrays_) array.checked(gl_context());
  }

  void prepare(std::vector<detail::Registration>& buffers) override {
    for (BufferArray& array : arrays_) buffers.push_back(array.checked(gl_context()));
  }

  void enter(Stream /*stream*/) override {
    for (BufferArray& array : arrays_) array.enter(gl_context());
  }

  /// An upload may still be reading the copies.
  void leave(Stream stream) override {
    if (context().is_copying()) synchronize(context().backend(), stream);
  }

  [[nodiscard]] MeshView view() const {
    require_entered("a shared mesh");
    const auto& [positions, indices, colors] = arrays_;
    return {{positions.first<float>(), positions.count(), positions.stride()},
            indices.stride() == 2 ? IndexSpan(indices.first<std::uint16_t>(), indices.count())
                                  : IndexSpan(indices.first<std::uint32_t>(), indices.count()),
            {colors.first<std::uint8_t>(), colors.count(), colors.stride()}};
  }

 private:
  [[nodiscard]] GlContext& gl_context() const { return dynamic_cast<GlContext&>(context()); }

  std::array<BufferArray, 3> arrays_;
};

}  // namespace

SharedMesh::SharedMesh(const Interop& interop, const MeshBuffers& buffers)
    : Shared(std::make_shared<ResidentMesh>(interop.context(), buffers)) {}

MeshView SharedMesh::view() const { return dynamic_cast<const ResidentMesh&>(resident()).view(); }

}  // namespace voxhood::gl
