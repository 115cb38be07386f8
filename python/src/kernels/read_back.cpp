#include "kernels/read_back.hpp"

#include "exec/buffers.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::python {
namespace {

struct IndexedTriangleStep {
  TriangleView triangles;
  Double3* starts;
  Double3* ends;
  std::uint32_t* vertices;
  std::uint32_t* instances;
  std::uint32_t* ids;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const detail::triangles::IndexArrays& arrays = arrays_of(triangles);
    const auto triangle = static_cast<std::uint32_t>(index);
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
      starts[3 * index + corner] = arrays.start().exact_corner(triangle, corner);
      ends[3 * index + corner] = arrays.end().exact_corner(triangle, corner);
      vertices[3 * index + corner] = arrays.topologies[index].vertices[corner];
    }
    instances[index] = arrays.topologies[index].instance;
    ids[index] = arrays.ids[index].instance_id;
  }
};

template <class Point>
struct SearchedPointStep {
  detail::SortedPoints search;
  Point* points;
  std::uint32_t* groups;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto rank = static_cast<std::uint32_t>(index);
    const std::uint32_t number = search.number_at(rank);
    if constexpr (std::is_same_v<Point, Float3>) {
      points[number] = search.floats_at(rank);
    } else {
      points[number] = search.doubles[rank];
    }
    groups[number] = search.header->has_groups != 0 ? search.groups[rank] : 0;
  }
};

template <class Point>
void add_points_as(const Call& call, const detail::SortedPoints& search, std::size_t count) {
  detail::for_each(call.context(), count,
                   SearchedPointStep<Point>{search, call.result<Point>(list_of(count)).data(),
                                            call.result<std::uint32_t>(list_of(count)).data()});
}

}  // namespace

void add_indexed_triangles(const Call& call, const TriangleIndex& index) {
  if (const TriangleIndexStatus status = index.status(call.stream()); !status.ok()) {
    throw Error("cannot copy an index whose last build failed: " + status.message());
  }
  const Shape each = list_of(index.size());
  const Shape corners = followed_by(each, 3);
  detail::for_each(
      call.context(), index.size(),
      IndexedTriangleStep{index.view(), call.result<Double3>(corners).data(),
                          call.result<Double3>(corners).data(), call.result<std::uint32_t>(corners).data(),
                          call.result<std::uint32_t>(each).data(), call.result<std::uint32_t>(each).data()});
}

void add_searched_points(const Call& call, const NeighborSearch& search) {
  if (const BuildStatus status = search.grid().status(call.stream()); !status.ok()) {
    throw Error("cannot copy a search whose last build failed: " + status.message());
  }
  const NeighborView view = search.view();
  const detail::SortedPoints& sorted = sorted_points_of(view);
  const detail::SearchHeader header = detail::download_one(call.context(), sorted.header);
  if (header.keeps_doubles != 0) {
    add_points_as<Double3>(call, sorted, header.count);
  } else {
    add_points_as<Float3>(call, sorted, header.count);
  }
}

}  // namespace voxhood::python
