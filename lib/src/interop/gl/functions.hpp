// The few GL calls that the library makes, through the renderer's loader. None reads GL's error flags, which
// are the renderer's.
#pragma once

#include <GL/gl.h>
#include <GL/glext.h>

#include <cstddef>
#include <functional>
#include <string>

namespace voxhood::detail {

class GlFunctions {
 public:
  /// Throws unless a context of version 4.3 or later is current.
  explicit GlFunctions(const std::function<void*(const char*)>& load);

  [[nodiscard]] std::string renderer() const;
  [[nodiscard]] std::size_t integer(GLenum name) const;

  /// Throws if GL has no memory for it.
  [[nodiscard]] GLuint create_buffer(std::size_t bytes) const;
  void delete_buffer(GLuint buffer) const;

  [[nodiscard]] bool is_buffer(GLuint name) const { return is_buffer_(name) == GL_TRUE; }
  [[nodiscard]] std::size_t parameter(GLuint buffer, GLenum name) const;

  void write(GLuint buffer, std::size_t offset, std::size_t bytes, const void* source) const;
  void read(GLuint buffer, std::size_t offset, std::size_t bytes, void* destination) const;
  void bind_storage(GLuint binding, GLuint buffer, GLintptr offset, GLsizeiptr bytes) const;

  /// Makes what shaders have written visible to other readers.
  void finish_shader_writes() const { memory_barrier_(GL_ALL_BARRIER_BITS); }

 private:
  /// Calls `work` with the buffer bound to kTarget, and puts the renderer's back.
  template <class Work>
  void with_bound(GLuint buffer, Work work) const;

  decltype(&glGetString) get_string_;
  PFNGLGETINTEGER64VPROC get_integer_;
  PFNGLGENBUFFERSPROC gen_buffers_;
  PFNGLDELETEBUFFERSPROC delete_buffers_;
  PFNGLISBUFFERPROC is_buffer_;
  PFNGLBINDBUFFERPROC bind_buffer_;
  PFNGLBINDBUFFERRANGEPROC bind_buffer_range_;
  PFNGLBUFFERDATAPROC buffer_data_;
  PFNGLBUFFERSUBDATAPROC buffer_sub_data_;
  PFNGLGETBUFFERSUBDATAPROC get_buffer_sub_data_;
  PFNGLGETBUFFERPARAMETERI64VPROC get_buffer_parameter_;
  PFNGLMEMORYBARRIERPROC memory_barrier_;
};

}  // namespace voxhood::detail
