// Arrays into and out of Python, through DLPack and the array interfaces.
#include <nanobind/ndarray.h>

#include <algorithm>
#include <array>
#include <memory>

#include "arrays/block.hpp"
#include "arrays/mesh.hpp"
#include "arrays/shapes.hpp"
#include "bind.hpp"
#include "kernels/shared_memory.hpp"

namespace voxhood::python {
namespace {

/// In the order of ScalarType, with bool for the opaque bytes.
constexpr std::array kDtypes{
    nb::dtype<bool>(),          nb::dtype<std::int8_t>(),   nb::dtype<std::uint8_t>(),
    nb::dtype<std::int16_t>(),  nb::dtype<std::uint16_t>(), nb::dtype<std::int32_t>(),
    nb::dtype<std::uint32_t>(), nb::dtype<std::int64_t>(),  nb::dtype<std::uint64_t>(),
    nb::dtype<float>(),         nb::dtype<double>()};

ScalarType scalar_of(const nb::dlpack::dtype& dtype) {
  const auto* const found = std::ranges::find(kDtypes, dtype);
  if (found == kDtypes.end() || found == kDtypes.begin()) {
    throw WrongType("its numbers are not integers, float32 or float64");
  }
  return static_cast<ScalarType>(found - kDtypes.begin());
}

int device_of(const nb::ndarray<nb::ro>& array) {
  const int type = array.device_type();
  if (type == nb::device::cpu::value || type == nb::device::cuda_host::value) return detail::kHostDevice;
  if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value) return array.device_id();
  throw std::invalid_argument("it is on a device that is neither the CPU nor a CUDA GPU");
}

/// A load that is not aligned would end the process's CUDA context.
Input checked(Input input) {
  const std::uint32_t size = scalar_size(input.scalar);
  if (std::bit_cast<std::uintptr_t>(input.first) % size != 0 ||
      std::ranges::any_of(input.strides, [&](std::int64_t stride) { return stride % size != 0; })) {
    throw std::invalid_argument("it is not aligned to the size of its numbers");
  }
  return input;
}

/// Takes a DLPack capsule, or an object with the buffer protocol.
Input from_dlpack(nb::handle exported, const std::string& name, bool is_literal) {
  const auto array = std::make_shared<nb::ndarray<nb::ro>>();
  if (!nb::try_cast(exported, *array, /*convert=*/false)) {
    throw WrongType("its layout or its type is unknown");
  }
  Input input{.name = name,
              .first = static_cast<const std::byte*>(array->data()),
              .scalar = scalar_of(array->dtype()),
              .shape = Shape(array->shape_ptr(), array->shape_ptr() + array->ndim()),
              .strides = Shape(array->stride_ptr(), array->stride_ptr() + array->ndim()),
              .device = device_of(*array),
              .is_literal = is_literal,
              .owner = array};
  for (std::int64_t& stride : input.strides) stride *= scalar_size(input.scalar);
  return checked(std::move(input));
}

/// For __cuda_array_interface__, which names no device. The caller keeps the array alive.
Input from_address(std::uintptr_t address, const std::string& name, ScalarType scalar, const Shape& shape,
                   const Shape& strides) {
  const auto* const first = std::bit_cast<const std::byte*>(address);
  const detail::Place current = detail::place_for(Backend::cuda);
  const int device = count_of(shape) > 0 ? current.runtime->locate(first).device : current.device;
  return checked({name, first, scalar, shape, strides, device});
}

Block allocate(int device, std::size_t bytes) {
  return {allocate_shared({place_on(device), nullptr}, std::max<std::size_t>(bytes, 1))};
}

/// ScalarType::opaque stands for bool.
nb::object to_dlpack(nb::handle block, int device, ScalarType scalar, const std::vector<std::size_t>& shape) {
  const bool is_on_host = device == detail::kHostDevice;
  return nb::ndarray<nb::array_api>(nb::cast<Block&>(block).memory.get(), shape.size(), shape.data(), block,
                                    nullptr, kDtypes.at(static_cast<std::size_t>(scalar)),
                                    is_on_host ? nb::device::cpu::value : nb::device::cuda::value,
                                    is_on_host ? 0 : device)
      .cast();
}

void wait_for(int device, std::uintptr_t stream) {
  detail::Context(place_on(device), std::bit_cast<Stream>(stream))
      .wait_to("wait for an array of another library");
}

void copy_between(int device, std::uintptr_t stream, std::uintptr_t to, std::uintptr_t from,
                  std::size_t bytes) {
  detail::Context(place_on(device), std::bit_cast<Stream>(stream))
      .copy_and_wait(std::bit_cast<void*>(to), std::bit_cast<const void*>(from), bytes);
}

}  // namespace

void bind_arrays(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::enum_<ScalarType> scalars(module, "Scalar");
  for (std::size_t number = 0; number < kDtypes.size(); ++number) {
    const auto scalar = static_cast<ScalarType>(number);
    scalars.value(number == 0 ? "bool" : name_of(ElementType{scalar}).c_str(), scalar);
  }
  nb::class_<Input>(module, "Input")
      .def_static("from_dlpack", from_dlpack)
      .def_static("from_address", from_address)
      .def_ro("device", &Input::device)
      .def_ro("scalar", &Input::scalar)
      .def_ro("shape", &Input::shape);
  nb::class_<Block>(module, "Block")
      .def_static("allocate", allocate, without_gil)
      .def_prop_ro("address",
                   [](const Block& block) { return std::bit_cast<std::uintptr_t>(block.memory.get()); });
  module.def("to_dlpack", to_dlpack);
  module.def("wait_for", wait_for, without_gil);
  module.def("copy", copy_between, without_gil);
  module.def("current_cuda_device", [] { return detail::place_for(Backend::cuda).device; });

  nb::enum_<ShapeKind>(module, "ShapeKind")
      .value("sphere", ShapeKind::sphere)
      .value("capsule", ShapeKind::capsule)
      .value("box", ShapeKind::box)
      .value("oriented_box", ShapeKind::oriented_box);
  nb::class_<Shapes>(module, "Shapes").def(nb::init<ShapeKind, std::vector<Input>>());
  nb::class_<Locations>(module, "Locations").def(nb::init<Input, bool>());
  nb::class_<Mesh>(module, "Mesh")
      .def("__init__",
           [](Mesh* mesh, const Input& vertices, const Input& faces, const std::optional<Input>& colors,
              const Matrix& matrix) { new (mesh) Mesh{vertices, faces, colors, transform_of(matrix)}; });
}

}  // namespace voxhood::python
