#include "support/gl.hpp"

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

struct Vertex {
  float unused;
  Float3 position;
  Color color;
};

/// A ring with interleaved vertices, and 16-bit indices after them in the same buffer.
struct RingInGl {
  std::vector<Vertex> vertices;
  std::vector<std::uint16_t> indices;
  view::Name buffer = view::make_buffer();

  RingInGl() { upload(10); }

  /// Gives the buffer new storage, as renderers do that stream their vertices.
  void upload(double radius, std::size_t spare_bytes = 0) {
    const io::Mesh ring = transformed(torus_mesh(radius, 4, 12), slanted(0.4));
    vertices.clear();
    for (const Double3& at : ring.vertices) {
      const glm::vec3 position(at.x, at.y, at.z);
      vertices.push_back(
          {0, {position.x, position.y, position.z}, {static_cast<std::uint8_t>(vertices.size()), 2, 3, 4}});
    }
    indices.assign(ring.indices.begin(), ring.indices.end());
    const auto vertex_bytes = static_cast<GLsizeiptr>(std::span(vertices).size_bytes());
    const auto index_bytes = static_cast<GLsizeiptr>(std::span(indices).size_bytes());
    glNamedBufferData(buffer, vertex_bytes + index_bytes + static_cast<GLsizeiptr>(spare_bytes), nullptr,
                      GL_STREAM_DRAW);
    glNamedBufferSubData(buffer, 0, vertex_bytes, vertices.data());
    glNamedBufferSubData(buffer, vertex_bytes, index_bytes, indices.data());
  }

  [[nodiscard]] gl::MeshBuffers buffers() const {
    return {vertices.size(),
            {buffer, offsetof(Vertex, position), sizeof(Vertex)},
            {buffer, std::span(vertices).size_bytes(), indices.size(), 2},
            {buffer, offsetof(Vertex, color), sizeof(Vertex)}};
  }

  [[nodiscard]] MeshView on_host() const {
    return {{&vertices[0].position.x, vertices.size(), sizeof(Vertex)},
            indices,
            {&vertices[0].color.red, vertices.size(), sizeof(Vertex)}};
  }
};

/// Whether shaders see just the voxels of a grid, among it and their neighbours.
bool shaders_see(const gl::SharedGrid& shared, const Grid& expected) {
  std::vector<Int3> voxels;
  for (const Int3& voxel : list_voxels(expected)) {
    voxels.insert(voxels.end(), {voxel, {voxel.x + 1, voxel.y, voxel.z}});
  }
  shared.bind(3);
  return of_voxels_in_glsl("voxhood_contains_voxel(0, voxel)", voxels) ==
         widened(contains_voxels(expected, voxels));
}

GLint64 integer(GLenum name) {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return value;
}

}  // namespace

TEST_CASE("CUDA works in GL's buffers where it can, and else the interop says why not", "[gl]") {
  const gl::Interop link = interop();
  CHECK(link.backend() == backend());
  const bool is_nvidia =
      std::string_view(reinterpret_cast<const char*>(glGetString(GL_VENDOR))).starts_with("NVIDIA");
  CAPTURE(link.why_copying());
  CHECK(link.why_copying().empty() == (backend() == Backend::cuda && is_nvidia));
  CHECK_THAT(std::string(interop(/*always_copy=*/true).why_copying()), says("was asked for"));
  if (!why_no_cuda().empty()) {
    CHECK_THAT(std::string(gl::Interop(view::HeadlessContext::load).why_copying()),
               says(std::string(why_no_cuda())));
  }

  using Loader = void* (*)(const char*);
  CHECK_THROWS_WITH(gl::Interop(Loader{}), says("loader is null"));
  CHECK_THROWS_WITH(gl::Interop(+[](const char*) -> void* { return nullptr; }),
                    says("did not find glGetString"));
  const Loader of_old_context = [](const char*) {
    return reinterpret_cast<void*>(+[](GLenum) { return "4.1 Metal"; });
  };
  CHECK_THROWS_WITH(gl::Interop(of_old_context), says("needs OpenGL 4.3, but the context is 4.1 Metal"));
}

TEST_CASE("Two shared grids can be swapped", "[gl]") {
  const gl::Interop link = interop(GENERATE(false, true));
  const io::Mesh small = torus_mesh(10, 4, 12);
  const io::Mesh large = torus_mesh(GENERATE(12, 90), 4, 12);
  gl::SharedGrid front(link, unit_settings());
  gl::SharedGrid back(link, unit_settings());
  link.with_mapped({front, back}, [&] {
    front.grid() = voxelize(small.view(), unit_settings());
    back.grid() = voxelize(large.view(), unit_settings());
  });
  link.with_mapped({front, back}, [&] { std::swap(front.grid(), back.grid()); });
  CHECK(shaders_see(front, voxelize(large.view(), unit_settings())));
  CHECK(shaders_see(back, voxelize(small.view(), unit_settings())));
}

TEST_CASE("A mesh in GL's buffers gives the host's table in every frame, as it grows", "[gl]") {
  const gl::Interop link = interop(GENERATE(false, true));
  const bool as_scene = GENERATE(false, true);
  const GridSettings settings = unit_settings(Mode::filled, {.colors = true});
  RingInGl ring;
  gl::SharedMesh mesh(link, ring.buffers());
  gl::SharedMesh twin(link, ring.buffers());
  gl::SharedGrid shared(link, settings);
  Voxelizer voxelizer;
  std::optional<Scene> scene;
  for (const double radius : {10, 11, 200, 30, 31}) {
    CAPTURE(radius);
    ring.upload(radius, radius > 30 ? 1 << 22 : 0);
    const Grid expected = voxelize(ring.on_host(), settings);
    link.with_mapped({shared, mesh, twin, shared}, [&] {
      if (as_scene) {
        const std::vector<MeshView> meshes{twin.view()};
        if (!scene) scene.emplace(meshes, std::vector<Instance>(1), shared.grid().memory());
        scene->rebind(meshes);
        voxelizer.build(shared.grid(), *scene);
      } else {
        voxelizer.build(shared.grid(), mesh.view());
      }
    });
    CHECK(shaders_see(shared, expected));
    link.with_mapped({shared}, [&] {
      CHECK(digest_of(shared.grid()) == digest_of(expected));
      CHECK(read_attributes(shared.grid()) == read_attributes(expected));
    });
  }
  CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("A frame that only enqueues is seen by the next shader, in the same buffer", "[gl]") {
  const gl::Interop link = interop();
  const RingInGl ring;
  gl::SharedMesh mesh(link, ring.buffers());
  gl::SharedGrid shared(link, unit_settings());
  const std::uint32_t buffer = shared.range().buffer;
  Voxelizer voxelizer;
  for (int frame = 0; frame < 5; ++frame) {
    const Transform pose = slanted(frame);
    const Grid expected = voxelize(ring.on_host(), unit_settings(), pose);
    link.with_mapped({shared, mesh}, [&] { voxelizer.build_async(shared.grid(), mesh.view(), pose); });
    CHECK(shaders_see(shared, expected));
    CHECK(shared.range().buffer == buffer);
  }
}

TEST_CASE("GL's bindings and its pending error stay as they were", "[gl]") {
  std::ignore = interop();
  const RingInGl ring;
  const std::array<std::pair<GLenum, GLenum>, 5> targets{
      {{GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
       {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
       {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
       {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
       {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING}}};
  const view::Name own = view::make_buffer(std::vector<int>(4));
  for (const auto& [target, binding] : targets) glBindBuffer(target, own);
  glEnable(GL_TRIANGLES);
  {
    const gl::Interop link = interop(GENERATE(false, true));
    gl::SharedMesh mesh(link, ring.buffers());
    gl::SharedGrid shared(link, {.capacity = 1});
    link.with_mapped({shared, mesh}, [&] { Voxelizer().build(shared.grid(), mesh.view()); });
    shared.bind(2);
  }
  for (const auto& [target, binding] : targets) CHECK(integer(binding) == own);
  CHECK(glGetError() == GL_INVALID_ENUM);
  CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("A table past the limit of a storage block is refused, and its voxels are kept", "[gl]") {
  const gl::Interop link = interop();
  const auto too_many = static_cast<std::uint32_t>(integer(GL_MAX_SHADER_STORAGE_BLOCK_SIZE) / 20 + 1);
  const std::string limit = "past the limit of " + std::to_string(integer(GL_MAX_SHADER_STORAGE_BLOCK_SIZE));
  CHECK_THROWS_WITH(gl::SharedGrid(link, {.capacity = too_many}), says(limit));

  const Grid dots = grid_of(random_voxels(50, 20, 3));
  gl::SharedGrid shared = shared_copy(link, dots);
  CHECK_THROWS_WITH(link.with_mapped({shared}, [&] { shared.grid().reserve(too_many); }), says(limit));
  CHECK_THROWS_WITH(shared.bind(0), says("shaders cannot see"));
  link.with_mapped({shared}, [&] {
    CHECK(voxels_of(shared.grid()) == voxels_of(dots));
    shared.grid() = dots.copy_to(dots.memory());
  });
  CHECK(shaders_see(shared, dots));
}

TEST_CASE("Misuse of shared objects gets an error that names it, and they stay usable", "[gl]") {
  const gl::Interop link = interop();
  const RingInGl ring;
  const auto refusal = [&](auto change, const char* words) {
    gl::MeshBuffers buffers = ring.buffers();
    change(buffers);
    CHECK_THROWS_WITH(gl::SharedMesh(link, buffers), says(words));
  };
  refusal([](auto& mesh) { mesh.positions.buffer = 9999; },
          "positions are in GL buffer 9999, which does not exist");
  refusal([](auto& mesh) { mesh.indices.count += 3; }, "indices take");
  refusal([](auto& mesh) { mesh.colors.offset = SIZE_MAX; }, "colours take");
  refusal([](auto& mesh) { mesh.vertex_count = SIZE_MAX / 2; }, "too many");
  refusal([](auto& mesh) { mesh.positions.stride = 14; }, "multiples of 4");
  refusal([](auto& mesh) { mesh.indices.index_bytes = 1; }, "2 or 4 bytes");

  gl::SharedMesh mesh(link, ring.buffers());
  gl::SharedGrid shared(link, {});
  const auto build = [&] { Voxelizer().build(shared.grid(), mesh.view()); };
  CHECK_THROWS_WITH(shared.grid(), says("only within an Interop::with_mapped"));
  CHECK_THROWS_WITH(link.with_mapped({shared}, build), says("a shared mesh can be used only"));
  CHECK_THROWS_WITH(link.with_mapped({shared}, [&] { link.with_mapped({mesh}, build); }), says("nested"));
  CHECK_THROWS_WITH(interop().with_mapped({shared, mesh}, build), says("another Interop"));
  CHECK_THROWS_WITH(shared.bind(0, gl::Part::normals), says("does not keep `normals`"));
  CHECK_THROWS_WITH(shared.bind(9999), says("no storage binding 9999"));
  glMapNamedBuffer(ring.buffer, GL_READ_ONLY);
  CHECK_THROWS_WITH(link.with_mapped({shared, mesh}, build), says("unmap it first"));
  glUnmapNamedBuffer(ring.buffer);

  link.with_mapped({shared, mesh}, build);
  CHECK(shaders_see(shared, voxelize(ring.on_host(), unit_settings())));
  CHECK(glGetError() == GL_NO_ERROR);
}

}  // namespace voxhood::test
