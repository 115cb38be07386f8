// A GL context for tests, and a way to ask voxhood.glsl questions.
#pragma once

#include <string>
#include <vector>

#include "common/gl/headless_context.hpp"
#include "common/gl/objects.hpp"
#include "support/environment.hpp"
#include "voxhood/gl.hpp"

namespace voxhood::test {

/// On the back end under test. The first call makes the context, which stays.
inline gl::Interop interop(bool always_copy = false) {
  static const auto* const context = new view::HeadlessContext;
  std::ignore = context;
  return gl::Interop(view::HeadlessContext::load, {.backend = backend(), .always_copy = always_copy});
}

/// A shared grid with another's contents.
inline gl::SharedGrid shared_copy(const gl::Interop& link, const Grid& grid) {
  gl::SharedGrid shared(link, {});
  link.with_mapped({shared}, [&] { shared.grid() = grid.copy_to(default_memory(link.backend())); });
  return shared;
}

/// Runs `body`, which sets `answer` from `query`, for each query. Grids are bound from 3 on, a baseline at 5,
/// and `words` at 6.
template <class Answer, class Query>
std::vector<Answer> ask_glsl(const std::string& types, const std::string& body,
                             const std::vector<Query>& queries) {
  const std::string source = R"(#version 430 core
    #define VOXHOOD_BINDING 3
    #define VOXHOOD_GRIDS 2
    #define VOXHOOD_BASELINE_BINDING 5
    )" + std::string(gl::glsl_source()) +
                             types + R"(
    layout(local_size_x = 32) in;
    layout(std430, binding = 0) readonly buffer Queries { Query queries[]; };
    layout(std430, binding = 1) writeonly buffer Answers { Answer answers[]; };
    layout(std430, binding = 6) buffer Words { uint words[]; };
    void main() {
      if (gl_GlobalInvocationID.x >= uint(queries.length())) return;
      Query query = queries[gl_GlobalInvocationID.x];
      Answer answer;
      )" + body + "answers[gl_GlobalInvocationID.x] = answer; }";
  std::vector<Answer> answers(queries.size());
  const view::Name input = view::make_buffer(queries);
  const view::Name output = view::make_buffer(answers);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, input);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, output);
  view::Program({{GL_COMPUTE_SHADER, source}}).dispatch({queries.size() / 32 + 1, 1});
  glGetNamedBufferSubData(output, 0, static_cast<GLsizeiptr>(std::span(answers).size_bytes()),
                          answers.data());
  return answers;
}

/// An expression of `voxel`, as a number.
inline std::vector<std::uint32_t> of_voxels_in_glsl(const std::string& expression,
                                                    const std::vector<Int3>& voxels) {
  return ask_glsl<std::uint32_t>(
      "struct Query { int x, y, z; };\n#define Answer uint\n",
      "ivec3 voxel = ivec3(query.x, query.y, query.z); answer = uint(" + expression + ");", voxels);
}

inline std::vector<std::uint32_t> widened(const std::vector<std::uint8_t>& answers) {
  return {answers.begin(), answers.end()};
}

}  // namespace voxhood::test
