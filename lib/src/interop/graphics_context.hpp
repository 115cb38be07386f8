// What sharing memory with a renderer needs of a graphics API. voxhood::gl and voxhood::vulkan implement it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "voxhood/detail/exec/context.hpp"

namespace voxhood::detail {

/// CUDA's side of a renderer's buffer.
class Mapping {
 public:
  Mapping() = default;
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  virtual ~Mapping() = default;

  /// Valid while the buffer is mapped. The address may change from one mapping to the next.
  [[nodiscard]] virtual std::span<std::byte> bytes() const = 0;
};

/// Null where the interop copies.
using Registration = std::shared_ptr<Mapping>;

/// A buffer that the library has made on the renderer's device.
class GraphicsBuffer {
 public:
  GraphicsBuffer() = default;
  GraphicsBuffer(const GraphicsBuffer&) = delete;
  GraphicsBuffer& operator=(const GraphicsBuffer&) = delete;
  virtual ~GraphicsBuffer() = default;

  [[nodiscard]] virtual Registration registration() const = 0;

  /// These three are for an interop that copies. Shaders see the writes after finish_writes.
  virtual void write(std::size_t start, std::span<const std::byte> source) = 0;
  virtual void finish_writes() {}
  virtual void read(std::size_t start, std::span<std::byte> destination) = 0;
};

/// What a shader can bind on the renderer's device.
struct StorageLimits {
  std::size_t alignment;
  std::size_t most_bytes;
};

/// What an Interop and its objects share. It decides between mapping and copying.
class GraphicsContext {
 public:
  GraphicsContext() = default;
  GraphicsContext(const GraphicsContext&) = delete;
  GraphicsContext& operator=(const GraphicsContext&) = delete;
  virtual ~GraphicsContext() = default;

  [[nodiscard]] Backend backend() const { return place_.backend(); }

  /// Mapped buffers tie all work to the renderer's device. Copies work from any.
  [[nodiscard]] Place place() const { return is_copying() ? place_for(backend()) : place_; }

  [[nodiscard]] const std::string& why_copying() const { return why_copying_; }
  [[nodiscard]] bool is_copying() const { return !why_copying_.empty(); }

  [[nodiscard]] virtual std::string device_name() const = 0;
  [[nodiscard]] virtual StorageLimits storage_limits() const = 0;
  [[nodiscard]] virtual std::unique_ptr<GraphicsBuffer> create_buffer(std::size_t bytes) = 0;

  /// Hands buffers to the stream after the renderer's earlier commands, or back before its later ones. A
  /// buffer may come twice, or be null.
  virtual void set_mapped(std::span<const Registration> buffers, bool is_mapped, Stream stream) = 0;

  bool is_mapping = false;

 protected:
  /// For a constructor to call. `try_sharing` makes the renderer's GPU the current device, and throws if CUDA
  /// cannot share memory with it.
  void choose_path(Backend asked, bool always_copy, const std::function<void()>& try_sharing);

  /// The buffers that are not null, each once.
  template <class Derived>
  static std::vector<Derived*> distinct(std::span<const Registration> buffers) {
    std::vector<Derived*> found;
    for (const Registration& buffer : buffers) {
      if (buffer) found.push_back(&dynamic_cast<Derived&>(*buffer));
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

 private:
  std::string why_copying_;
  Place place_;
};

}  // namespace voxhood::detail
