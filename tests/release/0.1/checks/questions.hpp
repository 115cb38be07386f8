// Puts questions to questions.comp.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <voxhood/voxhood.hpp>

#include "../samples/shadows/canvas.hpp"

inline constexpr GLuint kEmptyGridBinding = 2;
inline constexpr GLuint kGridBinding = 3;
inline constexpr GLuint kBaselineBinding = 4;
inline constexpr GLuint kFirstChannelBinding = 5;

/// A voxel to look up, and a ray near it, both in voxel space and in world space.
struct Question {
  voxhood::Int3 voxel;
  float max_distance = 0;
  alignas(16) voxhood::Float3 offset{};
  alignas(16) voxhood::Float3 direction{};
  alignas(16) voxhood::Float3 world_origin{};
  float world_max_distance = 0;
};

struct RayAnswer {
  voxhood::Float3 point;
  float distance;
  voxhood::Float3 normal;
  std::uint32_t is_hit;
  voxhood::Int3 voxel;
  std::uint32_t started_inside;
};

struct alignas(16) Answer {
  RayAnswer ray_in_voxels;
  RayAnswer ray_in_world;
  voxhood::Float3 world_center;
  std::uint32_t is_set;
  voxhood::Float3 center;
  std::uint32_t index;
  voxhood::Int3 voxel_at_center;
  std::int32_t probe_distance;
  voxhood::Int3 coordinates;
  std::uint32_t instance_id;
  voxhood::Float3 normal;
  std::uint32_t triangle_id;
  voxhood::Color color;
  std::uint32_t is_in_baseline;
  std::uint32_t is_in_empty_grid;
  std::uint32_t reads;
  std::uint32_t constants[3];
};

static_assert(sizeof(Question) == 64 && sizeof(Answer) == 208);

inline std::string text_of(const std::string& path) {
  std::ostringstream text;
  if (!(text << std::ifstream(path).rdbuf())) throw std::runtime_error("cannot read " + path);
  return text.str();
}

/// `library` is the text of a voxhood.glsl.
inline GLuint make_program(std::string shader, const std::string& library) {
  const std::string mark = "// VOXHOOD.GLSL GOES HERE";
  const GLuint program = glCreateProgram();
  add_shader(program, GL_COMPUTE_SHADER,
             "#version 430 core\n" + shader.replace(shader.find(mark), mark.size(), library));
  glLinkProgram(program);
  GLint is_linked = 0;
  std::array<char, 2048> log{};
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  if (is_linked == 0) throw std::runtime_error(log.data());
  return program;
}

/// Up to 500 of the grid's voxels, as many near them, and some out of range. Each ray passes near its voxel.
inline std::vector<Question> questions_about(const voxhood::Grid& grid) {
  std::uint64_t state = 1;
  const auto between = [&](float low, float high) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * static_cast<float>(state >> 40) / (1 << 24);
  };
  const auto near = [&](std::int32_t at) { return at + static_cast<std::int32_t>(between(-6, 6)); };

  // Listing has no order. One by coordinates gives each back end the same questions.
  std::vector<voxhood::Int3> set = voxhood::list_in_morton_order(grid).download();
  if (set.empty()) set.emplace_back();
  std::vector<Question> questions;
  const voxhood::GridSpace& space = grid.space();
  for (std::size_t number = 0; number < 1000; ++number) {
    voxhood::Int3 voxel = set[number / 2 * set.size() / 500];
    if (number % 2 == 1) voxel = {near(voxel.x), near(voxel.y), near(voxel.z)};
    voxhood::Float3 direction{between(-1, 1), between(-1, 1), between(-1, 1)};
    if (number % 5 < 2) (number % 3 == 0 ? direction.x : direction.y) = 0;
    if (number % 5 < 1) direction.z = 0;
    const float back = between(0, 30);
    const voxhood::Float3 offset{between(0, 1) - direction.x * back, between(0, 1) - direction.y * back,
                                 between(0, 1) - direction.z * back};
    const auto in_world = [&](double origin, double at) {
      return static_cast<float>(origin + space.voxel_size * at);
    };
    const float max_distance = number % 7 == 0 ? back : HUGE_VALF;
    questions.push_back({voxel, max_distance, offset, direction,
                         {in_world(space.origin.x, 1.0 * voxel.x + offset.x),
                          in_world(space.origin.y, 1.0 * voxel.y + offset.y),
                          in_world(space.origin.z, 1.0 * voxel.z + offset.z)},
                         in_world(0, max_distance)});
  }
  for (const voxhood::Int3 voxel : {voxhood::Int3{1 << 21, 0, 0}, {0, -(1 << 21) - 1, 0}, {0, 0, 1 << 22}}) {
    questions.push_back({voxel});
  }
  return questions;
}

/// `bound` has a bit for each binding that the shader may read.
inline std::vector<Answer> ask(GLuint program, std::uint32_t bound, const std::vector<Question>& questions) {
  std::vector<Answer> answers(questions.size());
  const GLuint buffers[]{make_buffer(questions), make_buffer(answers)};
  glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 2, buffers);
  glUseProgram(program);
  glUniform1ui(0, bound);
  glDispatchCompute(static_cast<GLuint>(questions.size() / 32 + 1), 1, 1);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetNamedBufferSubData(buffers[1], 0, static_cast<GLsizeiptr>(answers.size() * sizeof(Answer)),
                          answers.data());
  glDeleteBuffers(2, buffers);
  if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reports an error");
  return answers;
}
