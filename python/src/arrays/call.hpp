#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "arrays/input.hpp"
#include "voxhood/detail/exec/context.hpp"

namespace voxhood::python {

/// The default memory of a device, which need not be the current one. Throws if it cannot be used.
inline detail::Place place_on(int device) {
  detail::Place place = detail::place_for(device == detail::kHostDevice ? Backend::cpu : Backend::cuda);
  place.device = device;
  return place;
}

/// One call from Python: its device and stream, and the arrays that it makes. The caller's library allocates
/// those, so they follow that library's rules for streams and graphs.
class Call {
 public:
  Call(int device, Stream stream) : context_(place_on(device), stream) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  virtual ~Call() = default;

  [[nodiscard]] const detail::Context& context() const { return context_; }
  [[nodiscard]] int device() const { return context_.place().device; }
  [[nodiscard]] Stream stream() const { return context_.stream(); }

  /// A build in a graph cannot wait, whatever its caller asks.
  [[nodiscard]] bool waits_if(bool is_asked) const { return is_asked && !context_.is_capturing(); }

  /// Adds an array to the results, which Python gets in the order in which they were made.
  [[nodiscard]] virtual void* result(const Shape& shape, const std::string& dtype) const = 0;

  /// The same for elements of type T, whose scalars take a last axis if there are several. Unsigned ids and
  /// counts come out signed, so that kNoId is -1.
  template <class T>
  [[nodiscard]] std::span<T> result(const Shape& shape) const {
    constexpr ElementType kType = kElementType<T>;
    std::string dtype = name_of(ElementType{kType.scalar});
    if (dtype.starts_with('u')) dtype.erase(0, 1);
    return {static_cast<T*>(result(kType.count > 1 ? followed_by(shape, kType.count) : shape, dtype)),
            count_of(shape)};
  }

  [[nodiscard]] std::span<std::uint8_t> flags(const Shape& shape) const {
    return {static_cast<std::uint8_t*>(result(shape, "bool")), count_of(shape)};
  }

  /// Uninitialised elements, which last until the stream has done the call's work.
  template <class T>
  [[nodiscard]] std::span<T> scratch(std::size_t count) const {
    if (count == 0) return {};
    return {static_cast<T*>(allocate_scratch(count * sizeof(T))), count};
  }

  /// A copy of host elements in scratch memory. Waits for the stream.
  template <class T>
  [[nodiscard]] std::span<const T> uploaded(const std::vector<T>& elements) const {
    const std::span<T> copy = scratch<T>(elements.size());
    context_.copy_and_wait(copy.data(), elements.data(), copy.size_bytes());
    return copy;
  }

 private:
  /// Aligned to 16 bytes at least.
  [[nodiscard]] virtual void* allocate_scratch(std::size_t bytes) const = 0;

  detail::Context context_;
};

/// The shape of a list.
inline Shape list_of(std::size_t count) { return {static_cast<std::int64_t>(count)}; }

}  // namespace voxhood::python
