#include "voxhood/layer_queries.hpp"

#include "grid/grid_access.hpp"
#include "grid/lookup_batch.hpp"
#include "grid/preconditions.hpp"
#include "layers/find_layer.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood {
namespace detail {
namespace {

template <class Scalar>
struct GatherLayerStep {
  const TableHeader* table;
  Locations queries;
  ColumnBatch batch;

  VOXHOOD_HD void operator()(std::size_t query) const {
    const Int3 voxel = queries.voxel<Scalar>(query);
    const std::uint32_t index = BrickTable(table).index_of(voxel);
    batch.for_each([&](const Column& column) {
      if (index == kNoIndex) {
        column.reset(query);
      } else {
        column.put(query, voxel, {index});
      }
    });
  }
};

const Layer& checked_layer(const Grid& grid, const LayerRequest& request) {
  return layer_for(GridAccess::layers(grid), request);
}

void enqueue_gather(const Context& context, const Grid& grid, const Layer& layer, const Locations& queries,
                    std::byte* values) {
  const LayerCopy copy{&layer, values, layer.elements.data<std::byte>()};
  for (const ColumnBatch& batch : batches_of({&copy, 1})) {
    queries.with_scalar([&]<class Scalar>(Scalar) {
      for_each(context, queries.array.count,
               GatherLayerStep<Scalar>{GridAccess::header(grid), queries, batch});
    });
  }
}

}  // namespace

std::span<std::byte> layer_bytes(const Grid& grid, const LayerRequest& request, Stream stream) {
  require_not_overflowed(grid, stream);
  const Layer& layer = checked_layer(grid, request);
  return {layer.elements.data<std::byte>(),
          GridAccess::read_header(grid, stream).indexed_voxels * layer.info.type.bytes()};
}

template <class Span>
void gather_layer(const Grid& grid, const LayerRequest& request, Span locations, void* values,
                  Stream stream) {
  const Context context = context_of(grid, stream);
  require_not_overflowed(grid, stream);
  const Layer& layer = checked_layer(grid, request);
  const StagedLocations queries(context, locations_of(grid.space(), locations), "the array of queries");
  const Allocation found(context, locations.size(), layer.info.type.bytes());
  enqueue_gather(context, grid, layer, queries.get(), found.data<std::byte>());
  found.read(values, found.bytes(), stream);
}

template <class Span>
void gather_layer_async(const Grid& grid, const LayerRequest& request, Span locations, void* values,
                        std::size_t count, Stream stream) {
  const Context context = context_of(grid, stream);
  const Layer& layer = checked_layer(grid, request);
  auto* const first = static_cast<std::byte*>(values);
  const auto batch = checked_batch(context, locations_of(grid.space(), locations), std::span(first, count));
  // Elements move as words where their size allows.
  if (layer.info.type.bytes() % 4 == 0 && reinterpret_cast<std::uintptr_t>(values) % 4 != 0) {
    throw Error("the array of answers is not aligned to 4 bytes");
  }
  enqueue_gather(context, grid, layer, batch, first);
}

template void gather_layer(const Grid&, const LayerRequest&, VoxelSpan, void*, Stream);
template void gather_layer(const Grid&, const LayerRequest&, PointSpan, void*, Stream);
template void gather_layer_async(const Grid&, const LayerRequest&, VoxelSpan, void*, std::size_t, Stream);
template void gather_layer_async(const Grid&, const LayerRequest&, PointSpan, void*, std::size_t, Stream);

}  // namespace detail

void write_layer(Grid& grid, std::string_view name, const ValueSpan& values, Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  const std::span<std::byte> elements =
      detail::layer_bytes(grid, {name, values.type(), /*writes=*/true}, stream);
  const detail::StridedArray& array = array_of(values);
  if (const std::size_t indices = elements.size() / array.element_bytes; array.count != indices) {
    throw Error("there are " + std::to_string(array.count) + " values for " + std::to_string(indices) +
                " indices");
  }
  if (array.stride != array.element_bytes) throw Error("the values must follow each other without gaps");
  context.copy_and_wait(elements.data(), array.first, elements.size());
}

}  // namespace voxhood
