// Editor::build, and its checks.
#include "edit/enqueue.hpp"
#include "grid/build_until_it_fits.hpp"
#include "grid/grid_access.hpp"
#include "grid/layer_rebuild.hpp"
#include "grid/preconditions.hpp"
#include "layers/find_layer.hpp"
#include "voxhood/detail/exec/staging.hpp"

namespace voxhood {
namespace {

std::vector<const Grid*> operands_of(const Operation& operation) {
  return std::visit(
      [](const auto& of) -> std::vector<const Grid*> {
        if constexpr (requires { of.grid; }) {
          return {&of.grid.get()};
        } else {
          return {&of.a.get(), &of.b.get()};
        }
      },
      operation);
}

void check(const Grid& result, const Operation& operation) {
  for (const Grid* const operand : operands_of(operation)) {
    if (operand == &result) {
      throw Error("the result must be another grid than its operands; `add` and `carve` work in place");
    }
    if (std::holds_alternative<Selection>(operation)) detail::require_index(*operand);
    if (!std::holds_alternative<Coarsening>(operation)) {
      detail::require_alike(result, *operand);
      continue;
    }
    detail::require_same_device(result, *operand);
    if (result.space() != GridSpace{2 * operand->space().voxel_size, operand->space().origin}) {
      throw Error("the result of a coarsening must have the same origin and twice the voxel size");
    }
  }
}

/// The layers that an operation computes itself. A voxel without an element is wholly covered.
std::vector<LayerInfo> computed_layers(const Operation& operation) {
  const auto* const coarsening = std::get_if<Coarsening>(&operation);
  if (coarsening == nullptr || !coarsening->averages) return {};
  return {detail::layer_info_for(kCoverageLayer, 1.0F),
          detail::layer_info_for(kMeanWeightsLayer, Float3{1, 1, 1})};
}

void require_no_clash(const LayerInfo& computed, const Grid& grid) {
  const detail::Layer* const layer = detail::find_layer(detail::GridAccess::layers(grid), computed.name);
  if (layer == nullptr || layer->info.type == computed.type) return;
  throw Error("a coarsening that averages needs the layer " + detail::quoted_name(computed.name) +
              " to hold " + name_of(computed.type) + ", not " + name_of(layer->info.type) +
              "; give yours another name");
}

/// Adds to the result each layer that it lacks: the computed ones, and the operands' user layers. A
/// difference's second operand is skipped, since none of its voxels remain.
void adopt_layers(Grid& result, const Operation& operation, Stream stream) {
  std::vector<const Grid*> givers = operands_of(operation);
  if (std::holds_alternative<Difference>(operation)) givers.pop_back();
  const std::vector<LayerInfo> computed = computed_layers(operation);
  // Types are compared first, so that a clash changes nothing.
  for (const Grid* const grid : {&std::as_const(result), givers.front(), givers.back()}) {
    for (const LayerInfo& layer : computed) require_no_clash(layer, *grid);
    for (const detail::Layer& layer : detail::GridAccess::layers(*grid)) {
      for (const Grid* const giver : givers) {
        detail::find_counterpart(detail::GridAccess::layers(*giver), layer);
      }
    }
  }
  for (const LayerInfo& layer : computed) {
    if (!result.has_layer(layer.name)) result.add_layer(layer, stream);
  }
  for (const Grid* const giver : givers) {
    for (const detail::Layer* const layer : detail::user_layers(*giver)) {
      if (!result.has_layer(layer->info.name)) result.add_layer(layer->info, stream);
    }
  }
}

}  // namespace

void Editor::build_async(Grid& result, const Operation& operation, Stream stream) {
  const detail::Context context = detail::context_of(result, stream);
  check(result, operation);
  if (const auto* const selection = std::get_if<Selection>(&operation);
      selection != nullptr && !selection->flags.empty()) {
    context.require_reachable(selection->flags.data(), "the array of flags");
  }
  adopt_layers(result, operation, stream);
  detail::enqueue_operation(context, detail::EditScratch::in(context, scratch_), result, operation);
}

void Editor::build(Grid& result, const Operation& operation, Stream stream) {
  const detail::Context context = detail::context_of(result, stream);
  check(result, operation);
  for (const Grid* const operand : operands_of(operation)) detail::require_not_overflowed(*operand, stream);
  Operation local = operation;
  std::optional<detail::Staged<std::uint8_t>> flags;
  if (auto* const selection = std::get_if<Selection>(&local)) {
    const std::uint32_t indices = detail::GridAccess::read_header(selection->grid, stream).indexed_voxels;
    if (selection->flags.size() < indices) {
      throw Error("there are " + std::to_string(selection->flags.size()) + " flags for " +
                  std::to_string(indices) + " indices");
    }
    selection->flags = flags.emplace(context, selection->flags, "the array of flags").get();
  }
  detail::build_until_it_fits(result, stream, [&] { build_async(result, local, stream); });
}

}  // namespace voxhood
