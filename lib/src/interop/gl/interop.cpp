#include <exception>
#include <utility>

#include "interop/gl/context.hpp"
#include "voxhood/detail/exec/context.hpp"
#include "voxhood/detail/moved_from.hpp"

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
  return detail::state_of(resident_, "the shared grid, field or mesh");
}

Interop::Interop(const Load& load, const InteropSettings& settings)
    : context_(std::make_shared<detail::GlContext>(load, settings)) {}

const std::shared_ptr<detail::GlContext>& Interop::context() const {
  if (!context_) detail::refuse_moved_from("the interop");
  return context_;
}

Backend Interop::backend() const { return context()->backend(); }

std::string_view Interop::why_copying() const { return context()->why_copying(); }

void Interop::with_mapped(const std::vector<std::reference_wrapper<Shared>>& objects,
                          const std::function<void()>& work, Stream stream) const {
  const detail::Context call(context()->place(), stream);
  if (context_->is_mapping) throw Error("with_mapped cannot be nested; list all objects in one call");
  if (call.is_capturing()) {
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
      if (!resident->is_entered) resident->enter(stream);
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
