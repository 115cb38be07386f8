// The neighbour search.
#include <algorithm>
#include <memory>

#include "arrays/batch.hpp"
#include "bind.hpp"
#include "exec/buffers.hpp"
#include "kernels/read_back.hpp"
#include "owner.hpp"
#include "voxhood/neighbor_finder.hpp"

namespace voxhood::python {
namespace {

using Vector = std::array<double, 3>;

struct SearchObject : Owner {
  SearchObject(const Call& call, double radius, const Vector& origin, const Vector& period)
      : Owner(call),
        search({.radius = radius,
                .origin = std::bit_cast<Double3>(origin),
                .memory = &memory(),
                .period = std::bit_cast<Double3>(period),
                .builds_grid = false},
               call.stream()) {}

  NeighborSearch search;
  NeighborFinder finder;
};

/// Points, and perhaps their groups.
struct Grouped {
  Grouped(const Call& call, const Input& points, const std::optional<Input>& numbers)
      : batch(call, numbers ? std::vector<Column>{{&points}, {&*numbers, 0, Numbers::integers}}
                            : std::vector<Column>{{&points}}),
        positions(batch.points()) {
    if (!numbers) return;
    const ScalarType scalar = numbers->scalar == ScalarType::uint32 ? ScalarType::uint32 : ScalarType::int32;
    groups = {batch.read(1, scalar, Gaps::none).at<std::uint32_t>(0), batch.size()};
  }

  Batch batch;
  PointSpan positions;
  std::span<const std::uint32_t> groups;
};

/// Without positions, they are the search's own points.
struct Queries {
  std::optional<Input> positions;
  std::optional<Input> groups;
  bool skips_self;

  /// The queries, and the shape of an answer for each.
  [[nodiscard]] std::pair<NeighborQueries, Shape> in(const Call& call, const NeighborSearch& search) const {
    if (!positions) return {{.skips_self = skips_self}, list_of(search.size())};
    const Grouped grouped(call, *positions, groups);
    return {{.positions = grouped.positions, .groups = grouped.groups}, grouped.batch.shape()};
  }
};

std::unique_ptr<SearchObject> make_search(const Call& call, double radius, const Vector& origin,
                                          const Vector& period) {
  return std::make_unique<SearchObject>(call, radius, origin, period);
}

void build_search(SearchObject& self, const Call& call, const Input& points,
                  const std::optional<Input>& groups, bool wait) {
  points.require_rows(3);
  if (groups && groups->shape != Shape{points.shape[0]}) groups->refuse_shape(text_of({points.shape[0]}));
  const Grouped grouped(call, points, groups);
  const Owner::Writing lock = self.writing(call);
  const bool waits = call.waits_if(wait);
  if (groups) {
    const auto build = waits ? &NeighborSearch::build_groups : &NeighborSearch::build_groups_async;
    (self.search.*build)(grouped.positions, grouped.groups, call.stream());
  } else {
    const auto build = waits ? &NeighborSearch::build : &NeighborSearch::build_async;
    (self.search.*build)(grouped.positions, call.stream());
  }
}

void check_search(const SearchObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  if (const BuildStatus status = self.search.grid().status(call.stream()); !status.ok()) {
    throw Error(status.message());
  }
}

std::size_t point_count(const SearchObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return self.search.size();
}

/// Returns whether the points have groups.
bool add_search_contents(const SearchObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  add_searched_points(call, self.search);
  return self.search.has_groups();
}

void add_neighbor_counts(SearchObject& self, const Call& call, const Queries& asked) {
  const Owner::Writing lock = self.writing(call);
  const auto [queries, shape] = asked.in(call, self.search);
  self.finder.count_async(self.search, queries, call.result<std::uint32_t>(shape), call.stream());
}

void add_neighbor_lists(SearchObject& self, const Call& call, const Queries& asked) {
  const Owner::Writing lock = self.writing(call);
  const auto [queries, shape] = asked.in(call, self.search);
  const std::span<std::size_t> starts = call.result<std::size_t>(list_of(count_of(shape) + 1));
  std::uint64_t* const needed = call.scratch<std::uint64_t>(1).data();
  self.finder.list_async(self.search, queries, starts, {}, needed, call.stream());
  const std::uint64_t length = detail::download_one(call.context(), needed);
  self.finder.list_async(self.search, queries, starts, call.result<std::uint32_t>(list_of(length)), needed,
                         call.stream());
}

void add_nearest(SearchObject& self, const Call& call, const Queries& asked, std::uint32_t k) {
  const Owner::Writing lock = self.writing(call);
  const auto [queries, shape] = asked.in(call, self.search);
  const std::span<std::uint32_t> points = call.result<std::uint32_t>(followed_by(shape, k));
  self.finder.nearest_async(self.search, queries, k, points, call.result<float>(followed_by(shape, k)),
                            call.stream());
}

}  // namespace

void bind_neighbors(nb::module_& module) {
  nb::class_<Queries>(module, "NeighborQueries")
      .def(nb::init<std::optional<Input>, std::optional<Input>, bool>());
  nb::class_<SearchObject> search(module, "NeighborSearch");
  define_static(search, "make", make_search);
  define(search, "build", build_search);
  define(search, "check", check_search);
  define(search, "size", point_count);
  define(search, "contents", add_search_contents);
  define(search, "count", add_neighbor_counts);
  define(search, "lists", add_neighbor_lists);
  define(search, "nearest", add_nearest);
}

}  // namespace voxhood::python
