#include "interop/gl/functions.hpp"

#include <sstream>
#include <utility>

#include "voxhood/error.hpp"

namespace voxhood::detail {
namespace {

constexpr GLenum kTarget = GL_SHADER_STORAGE_BUFFER;

void check_version(const GLubyte* version) {
  if (version == nullptr) throw Error("no OpenGL context is current on this thread");
  const std::string text = reinterpret_cast<const char*>(version);
  std::pair<int, int> number;
  char point = 0;
  std::istringstream(text) >> number.first >> point >> number.second;
  if (number < std::pair(4, 3)) throw Error("voxhood::gl needs OpenGL 4.3, but the context is " + text);
}

}  // namespace

GlFunctions::GlFunctions(const std::function<void*(const char*)>& load) {
  if (!load) throw Error("the GL loader is null");
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(load(name));
    if (function == nullptr) {
      throw Error(std::string("the GL loader did not find ") + name + "; is a context current?");
    }
  };
  find(get_string_, "glGetString");
  check_version(get_string_(GL_VERSION));
  find(get_integer_, "glGetInteger64v");
  find(gen_buffers_, "glGenBuffers");
  find(delete_buffers_, "glDeleteBuffers");
  find(is_buffer_, "glIsBuffer");
  find(bind_buffer_, "glBindBuffer");
  find(bind_buffer_range_, "glBindBufferRange");
  find(buffer_data_, "glBufferData");
  find(buffer_sub_data_, "glBufferSubData");
  find(get_buffer_sub_data_, "glGetBufferSubData");
  find(get_buffer_parameter_, "glGetBufferParameteri64v");
  find(memory_barrier_, "glMemoryBarrier");
}

template <class Work>
void GlFunctions::with_bound(GLuint buffer, Work work) const {
  const auto earlier = static_cast<GLuint>(integer(GL_SHADER_STORAGE_BUFFER_BINDING));
  bind_buffer_(kTarget, buffer);
  work();
  bind_buffer_(kTarget, earlier);
}

std::string GlFunctions::renderer() const { return reinterpret_cast<const char*>(get_string_(GL_RENDERER)); }

std::size_t GlFunctions::integer(GLenum name) const {
  GLint64 value = 0;
  get_integer_(name, &value);
  return static_cast<std::size_t>(value);
}

GLuint GlFunctions::create_buffer(std::size_t bytes) const {
  GLuint buffer = 0;
  gen_buffers_(1, &buffer);
  with_bound(buffer,
             [&] { buffer_data_(kTarget, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_DRAW); });
  if (parameter(buffer, GL_BUFFER_SIZE) == bytes) return buffer;
  delete_buffer(buffer);
  throw Error("OpenGL failed to allocate a buffer of " + std::to_string(bytes) + " bytes");
}

void GlFunctions::delete_buffer(GLuint buffer) const {
  // Mesa clears the general binding along with an indexed one, whichever buffer it holds.
  const auto earlier = static_cast<GLuint>(integer(GL_SHADER_STORAGE_BUFFER_BINDING));
  delete_buffers_(1, &buffer);
  if (earlier != buffer) bind_buffer_(kTarget, earlier);
}

std::size_t GlFunctions::parameter(GLuint buffer, GLenum name) const {
  GLint64 value = 0;
  with_bound(buffer, [&] { get_buffer_parameter_(kTarget, name, &value); });
  return static_cast<std::size_t>(value);
}

void GlFunctions::write(GLuint buffer, std::size_t offset, std::size_t bytes, const void* source) const {
  with_bound(buffer, [&] {
    buffer_sub_data_(kTarget, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes), source);
  });
}

void GlFunctions::read(GLuint buffer, std::size_t offset, std::size_t bytes, void* destination) const {
  with_bound(buffer, [&] {
    get_buffer_sub_data_(kTarget, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes), destination);
  });
}

void GlFunctions::bind_storage(GLuint binding, GLuint buffer, GLintptr offset, GLsizeiptr bytes) const {
  // Binding a range also sets the general binding.
  with_bound(buffer, [&] { bind_buffer_range_(kTarget, binding, buffer, offset, bytes); });
}

}  // namespace voxhood::detail
