// Grids and fields as .vxh, in files and in pickles.

#include <memory>
#include <sstream>
#include <utility>

#include "bind.hpp"
#include "io/parsers.hpp"
#include "io/vxh/format.hpp"
#include "io/writers.hpp"
#include "table_object.hpp"
#include "voxhood/io/replace_file.hpp"

namespace voxhood {

/// Python's zlib stands in for the C library, so that the wheel needs none.
detail::vxh::Checksum detail::vxh::checksum_of(std::string_view bytes, Checksum before) {
  namespace nb = nanobind;
  if (bytes.empty()) return before;
  const nb::gil_scoped_acquire gil;
  const nb::object view = nb::steal(PyMemoryView_FromMemory(
      const_cast<char*>(bytes.data()), static_cast<Py_ssize_t>(bytes.size()), PyBUF_READ));
  if (!view) throw nb::python_error();
  return nb::cast<Checksum>(nb::module_::import_("zlib").attr("crc32")(view, before));
}

namespace python {
namespace {

void write_table(const TableObject& self, const Call& call, std::ostream& file) {
  const Owner::Reading lock = self.reading(call);
  detail::WriteJob job{detail::Output(file), {}, {}};
  const detail::HostGrid host(self.table(), call.stream());
  if (const auto* const field = dynamic_cast<const FieldObject*>(&self)) {
    detail::write_field_vxh(host, field->field.settings(), job);
  } else {
    detail::write_vxh(host, job);
  }
  job.output.flush();
}

/// The name is from os.fsencode, which on Windows gives UTF-8.
void save_table(const TableObject& self, nb::handle python_call, const nb::bytes& name) {
  const PythonCall call(python_call);
  const std::filesystem::path path = std::u8string(static_cast<const char8_t*>(name.data()), name.size());
  call.run([&] { io::replace_file(path, [&](std::ostream& file) { write_table(self, call, file); }); });
}

nb::bytes bytes_of_table(const TableObject& self, nb::handle python_call) {
  const PythonCall call(python_call);
  std::ostringstream file;
  call.run([&] { write_table(self, call, file); });
  return nb::bytes(file.view().data(), file.view().size());
}

using Parsed = std::variant<std::unique_ptr<GridObject>, std::unique_ptr<FieldObject>>;

/// An object's memory exists only once the object does, and the file decides which kind that is.
Parsed parse(const Call& call, std::string_view file) {
  if (!file.starts_with(detail::kVxhMagic.substr(0, 4))) throw Error("it is not a .vxh file");
  const io::Contents contents = detail::parse_vxh(file, {.backend = Backend::cpu}, nullptr);
  if (const Grid* const grid = std::get_if<Grid>(&contents)) {
    return std::make_unique<GridObject>(
        call, [&](MemoryResource& memory) { return grid->copy_to(memory, call.stream()); });
  }
  return std::make_unique<FieldObject>(call, [&](MemoryResource& memory) {
    return std::get<DistanceField>(contents).copy_to(memory, call.stream());
  });
}

}  // namespace

void bind_files(nb::module_& module) {
  module.def("save", save_table);
  module.def("to_bytes", bytes_of_table);
  module.def("from_bytes", [](nb::handle python_call, const nb::bytes& file) {
    const PythonCall call(python_call);
    const std::string_view bytes(file.c_str(), file.size());
    return call.run([&] { return parse(call, bytes); });
  });
}

}  // namespace python
}  // namespace voxhood
