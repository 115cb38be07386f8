// Owners of GL objects. They need a current context of version 4.5.
#pragma once

#include <glad/gl.h>

#include <cstddef>
#include <glm/glm.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace voxhood::view {

/// Owns one name. Move-only.
class Name {
 public:
  using Delete = void (*)(GLuint);

  Name() = default;
  Name(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
  Name(Name&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}

  Name& operator=(Name&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }

  ~Name() {
    if (name_ != 0) destroy_(name_);
  }

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
  Delete destroy_ = nullptr;
};

Name make_buffer();
Name make_texture(GLenum format, glm::ivec2 size);

/// From rows of red, green, blue and alpha bytes. It has mipmaps, and is filtered in linear light.
Name make_srgb_texture(glm::ivec2 size, const void* texels);

Name make_framebuffer(const std::vector<GLuint>& textures);
Name make_vertex_array();

template <class Element>
void fill(GLuint buffer, const std::vector<Element>& elements) {
  glNamedBufferData(buffer, static_cast<GLsizeiptr>(std::span(elements).size_bytes()), elements.data(),
                    GL_DYNAMIC_DRAW);
}

template <class Element>
Name make_buffer(const std::vector<Element>& elements) {
  Name buffer = make_buffer();
  fill(buffer, elements);
  return buffer;
}

class Program {
 public:
  struct Stage {
    GLenum kind;
    std::string source;
  };

  /// Throws with the compiler's log.
  explicit Program(const std::vector<Stage>& stages);

  void use() const { glUseProgram(name_); }

  /// Runs it as a compute shader, and makes what it wrote visible.
  void dispatch(glm::ivec2 groups) const;

  void set(const char* uniform, int value) const { glProgramUniform1i(name_, find(uniform), value); }
  void set(const char* uniform, bool value) const { set(uniform, value ? 1 : 0); }
  void set(const char* uniform, float value) const { glProgramUniform1f(name_, find(uniform), value); }
  void set(const char* uniform, glm::vec2 value) const {
    glProgramUniform2fv(name_, find(uniform), 1, &value.x);
  }
  void set(const char* uniform, glm::vec3 value) const { set(uniform, std::span(&value, 1)); }
  void set(const char* uniform, glm::vec4 value) const {
    glProgramUniform4fv(name_, find(uniform), 1, &value.x);
  }
  void set(const char* uniform, glm::ivec2 value) const {
    glProgramUniform2iv(name_, find(uniform), 1, &value.x);
  }
  void set(const char* uniform, glm::ivec3 value) const {
    glProgramUniform3iv(name_, find(uniform), 1, &value.x);
  }
  void set(const char* uniform, glm::ivec4 value) const {
    glProgramUniform4iv(name_, find(uniform), 1, &value.x);
  }
  void set(const char* uniform, const glm::mat3& value) const;
  void set(const char* uniform, std::span<const glm::vec3> values) const;

 private:
  [[nodiscard]] GLint find(const char* uniform) const { return glGetUniformLocation(name_, uniform); }

  Name name_;
};

/// Whether the context draws on the CPU.
bool is_software_renderer();

std::string renderer_name();

}  // namespace voxhood::view
