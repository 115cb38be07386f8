#include <algorithm>
#include <cfloat>
#include <cmath>
#include <sstream>
#include <utility>

#include "exec/buffers.hpp"
#include "exec/side_stream.hpp"
#include "grid/build_until_it_fits.hpp"
#include "grid/grid_access.hpp"
#include "grid/location_input.hpp"
#include "neighbors/build_steps.hpp"
#include "neighbors/checks.hpp"
#include "voxhood/neighbors.hpp"

namespace voxhood {
namespace {

void check_radius(double radius) {
  // Squared distances must neither overflow nor vanish.
  const bool is_in_range = radius >= 1e-100 && radius <= 1e100;
  if (is_in_range) return;
  std::ostringstream message;
  message << "the radius is " << radius << "; it must be from 1e-100 to 1e100";
  throw Error(message.str());
}

void check_period(char axis, double period, double radius) {
  // With a shorter period, a point could be a neighbour twice. The margin is for rounding.
  const bool is_in_range = period > 2 * radius * (1 + 0x1p-28) && period <= kCoordinateLimit * radius;
  if (period == 0 || is_in_range) return;
  std::ostringstream message;
  message << "the period along " << axis << " is " << period
          << "; it must be 0, or more than twice the radius (" << radius << ") and at most "
          << kCoordinateLimit << " radii";
  throw Error(message.str());
}

/// The nearest float inside a limit, or the largest one.
float float_inside(double limit, float inwards) {
  return std::nextafter(static_cast<float>(std::clamp<double>(limit, -FLT_MAX, FLT_MAX)), inwards);
}

/// Sets the box in which positions need no doubles.
void find_plain_box(detail::NeighborSpace& space) {
  const double range = (kCoordinateLimit - 2) * space.radius;
  // Wider than the border within which a query has a second image.
  const double border = space.radius + 0x1p-22 * space.largest_wrapped;
  const auto low = [&](double origin, double period) {
    return float_inside(origin + (period > 0 ? border : -range), HUGE_VALF);
  };
  const auto high = [&](double origin, double period) {
    return float_inside(origin + (period > 0 ? std::min(period - border, range) : range), -HUGE_VALF);
  };
  const Double3 origin = space.origin;
  const Double3 period = space.period;
  space.plain_low = {low(origin.x, period.x), low(origin.y, period.y), low(origin.z, period.z)};
  space.plain_high = {high(origin.x, period.x), high(origin.y, period.y), high(origin.z, period.z)};
}

detail::NeighborSpace checked_space(const NeighborSettings& settings) {
  check_radius(settings.radius);
  double largest_wrapped = 0;
  for (const auto& [name, axis] :
       {std::pair('x', &Double3::x), std::pair('y', &Double3::y), std::pair('z', &Double3::z)}) {
    const double period = settings.period.*axis;
    check_period(name, period, settings.radius);
    if (period > 0) largest_wrapped = std::max(largest_wrapped, std::abs(settings.origin.*axis) + period);
  }
  // The margin covers two points that FloatSpace places off by its tolerance.
  const double rows_per_unit = (1 - 4.0 * detail::FloatSpace::kTolerance) / settings.radius;
  detail::NeighborSpace space{settings.radius,
                              settings.origin,
                              settings.period,
                              rows_per_unit,
                              largest_wrapped,
                              static_cast<float>(std::min<double>(settings.radius, FLT_MAX)),
                              GridSpace{1 / rows_per_unit, settings.origin},
                              {},
                              {}};
  find_plain_box(space);
  return space;
}

template <class T>
Buffer<T> one_of_zeros(const Grid& grid, Stream stream) {
  const T zeros{};
  return {std::span(&zeros, 1), grid.memory(), stream};
}

}  // namespace

NeighborSearch::NeighborSearch(const NeighborSettings& settings, Stream stream)
    : space_(checked_space(settings)),
      builds_grid_(settings.builds_grid),
      grid_({.space = {settings.radius, settings.origin},
             .channels = {.index = true},
             .backend = settings.backend,
             .memory = settings.memory},
            stream),
      grid_stream_(builds_grid_ ? std::make_unique<detail::SideStream>(detail::context_of(grid_, stream))
                                : nullptr),
      header_(one_of_zeros<detail::SearchHeader>(grid_, stream)),
      left_out_(one_of_zeros<detail::LeftOutPoints>(grid_, stream)) {}

NeighborSearch::NeighborSearch(NeighborSearch&& other) noexcept = default;
NeighborSearch& NeighborSearch::operator=(NeighborSearch&& other) noexcept = default;
NeighborSearch::~NeighborSearch() = default;

const Grid& NeighborSearch::grid() const {
  move_guard_.check("the neighbour search");
  return grid_;
}

void NeighborSearch::build(PointSpan points, Stream stream) { build_and_wait(points, std::nullopt, stream); }

void NeighborSearch::build_async(PointSpan points, Stream stream) {
  enqueue_build(points, std::nullopt, stream);
}

void NeighborSearch::build_groups(PointSpan points, std::span<const std::uint32_t> groups, Stream stream) {
  detail::check_group_count(groups.size(), points.size(), "points");
  const detail::Staged local(detail::context_of(grid(), stream), groups, "the array of groups");
  build_and_wait(points, local.get(), stream);
}

void NeighborSearch::build_groups_async(PointSpan points, std::span<const std::uint32_t> groups,
                                        Stream stream) {
  detail::check_group_count(groups.size(), points.size(), "points");
  enqueue_build(points, groups, stream);
}

void NeighborSearch::build_and_wait(PointSpan points, Groups groups, Stream stream) {
  detail::check_point_count(points.size());
  const detail::StagedArray staged(detail::context_of(grid(), stream), array_of(points),
                                   "the array of points");
  const PointSpan local = detail::points_in(staged.get());
  detail::build_until_it_fits(grid_, stream, [&] {
    check_and_reserve(local, groups, stream);
    if (builds_grid_) {
      voxelizer_.build_points_async(grid_, local, {}, stream);
      // The earlier points stay until nothing more has to be allocated.
      if (grid_.status(stream).overflowed) return;
    }
    enqueue_sort(local, groups, stream);
    if (const BuildStatus status = grid_.status(stream); status.first_fault == InputFault::out_of_range) {
      throw Error(status.message() + "; a neighbour search's voxels are one radius wide, also with a period");
    }
  });
}

void NeighborSearch::enqueue_build(PointSpan points, Groups groups, Stream stream) {
  check_and_reserve(points, groups, stream);
  const auto sort = [&] { enqueue_sort(points, groups, stream); };
  if (!builds_grid_) {
    sort();
    return;
  }
  // Neither fills a GPU, so the sort hides most of the grid's time.
  grid_stream_->run(detail::context_of(grid_, stream), sort,
                    [&](Stream side) { voxelizer_.build_points_async(grid_, points, {}, side); });
}

void NeighborSearch::check_and_reserve(PointSpan points, Groups groups, Stream stream) {
  const detail::Context context = detail::context_of(grid(), stream);
  if (points.size() > 0) {
    context.require_reachable(array_of(points).first, "the array of points");
    if (groups) context.require_reachable(groups->data(), "the array of groups");
  }
  reserve(points.size(), 0, stream);
}

void NeighborSearch::enqueue_sort(PointSpan points, Groups groups, Stream stream) {
  const detail::Context context = detail::context_of(grid_, stream);
  const detail::BucketRing ring = detail::ring_for(points.size());
  detail::ScratchLayout layout(scratch_then_doubles_.data());
  const detail::BucketSort sort(context, points.size(), ring, layout);
  context.fill(starts_.data(), 0xff, ring.size() * sizeof detail::kNoStart);
  const auto enqueue = [&]<class Scalar>(Scalar) {
    const detail::BuildInput<Scalar> input{
        space_, {detail::locations_of(grid_.space(), points), groups ? groups->data() : nullptr}};
    detail::for_each(context, points.size(), detail::BucketPointStep<Scalar>{input, sort, left_out_.data()});
    sort.enqueue(context, sorted_keys_.data(), numbers_.data());
    const detail::ArrangePointsStep<Scalar> arrange{
        .input = input,
        .sort = sort,
        .built = {static_cast<std::uint32_t>(points.size()), ring, input.kIsDouble ? 1U : 0U,
                  groups ? 1U : 0U},
        .sorted_keys = sorted_keys_.data(),
        .numbers = numbers_.data(),
        .header = header_.data(),
        .starts = starts_.data(),
        .quads = quads_.data(),
        .doubles = reinterpret_cast<Double3*>(scratch_then_doubles_.data()),
        .groups = groups_.data(),
        .left_out = left_out_.data(),
        .status = builds_grid_ ? nullptr : detail::GridAccess::status(grid_)};
    detail::for_each(context, points.size() + 1, arrange);
  };
  if (array_of(points).scalar_bytes == sizeof(float)) {
    enqueue(float{});
  } else {
    enqueue(double{});
  }
  size_ = points.size();
  has_groups_ = groups.has_value();
}

void NeighborSearch::reserve(std::size_t points, std::uint32_t capacity, Stream stream) {
  const detail::Context context = detail::context_of(grid(), stream);
  detail::check_point_count(points);
  if (builds_grid_) {
    grid_.reserve(capacity, stream);
    voxelizer_.reserve_points(grid_, stream);
  }
  const detail::BucketRing ring = detail::ring_for(points);
  detail::ScratchLayout sort_layout;
  static_cast<void>(detail::BucketSort(context, points, ring, sort_layout));
  detail::grow_keeping(context, starts_, std::size_t{ring.size()} + detail::kLongestRange);
  detail::grow_keeping(context, quads_, detail::divide_up<std::size_t>(points, detail::kPointsPerQuad));
  detail::grow_keeping(context, numbers_, points);
  detail::grow_keeping(context, groups_, points);
  detail::grow(context, sorted_keys_, points);
  detail::grow_keeping(context, scratch_then_doubles_,
                       std::max(sort_layout.bytes(), points * sizeof(Double3)));
}

NeighborView NeighborSearch::view() const& {
  move_guard_.check("the neighbour search");
  return NeighborView({space_, header_.data(), starts_.data(), quads_.data(), numbers_.data(),
                       reinterpret_cast<const Double3*>(scratch_then_doubles_.data()), groups_.data()});
}

void sorted_order_async(const NeighborSearch& search, std::span<std::uint32_t> numbers, Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  detail::check_output(context, numbers, search.size(), "numbers");
  const NeighborView view = search.view();
  context.copy(numbers.data(), sorted_points_of(view).numbers, search.size() * sizeof(std::uint32_t));
}

std::vector<std::uint32_t> sorted_order(const NeighborSearch& search, Stream stream) {
  Buffer<std::uint32_t> numbers =
      detail::make_buffer<std::uint32_t>(detail::context_of(search.grid(), stream), search.size());
  sorted_order_async(search, numbers, stream);
  return numbers.download(stream);
}

}  // namespace voxhood
