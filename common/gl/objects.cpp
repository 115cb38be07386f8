#include "common/gl/objects.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "voxhood/error.hpp"

namespace voxhood::view {

Name make_buffer() {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  return {name, [](GLuint own) { glDeleteBuffers(1, &own); }};
}

Name make_texture(GLenum format, glm::ivec2 size) {
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  glTextureStorage2D(name, 1, format, size.x, size.y);
  glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  return {name, [](GLuint own) { glDeleteTextures(1, &own); }};
}

Name make_srgb_texture(glm::ivec2 size, const void* texels) {
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  const GLsizei levels = 32 - std::countl_zero(static_cast<std::uint32_t>(std::max(size.x, size.y)));
  glTextureStorage2D(name, levels, GL_SRGB8_ALPHA8, size.x, size.y);
  glTextureSubImage2D(name, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glGenerateTextureMipmap(name);
  glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return {name, [](GLuint own) { glDeleteTextures(1, &own); }};
}

Name make_framebuffer(const std::vector<GLuint>& textures) {
  GLuint name = 0;
  glCreateFramebuffers(1, &name);
  Name framebuffer(name, [](GLuint own) { glDeleteFramebuffers(1, &own); });
  std::vector<GLenum> attachments;
  for (const GLuint texture : textures) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(attachments.size()));
    glNamedFramebufferTexture(name, attachments.back(), texture, 0);
  }
  glNamedFramebufferDrawBuffers(name, static_cast<GLsizei>(attachments.size()), attachments.data());
  if (glCheckNamedFramebufferStatus(name, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error("OpenGL cannot draw to an image of this size");
  }
  return framebuffer;
}

Name make_vertex_array() {
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  return {name, [](GLuint own) { glDeleteVertexArrays(1, &own); }};
}

Program::Program(const std::vector<Stage>& stages)
    : name_(glCreateProgram(), [](GLuint own) { glDeleteProgram(own); }) {
  std::string log(8192, '\0');
  GLint is_done = 0;
  GLsizei length = 0;
  const auto check = [&](const char* doing) {
    if (is_done != 0) return;
    log.resize(static_cast<std::size_t>(length));
    throw Error(std::string("a shader failed to ") + doing + ":\n" + log);
  };
  for (const Stage& stage : stages) {
    const Name shader(glCreateShader(stage.kind), [](GLuint own) { glDeleteShader(own); });
    const char* const source = stage.source.c_str();
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_done);
    glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), &length, log.data());
    check("compile");
    glAttachShader(name_, shader);
  }
  glLinkProgram(name_);
  glGetProgramiv(name_, GL_LINK_STATUS, &is_done);
  glGetProgramInfoLog(name_, static_cast<GLsizei>(log.size()), &length, log.data());
  check("link");
}

void Program::dispatch(glm::ivec2 groups) const {
  use();
  glDispatchCompute(static_cast<GLuint>(groups.x), static_cast<GLuint>(groups.y), 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void Program::set(const char* uniform, const glm::mat3& value) const {
  glProgramUniformMatrix3fv(name_, find(uniform), 1, GL_FALSE, &value[0].x);
}

void Program::set(const char* uniform, std::span<const glm::vec3> values) const {
  glProgramUniform3fv(name_, find(uniform), static_cast<GLsizei>(values.size()), &values.front().x);
}

std::string renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

bool is_software_renderer() {
  const std::string name = renderer_name();
  return name.starts_with("llvmpipe") || name.starts_with("softpipe");
}

}  // namespace voxhood::view
