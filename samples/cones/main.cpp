// Shades voxels with ambient occlusion, by tracing cones through a chain of coarser levels. It writes
// cones.ppm.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <voxhood/gl.hpp>
#include <voxhood/voxhood.hpp>

#include "context.hpp"

namespace {

constexpr GLuint kSide = 256;

constexpr const char* kShader = R"(
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 1) writeonly buffer Image { uint pixels[]; };

// The colour in linear light, and how much of the sky the point sees.
vec4 surface_along(vec3 eye, vec3 direction) {
  VoxhoodHit hit = voxhood_cast_ray(0, eye, direction, 100.0);
  if (!hit.is_hit) return vec4(0.0);
  vec4 found = voxhood_chain_sample(0, hit.point, 0.0);
  return vec4(found.rgb / found.a, voxhood_chain_ambient_occlusion(0, hit.point, hit.normal, 0.7, 12));
}

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  uint side = 8u * gl_NumWorkGroups.x;
  // It looks down at a slant, and upside down, as an image file wants it.
  mat3 view = mat3(0.8, 0.0, -0.6, 0.36, -0.8, 0.48, -0.48, -0.6, -0.64);
  vec3 eye = view * vec3(2.9 * vec2(pixel) / float(side) - vec2(1.45, 1.8), -3.0);
  vec4 surface = surface_along(eye, view[2]);
  pixels[pixel.y * side + pixel.x] = packUnorm4x8(vec4(pow(surface.rgb * surface.a, vec3(1.0 / 2.2)), surface.a));
})";

/// A table and a ball in the corner of a room.
void furnish(voxhood::Grid& grid) {
  const voxhood::Paint plaster{.color = {235, 230, 220, 255}};
  const voxhood::Paint wood{.color = {220, 150, 80, 255}};
  voxhood::Editor editor;
  editor.add(grid, voxhood::Box{{-1, -0.02, -1}, {1, 0, 1}}, plaster);
  editor.add(grid, voxhood::Box{{-1, 0, -1}, {-0.98, 0.8, 1}}, plaster);
  editor.add(grid, voxhood::Box{{-1, 0, -1}, {1, 0.8, -0.98}}, plaster);
  editor.add(grid, voxhood::Box{{-0.1, 0.36, -0.7}, {0.7, 0.38, -0.1}}, wood);
  for (const double x : {-0.06, 0.6}) {
    for (const double z : {-0.66, -0.2}) {
      editor.add(grid, voxhood::Box{{x, 0, z}, {x + 0.06, 0.36, z + 0.06}}, wood);
    }
  }
  editor.add(grid, voxhood::Sphere{{-0.4, 0.25, 0.45}, 0.26}, {.color = {90, 150, 230, 255}});
}

std::vector<voxhood::Color> draw() {
  std::vector<voxhood::Color> pixels(std::size_t{kSide} * kSide);
  const GLuint image = make_buffer(pixels);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, image);
  glDispatchCompute(kSide / 8, kSide / 8, 1);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetNamedBufferSubData(image, 0, static_cast<GLsizeiptr>(pixels.size() * sizeof(voxhood::Color)),
                          pixels.data());
  return pixels;
}

}  // namespace

int main() try {
  open_context();
  use_compute_shader("#version 430 core\n" + std::string(voxhood::gl::glsl_source()) + kShader);

  const voxhood::gl::Interop interop(eglGetProcAddress);
  voxhood::gl::SharedChain room(interop, {.space = {.voxel_size = 0.02}, .channels = {.colors = true}},
                                /*level_count=*/5);
  interop.with_mapped({room}, [&] {
    furnish(room.grid());
    room.chain().coarsen();
  });
  room.bind(0);

  const std::vector<voxhood::Color> pixels = draw();
  std::ofstream file("cones.ppm", std::ios::binary);
  file << "P6 " << kSide << ' ' << kSide << " 255\n";
  for (const voxhood::Color& pixel : pixels) {
    for (const std::uint8_t part : {pixel.red, pixel.green, pixel.blue}) file.put(static_cast<char>(part));
  }
  // A pixel's alpha is its share of the sky.
  const auto open = std::ranges::count_if(pixels, [](voxhood::Color pixel) { return pixel.alpha > 240; });
  const auto hidden = std::ranges::count_if(
      pixels, [](voxhood::Color pixel) { return pixel.alpha > 0 && pixel.alpha < 170; });
  std::cout << "wrote cones.ppm, in which " << open << " pixels see the open sky, and " << hidden
            << " lie in corners\n";
  return open > 6'000 && open < 12'000 && hidden > 7'000 && hidden < 12'000 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
