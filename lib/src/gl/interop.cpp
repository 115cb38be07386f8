#include <exception>
#include <utility>

#include "gl/context.hpp"
#include "voxhood/detail/device.hpp"

namespace voxhood::gl {

std::string_view glsl_source() {
  return
#include "voxhood.glsl.inc"
      ;
}

Shared::Shared(std::shared_ptr<detail::GlResident> resident) : resident_(std::move(resident)) {}
Shared::Shared(Shared&& other) noexcept = default;
Shared& Shared::operator=(Shared&& other) noexcept = default;
Shared::~Shared() = default;

detail::GlResident& Shared::resident() const {
  if (!resident_) throw Error("the shared grid or mesh has been moved from");
  return *resident_;
}

Interop::Interop(const Load& load, const InteropSettings& settings)
    : context_(std::make_shared<detail::GlContext>(load, settings)) {}

Backend Interop::backend() const { return context_->backend(); }

std::string_view Interop::why_copying() const { return context_->why_copying(); }

void Interop::with_mapped(const std::vector<std::reference_wrapper<Shared>>& objects,
                          const std::function<void()>& work, Stream stream) const {
  if (context_->is_mapping) throw Error("with_mapped cannot be nested; list all objects in one call");
  if (detail::device_for(backend()).is_capturing(stream)) {
    throw Error("cannot map GL buffers while the stream is being captured in a graph");
  }
  std::vector<std::shared_ptr<detail::GlResident>> residents;
  std::vector<detail::GlContext::Registration> buffers;
  for (const Shared& object : objects) {
    if (&object.resident().context() != context_.get()) throw Error("an object belongs to another Interop");
    object.resident().prepare(buffers);
    residents.push_back(object.resident_);
  }
  context_->gl().finish_shader_writes();
  detail::GlContext::set_mapped(buffers, true, stream);

  // Each object goes back to GL whatever fails, and the first failure is the one to report.
  std::exception_ptr failure;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  };
  context_->is_mapping = true;
  attempt([&] {
    for (const auto& resident : residents) {
      if (!resident->is_entered) resident->enter();
      resident->is_entered = true;
    }
    work();
  });
  context_->is_mapping = false;
  for (const auto& resident : residents) {
    if (resident->is_entered) attempt([&] { resident->settle(stream); });
  }
  attempt([&] { detail::GlContext::set_mapped(buffers, false, stream); });
  // A grid that grows frees its buffer's name, which GL may give to the next one.
  buffers.clear();
  for (const auto& resident : residents) {
    if (std::exchange(resident->is_entered, false)) attempt([&] { resident->leave(stream); });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace voxhood::gl
