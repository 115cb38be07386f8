#include "triangles/triangle_meshes.hpp"

#include <functional>
#include <numeric>

#include "triangles/triangle_model.hpp"

namespace voxhood::test {
namespace {

Point any_offset(Awkward& random, double extent) {
  return Point{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)} * extent;
}

/// Each vertex goes its own way, by up to `extent` along each axis.
MovingMesh shaken(Awkward& random, const io::Mesh& mesh, double extent) {
  MovingMesh moving{mesh, mesh.vertices};
  for (Double3& vertex : moving.next) vertex = point_of(vertex) + any_offset(random, extent);
  return moving;
}

MovingMesh mapped(MovingMesh moving, const std::function<Point(Point)>& map, double size = 1) {
  for (Double3& vertex : moving.mesh.vertices) vertex = map(point_of(vertex));
  for (Double3& vertex : moving.next) vertex = map(point_of(vertex));
  moving.size = size;
  return moving;
}

MovingMesh stretched(MovingMesh moving, double stretch) {
  moving.stretch = stretch;
  return mapped(moving, [&](Point point) { return point * Point(1, stretch, 1); });
}

MovingMesh together(MovingMesh moving, const MovingMesh& other) {
  moving.mesh = joined(moving.mesh, other.mesh);
  moving.next.insert(moving.next.end(), other.next.begin(), other.next.end());
  return moving;
}

/// Sizes reach from 2^-octaves to 2^octaves.
MovingMesh scattered_triangles(Awkward& random, int count, double extent, double octaves = 0) {
  MovingMesh all;
  // Among many octaves, a size a little above the median is as typical.
  all.stretch = std::exp2(octaves / 5);
  for (; count > 0; --count) {
    const double size = std::exp2(random.between(-1, 1) * octaves);
    const Point center = any_offset(random, extent);
    const auto corner = [&] { return center + any_offset(random, 0.7); };
    const MovingMesh one = shaken(random, soup_of({corner(), corner(), corner()}), 0.4);
    all = together(std::move(all), mapped(one, [&](Point point) { return point * size; }));
  }
  return all;
}

/// 200 long and 0.01 wide. They all pass near the origin.
MovingMesh needles(Awkward& random, int count, bool follow_axes) {
  MovingMesh all;
  all.stretch = 200;
  for (; count > 0; --count) {
    Point half = Point(count % 2 * 2 - 1, count / 2 % 2 * 2 - 1, 1) * 58.0 + any_offset(random, 3);
    if (follow_axes) half = glm::dmat3(100)[count % 3];
    const Point center = any_offset(random, 3);
    const Point width = any_offset(random, 0.01);
    const Point slide = any_offset(random, 1);
    const Point turn = any_offset(random, count % 5 == 0 ? 8 : 0);
    const auto corners = [&](Point middle, Point run) {
      return std::vector<Double3>{middle - run, middle + run, middle + run + width};
    };
    all = together(std::move(all), {soup_of(corners(center, half)), corners(center + slide, half + turn)});
  }
  return all;
}

/// Two triangles whose diagonal passes near the origin.
MovingMesh huge_floor(double slope) {
  const MovingMesh unit{sheet_mesh(1), sheet_mesh(1).vertices};
  return mapped(unit, [&](Point point) {
    const Point flat = (point - 0.5) * 1e6 + 0.123;
    return Point(flat.x, flat.y, slope * (flat.x + flat.y / 3) - 0.2);
  });
}

MovingMesh with_flown_vertex(Awkward& random, MovingMesh moving, bool has_flown_at_start) {
  const std::size_t vertex = moving.next.size() / 4;
  moving.next[vertex] = any_offset(random, 1e20);
  if (has_flown_at_start) moving.mesh.vertices[vertex] = moving.next[vertex];
  return moving;
}

/// Each triangle becomes a point, or a segment if `keeps_edges`: by its indices or by its positions.
MovingMesh collapsed(MovingMesh soup, bool keeps_edges) {
  for (std::uint32_t corner = 0; corner < soup.mesh.indices.size(); ++corner) {
    if (corner % 3 == 0 || (corner % 3 == 1 && keeps_edges)) continue;
    soup.mesh.vertices[corner] = soup.mesh.vertices[corner - 1];
    soup.next[corner] = soup.next[corner - 1];
    if (corner / 3 % 2 == 0) soup.mesh.indices[corner] = soup.mesh.indices[corner - 1];
  }
  return soup;
}

}  // namespace

io::Mesh soup_of(std::vector<Double3> corners) {
  std::vector<std::uint32_t> indices(corners.size());
  std::iota(indices.begin(), indices.end(), 0U);
  return {std::move(corners), std::move(indices)};
}

io::Mesh sheet_mesh(std::uint32_t side) {
  io::Mesh mesh;
  for (std::uint32_t y = 0; y <= side; ++y) {
    for (std::uint32_t x = 0; x <= side; ++x) {
      mesh.vertices.emplace_back(x, y, 0);
      if (x == side || y == side) continue;
      const std::uint32_t low = y * (side + 1) + x;
      const std::uint32_t high = low + side + 1;
      mesh.indices.insert(mesh.indices.end(), {low, low + 1, high + 1, low, high + 1, high});
    }
  }
  return mesh;
}

MovingMesh crumpled_cloth(Awkward& random, std::uint32_t side) {
  MovingMesh cloth;
  for (const double phase : {0.0, 2.0}) {
    io::Mesh sheet = sheet_mesh(side);
    for (Double3& vertex : sheet.vertices) {
      const Point flat = point_of(vertex) - Point(side, side, 0) / 2.0;
      vertex = flat + Point(0, 0, 1.5 * std::sin(flat.x / 2 + flat.y / 3 + phase)) + any_offset(random, 0.3);
    }
    cloth = together(std::move(cloth), shaken(random, sheet, 0.4));
  }
  return cloth;
}

io::Mesh lattice_soup(Awkward& random, int triangles, int side) {
  io::Mesh mesh;
  const auto any_point = [&] { return Point{random.below(side), random.below(side), random.below(side)}; };
  for (; triangles > 0; --triangles) {
    std::array corners{any_point(), any_point(), any_point()};
    const int kind = random.below(10);
    if (kind < 3) corners[0].z = corners[1].z = corners[2].z = 1;
    if (kind == 3) corners[2] = corners[1];
    if (kind == 4) corners[2] = corners[1] = corners[0];
    if (kind == 5) corners[2] = glm::floor((corners[0] + corners[1]) / 2.0);
    if (kind == 5) corners[1] = glm::abs(2.0 * corners[2] - corners[0]);
    for (const Point& corner : corners) {
      // An earlier vertex at this place is shared half of the time.
      const auto earlier = std::ranges::find(mesh.vertices, Double3(corner));
      const bool is_shared = earlier != mesh.vertices.end() && random.below(2) == 0;
      mesh.indices.push_back(
          static_cast<std::uint32_t>((is_shared ? earlier : mesh.vertices.end()) - mesh.vertices.begin()));
      if (!is_shared) mesh.vertices.emplace_back(corner);
    }
  }
  const std::vector<std::uint32_t> repeated(mesh.indices.begin(), mesh.indices.begin() + 6);
  mesh.indices.insert(mesh.indices.end(), repeated.begin(), repeated.end());
  return mesh;
}

std::vector<HardMesh> hard_meshes(Awkward& random) {
  const auto cloth = [&] { return crumpled_cloth(random, 6); };
  const auto soup = [&](int count, double extent) { return scattered_triangles(random, count, extent); };
  const auto far_off = [](const MovingMesh& moving) {
    return mapped(moving, [](Point point) { return point + Point(1e7, -1e7, 3e6); });
  };
  const auto scaled = [&](double scale) {
    return mapped(cloth(), [&](Point point) { return point * scale; }, scale);
  };
  const auto cloth_and_needles = [&](bool follow_axes) {
    const MovingMesh first = cloth();
    return together(first, needles(random, 9, follow_axes));
  };
  return {{"cloth", crumpled_cloth(random, 14)},
          {"a soup", soup(150, 4)},
          {"sizes over 20 octaves", scattered_triangles(random, 100, 3, 10)},
          {"cloth on a level floor", together(huge_floor(0), cloth())},
          {"cloth on a slanted floor", together(cloth(), huge_floor(0.4))},
          {"cloth and needles on a floor", together(huge_floor(0.1), cloth_and_needles(false))},
          {"a vertex that has flown off", with_flown_vertex(random, cloth(), true)},
          {"a vertex that flies off", with_flown_vertex(random, cloth(), false)},
          {"diagonal needles", needles(random, 30, false)},
          {"needles along the axes", needles(random, 45, true)},
          {"cloth and diagonal needles", cloth_and_needles(false)},
          {"cloth and needles along the axes", cloth_and_needles(true)},
          {"stretched cloth", stretched(cloth(), 1000)},
          {"cloth far from the origin", far_off(cloth())},
          {"cloth and a few strays", together(cloth(), far_off(soup(5, 1.5)))},
          {"two cloths far apart", together(cloth(), far_off(cloth()))},
          {"tiny cloth", scaled(1e-15)},
          {"huge cloth", scaled(1e15)},
          {"a flat soup", mapped(soup(50, 5), [](Point point) { return Point(point.x, 3, point.z); })},
          {"segments", collapsed(soup(60, 1.5), true)},
          {"points", collapsed(mapped(soup(60, 0), [](Point point) { return point * 0.3; }), false)},
          {"one place", mapped(soup(8, 1), [](Point /*point*/) { return Point(1, -2, 0.3); })},
          {"one triangle", soup(1, 3)},
          {"no triangle", {}}};
}

MovingMesh crumpled_cloth(int seed, std::uint32_t side) {
  Awkward random(seed);
  return crumpled_cloth(random, side);
}

std::vector<HardMesh> hard_meshes(int seed) {
  Awkward random(seed);
  return hard_meshes(random);
}

std::vector<Ray> rays_at(const MovingMesh& moving, int seed, std::size_t count) {
  Awkward random(seed);
  return rays_at(TriangleModel(moving), random, count);
}

}  // namespace voxhood::test
