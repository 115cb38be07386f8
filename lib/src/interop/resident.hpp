// The objects that pass between a renderer and a back end, and the call that passes them.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "interop/graphics_context.hpp"

namespace voxhood::detail {

/// A grid, a field or a mesh as with_mapped sees it. with_mapped calls the virtual functions in order.
class Resident {
 public:
  explicit Resident(std::shared_ptr<GraphicsContext> context) : context_(std::move(context)) {}
  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;
  virtual ~Resident() = default;

  [[nodiscard]] GraphicsContext& context() const { return *context_; }

  /// Adds the buffers to map.
  virtual void prepare(std::vector<Registration>& buffers) = 0;

  /// When they are mapped.
  virtual void enter(Stream stream) = 0;

  /// After the work, while they are still mapped.
  virtual void settle(Stream /*stream*/) {}

  /// When they are the renderer's again.
  virtual void leave(Stream stream) = 0;

  void require_entered(const char* what) const;

  bool is_entered = false;

 private:
  std::shared_ptr<GraphicsContext> context_;
};

/// The body of each Interop::with_mapped.
void with_mapped(GraphicsContext& context, std::span<const std::shared_ptr<Resident>> residents,
                 const std::function<void()>& work, Stream stream);

}  // namespace voxhood::detail
