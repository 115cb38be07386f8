// Draws a distance field with nothing but voxhood.glsl: rays, soft shadows and ambient occlusion. It writes
// soft_shadows.ppm.
#include <fstream>
#include <iostream>
#include <voxhood/gl.hpp>
#include <voxhood/voxhood.hpp>

#include "context.hpp"

namespace {

constexpr GLuint kSide = 512;

constexpr const char* kShader = R"(
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 1) writeonly buffer Image { uint pixels[]; };

vec3 light_along(vec3 eye, vec3 direction, vec3 to_sun) {
  VoxhoodFieldHit hit = voxhood_field_cast_ray(0, eye, direction, 100.0);
  if (!hit.is_hit) return vec3(0.0);
  float sun = voxhood_field_soft_shadow(0, hit.point, hit.normal, to_sun, 100.0, 0.08, 8);
  float sky = voxhood_field_ambient_occlusion(0, hit.point, hit.normal, 0.2, 16);
  return vec3(0.7, 0.6, 0.4) * sun * max(dot(hit.normal, to_sun), 0.0) + vec3(0.25, 0.32, 0.45) * sky;
}

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  uint side = 8u * gl_NumWorkGroups.x;
  // It looks down at a slant, and upside down, as an image file wants it.
  mat3 view = mat3(0.8, 0.0, -0.6, 0.36, -0.8, 0.48, -0.48, -0.6, -0.64);
  vec3 eye = view * vec3(2.4 * vec2(pixel) / float(side) - vec2(1.15, 1.35), -3.0);
  vec3 light = light_along(eye, view[2], normalize(vec3(-0.7, 1.0, 0.3)));
  pixels[pixel.y * side + pixel.x] = packUnorm4x8(vec4(light, 1.0));
})";

struct Blocks {
  std::vector<voxhood::Float3> vertices;
  std::vector<std::uint32_t> indices;

  void add(voxhood::Float3 low, voxhood::Float3 high) {
    for (const int corner : {0, 2, 3, 0, 3, 1, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                             0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 4, 5, 7, 4, 7, 6}) {
      indices.push_back(static_cast<std::uint32_t>(vertices.size()) + static_cast<std::uint32_t>(corner));
    }
    for (int corner = 0; corner < 8; ++corner) {
      vertices.emplace_back((corner & 1) != 0 ? high.x : low.x, (corner & 2) != 0 ? high.y : low.y,
                            (corner & 4) != 0 ? high.z : low.z);
    }
  }
};

/// A gate on a slab.
Blocks gate() {
  Blocks blocks;
  blocks.add({-0.8F, -0.1F, -0.8F}, {0.9F, 0, 0.7F});
  blocks.add({-0.4F, -0.05F, -0.4F}, {-0.2F, 0.7F, -0.2F});
  blocks.add({-0.4F, -0.05F, 0.3F}, {-0.2F, 0.7F, 0.5F});
  blocks.add({-0.48F, 0.65F, -0.52F}, {-0.12F, 0.8F, 0.62F});
  return blocks;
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

  const Blocks blocks = gate();
  const voxhood::gl::Interop interop(eglGetProcAddress);
  voxhood::gl::SharedMesh mesh(
      interop, {.vertex_count = blocks.vertices.size(),
                .positions = {.buffer = make_buffer(blocks.vertices)},
                .indices = {.buffer = make_buffer(blocks.indices), .count = blocks.indices.size()}});
  voxhood::gl::SharedField distances(interop, {.space = {.voxel_size = 0.02}});
  voxhood::FieldBuilder builder;

  interop.with_mapped({distances, mesh}, [&] { builder.build(distances.field(), mesh.view()); });
  distances.bind(0);

  std::ofstream file("soft_shadows.ppm", std::ios::binary);
  file << "P6 " << kSide << ' ' << kSide << " 255\n";
  int shaded = 0;
  for (const voxhood::Color& pixel : draw()) {
    for (const std::uint8_t part : {pixel.red, pixel.green, pixel.blue}) file.put(static_cast<char>(part));
    // The sky is blue, and the sun is yellow.
    shaded += pixel.blue > pixel.red ? 1 : 0;
  }
  std::cout << "wrote soft_shadows.ppm, in which " << shaded << " pixels lie in shadow\n";
  return shaded > 10'000 && shaded < 60'000 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
