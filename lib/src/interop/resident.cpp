#include "interop/resident.hpp"

#include <exception>
#include <string>

namespace voxhood::detail {

void Resident::require_entered(const char* what) const {
  if (!is_entered) {
    throw Error(std::string(what) + " can be used only within an Interop::with_mapped that lists it");
  }
}

void with_mapped(GraphicsContext& context, std::span<const std::shared_ptr<Resident>> residents,
                 const std::function<void()>& work, Stream stream) {
  const Context call(context.place(), stream);
  if (context.is_mapping) throw Error("with_mapped cannot be nested; list all objects in one call");
  if (call.is_capturing()) {
    throw Error("cannot map a renderer's buffers while the stream is being captured in a graph");
  }
  std::vector<Registration> buffers;
  for (const auto& resident : residents) {
    if (&resident->context() != &context) throw Error("an object belongs to another Interop");
    resident->prepare(buffers);
  }
  context.set_mapped(buffers, true, stream);

  // Each object goes back to the renderer whatever fails, and the first failure is the one to report.
  std::exception_ptr failure;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  };
  context.is_mapping = true;
  attempt([&] {
    for (const auto& resident : residents) {
      if (!resident->is_entered) resident->enter(stream);
      resident->is_entered = true;
    }
    work();
  });
  context.is_mapping = false;
  for (const auto& resident : residents) {
    if (resident->is_entered) attempt([&] { resident->settle(stream); });
  }
  attempt([&] { context.set_mapped(buffers, false, stream); });
  // A grid that grows frees its buffer's name, which GL may give to the next one.
  buffers.clear();
  for (const auto& resident : residents) {
    if (std::exchange(resident->is_entered, false)) attempt([&] { resident->leave(stream); });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace voxhood::detail
