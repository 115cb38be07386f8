// Binds functions that take a Call. They run without the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "arrays/call.hpp"
#include "fork_gate.hpp"

namespace voxhood::python {

namespace nb = nanobind;

/// Stands for a voxhood._call.Call, which makes the arrays.
class PythonCall final : public Call {
 public:
  explicit PythonCall(nb::handle call)
      : Call(nb::cast<int>(call.attr("device")),
             std::bit_cast<Stream>(nb::cast<std::uintptr_t>(call.attr("stream")))),
        call_(call) {}

  using Call::result;
  [[nodiscard]] void* result(const Shape& shape, const std::string& dtype) const override {
    const nb::gil_scoped_acquire gil;
    return std::bit_cast<void*>(nb::cast<std::uintptr_t>(call_.attr("add_result")(shape, dtype)));
  }

  /// Returns work().
  template <class Work>
  auto run(Work work) const {  // NOLINT(modernize-use-nodiscard): most work returns nothing.
    const nb::gil_scoped_release no_gil;
    const ForkGate::Pass pass;
    try {
      return work();
    } catch (const Error& error) {
      // The library's advice names its C++ functions.
      if (!std::string_view(error.what()).ends_with("captured in a graph")) throw;
      throw Error(
          "this call has to wait or allocate, so a CUDA graph cannot capture it. If it is a build or an "
          "insert, "
          "make it once with wait=False before the capture, and after any reserve()");
    }
  }

 private:
  [[nodiscard]] void* allocate_scratch(std::size_t bytes) const override {
    const nb::gil_scoped_acquire gil;
    return std::bit_cast<void*>(nb::cast<std::uintptr_t>(call_.attr("add_scratch")(bytes)));
  }

  nb::handle call_;
};

template <class Class, class Result, class Object, class... Arguments>
void define(Class& bound, const char* name, Result (*method)(Object&, const Call&, Arguments...)) {
  bound.def(name, [method](Object& self, nb::handle python_call, Arguments... arguments) {
    const PythonCall call(python_call);
    return call.run([&] { return method(self, call, std::forward<Arguments>(arguments)...); });
  });
}

template <class Class, class Result, class... Arguments>
void define_static(Class& bound, const char* name, Result (*function)(const Call&, Arguments...)) {
  bound.def_static(name, [function](nb::handle python_call, Arguments... arguments) {
    const PythonCall call(python_call);
    return call.run([&] { return function(call, std::forward<Arguments>(arguments)...); });
  });
}

void bind_arrays(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_table(nb::module_& module);
void bind_grid(nb::module_& module);
void bind_field(nb::module_& module);
void bind_files(nb::module_& module);
void bind_grid_batch(nb::module_& module);
void bind_triangles(nb::module_& module);
void bind_neighbors(nb::module_& module);
void bind_map(nb::module_& module);

}  // namespace voxhood::python
