// voxhood._core, which only the package's own Python code calls.
#include <omp.h>

#include <exception>

#include "bind.hpp"

namespace voxhood::python {
namespace {

void bind_errors(nb::module_& module) {
  // Most are about an argument's value, and the rest about memory and the GPU.
  const nb::tuple bases = nb::make_tuple(nb::handle(PyExc_ValueError), nb::handle(PyExc_RuntimeError));
  const nb::exception<Error> error(module, "Error", bases);
  error.attr("__doc__") = "What the library raises. The message names the cause.";
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const WrongType& wrong) {
      PyErr_SetString(PyExc_TypeError, wrong.what());
    }
  });
}

void prepare_to_fork() {
  ForkGate::close();
#ifndef _WIN32
  // With OMP_PROC_BIND, OpenMP's threads do the work. The child would wait forever for its parent's.
  omp_pause_resource_all(omp_pause_soft);
#endif
}

}  // namespace
}  // namespace voxhood::python

NB_MODULE(_core, module) {
  using namespace voxhood::python;
  module.attr("version") = VOXHOOD_VERSION;
  module.def("why_no_cuda", [] { return std::string(voxhood::why_no_cuda()); });
  module.def("prepare_to_fork", prepare_to_fork, nb::call_guard<nb::gil_scoped_release>());
  module.def("resume_in_parent", ForkGate::open_in_parent);
  module.def("resume_in_child", ForkGate::open_in_child);
  // It would warn of any object that another library still holds at exit.
  nb::set_leak_warnings(false);
  bind_errors(module);
  bind_arrays(module);
  bind_scene(module);
  bind_table(module);
  bind_grid(module);
  bind_field(module);
  bind_files(module);
  bind_grid_batch(module);
  bind_triangles(module);
  bind_neighbors(module);
  bind_map(module);
}
