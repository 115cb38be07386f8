// The error for using an owner whose contents have been moved away.
#pragma once

#include <string>
#include <utility>

#include "voxhood/error.hpp"

namespace voxhood::detail {

[[noreturn]] inline void refuse_moved_from(const char* owner) {
  throw Error(std::string(owner) + " has been moved from; assign a new one to it first");
}

/// Dereferences an owner's state pointer. Throws if the owner has been moved from.
template <class Pointer>
auto& state_of(const Pointer& state, const char* owner) {
  if (!state) refuse_moved_from(owner);
  return *state;
}

/// A member that notices when its owner is moved from, for owners that hold their state directly.
class MoveGuard {
 public:
  MoveGuard() = default;
  MoveGuard(MoveGuard&& other) noexcept : is_moved_from_(std::exchange(other.is_moved_from_, true)) {}
  MoveGuard& operator=(MoveGuard&& other) noexcept {
    is_moved_from_ = std::exchange(other.is_moved_from_, true);
    return *this;
  }
  ~MoveGuard() = default;

  void check(const char* owner) const {
    if (is_moved_from_) refuse_moved_from(owner);
  }

 private:
  bool is_moved_from_ = false;
};

}  // namespace voxhood::detail
