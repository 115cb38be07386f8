#include "io/obj.hpp"

#include <tiny_obj_loader.h>

#include <span>
#include <sstream>
#include <string>
#include <utility>

#include "io/obj_text.hpp"
#include "io/triangulate.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {
namespace {

struct Face {
  std::size_t first_corner;
  std::size_t corners;
  std::int64_t vertices_before;  ///< Negative indices count back from here.
};

struct Statements {
  std::vector<Double3> vertices;
  std::vector<int> corners;
  std::vector<Face> faces;
};

// The callback interface hands over faces whole, of any size, with their indices as written.
Statements read_statements(std::string text) {
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* context, double x, double y, double z, double /*weight*/) {
    static_cast<Statements*>(context)->vertices.emplace_back(x, y, z);
  };
  callbacks.index_cb = [](void* context, tinyobj::index_t* indices, int count) {
    Statements& read = *static_cast<Statements*>(context);
    const std::span corners(indices, static_cast<std::size_t>(count));
    read.faces.push_back({read.corners.size(), corners.size(), std::ssize(read.vertices)});
    for (const tinyobj::index_t& corner : corners) read.corners.push_back(corner.vertex_index);
  };
  Statements read;
  std::istringstream stream(std::move(text));
  std::string error;
  if (!tinyobj::LoadObjWithCallback(stream, callbacks, &read, nullptr, nullptr, &error)) throw Error(error);
  return read;
}

std::uint32_t resolve(int written, const Face& face, std::int64_t vertices, std::size_t line) {
  const std::int64_t index = written < 0 ? face.vertices_before + written : written - 1;
  if (index < 0 || index >= vertices) {
    refuse_line(line, "there is no vertex " + std::to_string(written) + " among the " +
                          std::to_string(written < 0 ? face.vertices_before : vertices) + " vertices");
  }
  return static_cast<std::uint32_t>(index);
}

}  // namespace

io::Mesh parse_obj(std::string_view file) {
  CleanObj clean = clean_obj(file);
  if (clean.face_lines.empty()) throw Error("it has no faces; only OBJ meshes can be read");
  Statements read = read_statements(std::move(clean.text));

  io::Mesh mesh{.vertices = std::move(read.vertices), .indices = {}};
  std::vector<std::uint32_t> polygon;
  for (std::size_t index = 0; index < read.faces.size(); ++index) {
    const Face& face = read.faces[index];
    polygon.clear();
    for (const int written : std::span(read.corners).subspan(face.first_corner, face.corners)) {
      polygon.push_back(resolve(written, face, std::ssize(mesh.vertices), clean.face_lines[index]));
    }
    triangulate(polygon, mesh.vertices, mesh.indices);
  }
  return mesh;
}

}  // namespace voxhood::detail
