// A small OpenGL renderer that draws triangles as any other does, and takes its shadows from voxhood.glsl.
// It writes its last frame to shadows.ppm.
#include <cmath>
#include <fstream>
#include <iostream>
#include <voxhood/gl.hpp>
#include <voxhood/voxhood.hpp>

#include "canvas.hpp"

namespace {

constexpr const char* kVersion = "#version 430 core\n";

// It looks down at a slant, and upside down, as an image file wants it.
constexpr const char* kVertexShader = R"(
layout(location = 0) in vec3 position;
out vec3 point;

void main() {
  point = position;
  vec3 seen = mat3(0.8, -0.36, 0.48, 0.0, 0.8, 0.6, -0.6, -0.48, 0.64) * position;
  gl_Position = vec4(0.7 * seen.x, -0.7 * seen.y, -0.3 * seen.z, 1.0);
})";

constexpr const char* kFragmentShader = R"(
in vec3 point;
out vec4 color;

float sunlight(vec3 point, vec3 to_sun) { return voxhood_cast_ray(0, point, to_sun, 100.0).is_hit ? 0.0 : 1.0; }

void main() {
  vec3 to_sun = normalize(vec3(-0.5, 1.0, 0.3));
  vec3 normal = normalize(cross(dFdy(point), dFdx(point)));
  // The ray starts two voxels out, since the surface lies within its own voxels.
  float sun = max(dot(normal, to_sun), 0.0) * sunlight(point + 0.02 * normal, to_sun);
  color = vec4(vec3(0.15, 0.2, 0.3) + vec3(0.8, 0.7, 0.5) * sun, 1.0);
})";

/// The ground, and a tetrahedron above it.
std::vector<voxhood::Float3> vertices_at(float angle) {
  const float x = 0.45F * std::cos(angle);
  const float z = 0.45F * std::sin(angle);
  return {{-1, 0, -1},  {1, 0, -1},     {1, 0, 1},     {-1, 0, 1},
          {x, 0.3F, z}, {-x, 0.3F, -z}, {-z, 0.9F, x}, {z, 0.9F, -x}};
}

std::string draw(GLsizei index_count) {
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glDrawElements(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, nullptr);
  return read_pixels();
}

}  // namespace

int main() try {
  open_canvas();
  const GLuint program = glCreateProgram();
  add_shader(program, GL_VERTEX_SHADER, std::string(kVersion) + kVertexShader);
  add_shader(program, GL_FRAGMENT_SHADER,
             kVersion + std::string(voxhood::gl::glsl_source()) + kFragmentShader);
  glLinkProgram(program);
  glUseProgram(program);

  const std::vector<std::uint32_t> indices{0, 2, 1, 0, 3, 2, 4, 5, 6, 5, 4, 7, 4, 6, 7, 5, 7, 6};
  const GLuint vbo = make_buffer(vertices_at(0));
  const GLuint ibo = make_buffer(indices);
  GLuint layout = 0;
  glCreateVertexArrays(1, &layout);
  glBindVertexArray(layout);
  glBindBuffer(GL_ARRAY_BUFFER, vbo);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, ibo);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);

  // voxhood reads the renderer's own buffers, and builds into one that its shaders read.
  const voxhood::gl::Interop interop(eglGetProcAddress);
  voxhood::gl::SharedGrid voxels(interop, {.space = {.voxel_size = 0.01}});
  voxhood::gl::SharedMesh mesh(
      interop,
      {.vertex_count = 8, .positions = {.buffer = vbo}, .indices = {.buffer = ibo, .count = indices.size()}});
  voxhood::Voxelizer voxelizer;

  std::string image;
  for (const float angle : {0.0F, 0.3F, 0.6F}) {
    glNamedBufferSubData(vbo, 0, 8 * sizeof(voxhood::Float3), vertices_at(angle).data());
    interop.with_mapped({voxels, mesh}, [&] { voxelizer.build(voxels.grid(), mesh.view()); });
    voxels.bind(0);
    image = draw(static_cast<GLsizei>(indices.size()));
  }
  std::ofstream("shadows.ppm", std::ios::binary) << "P6 " << kSide << ' ' << kSide << " 255\n" << image;

  // The same frame with no voxels shows what the shadows did.
  interop.with_mapped({voxels}, [&] { voxelizer.build(voxels.grid(), voxhood::MeshView{}); });
  voxels.bind(0);
  const std::string plain = draw(static_cast<GLsizei>(indices.size()));
  int shaded = 0;
  for (std::size_t red = 0; red < image.size(); red += 3) shaded += image[red] != plain[red] ? 1 : 0;
  std::cout << "wrote shadows.ppm, in which " << shaded << " pixels lie in shadow\n";
  return shaded > 2000 && shaded < 20'000 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
