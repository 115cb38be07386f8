#pragma once

namespace voxhood::view {

/// A core GL 4.5 context with no window, current on this thread, with glad loaded. It takes the first device
/// that can make one, and throws if none can.
class HeadlessContext {
 public:
  using Function = void();

  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

  static Function* load(const char* name);

 private:
  bool try_display(void* display);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace voxhood::view
