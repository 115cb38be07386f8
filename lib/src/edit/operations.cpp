// Editor::build, and its checks.
#include "edit/enqueue.hpp"
#include "grid/grid_access.hpp"
#include "query/preconditions.hpp"
#include "voxelize/build_until_it_fits.hpp"
#include "voxhood/detail/staging.hpp"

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
    detail::require_same_backend(result, *operand);
    if (result.space() != GridSpace{2 * operand->space().voxel_size, operand->space().origin}) {
      throw Error("the result of a coarsening must have the same origin and twice the voxel size");
    }
  }
}

}  // namespace

void Editor::build_async(Grid& result, const Operation& operation, Stream stream) {
  check(result, operation);
  if (const auto* const selection = std::get_if<Selection>(&operation);
      selection != nullptr && !selection->flags.empty()) {
    detail::device_for(result.backend()).require_reachable(selection->flags.data(), "the array of flags");
  }
  detail::enqueue_operation(detail::EditSpace::in(space_, result.memory(), stream), result, operation,
                            stream);
}

void Editor::build(Grid& result, const Operation& operation, Stream stream) {
  check(result, operation);
  for (const Grid* const operand : operands_of(operation)) detail::require_whole(*operand, stream);
  Operation local = operation;
  std::optional<detail::Staged<std::uint8_t>> flags;
  if (auto* const selection = std::get_if<Selection>(&local)) {
    const std::uint32_t indices = detail::GridAccess::read_header(selection->grid, stream).indexed_voxels;
    if (selection->flags.size() < indices) {
      throw Error("there are " + std::to_string(selection->flags.size()) + " flags for " +
                  std::to_string(indices) + " indices");
    }
    selection->flags = flags.emplace(selection->flags, detail::place_of(result.memory()), stream).get();
  }
  detail::build_until_it_fits(result, stream, [&] { build_async(result, local, stream); });
}

}  // namespace voxhood
