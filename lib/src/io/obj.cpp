#include <tiny_obj_loader.h>

#include <span>
#include <sstream>
#include <string>
#include <utility>

#include "io/obj_text.hpp"
#include "io/parsers.hpp"
#include "io/text.hpp"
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
  Progress* progress = nullptr;
  std::size_t count = 0;

  void report() const { progress->at(vertices.size() + faces.size(), count); }
};

// The callback interface hands over faces whole, of any size, with their indices as written.
Statements read_statements(std::string text, std::size_t count, Progress& progress) {
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* context, double x, double y, double z, double /*weight*/) {
    Statements& read = *static_cast<Statements*>(context);
    read.vertices.emplace_back(x, y, z);
    read.report();
  };
  callbacks.index_cb = [](void* context, tinyobj::index_t* indices, int size) {
    Statements& read = *static_cast<Statements*>(context);
    const std::span corners(indices, static_cast<std::size_t>(size));
    read.faces.push_back({read.corners.size(), corners.size(), std::ssize(read.vertices)});
    for (const tinyobj::index_t& corner : corners) read.corners.push_back(corner.vertex_index);
    read.report();
  };
  Statements read{{}, {}, {}, &progress, count};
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

io::Mesh parse_obj(std::string_view text, Progress& progress) {
  progress.start_part(0.6);
  CleanObj clean = clean_obj(text, progress);
  if (clean.vertices == 0) {
    throw Error("it has no vertices: it is empty, or not OBJ, STL, PLY, glTF, binvox or .vxh");
  }
  progress.start_part(1);
  Statements read =
      read_statements(std::move(clean.text), clean.vertices + clean.face_lines.size(), progress);

  if (!clean.colors.empty()) clean.colors.resize(clean.vertices, kNoColor);
  io::Mesh mesh{std::move(read.vertices), {}, scaled(clean.colors)};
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
