#include "io/foreign_formats.hpp"

#include <array>
#include <string>

#include "io/bytes.hpp"
#include "io/path_names.hpp"
#include "io/text.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {
namespace {

struct ForeignFormat {
  std::string_view name;
  std::string_view remedy;
  std::string_view start;        ///< After any spaces.
  std::string_view mark{};       ///< Near either end of the file.
  std::string_view extension{};  ///< Only where the content leaves doubt.
};

constexpr std::string_view kFromScene = "convert it to glTF or OBJ, for example with Blender";
constexpr std::string_view kFromMesh = "convert it to STL, PLY or OBJ";
constexpr std::string_view kFromCad = "export it as STL or OBJ, for example with FreeCAD";
constexpr std::string_view kFromScan = "convert it to PLY, PCD or XYZ, for example with CloudCompare or PDAL";
constexpr std::string_view kFromVolume = "convert it to a mesh, or its voxels to XYZ points";
constexpr std::string_view kFromArray = "save its points as text, with numpy.savetxt";
constexpr std::string_view kZipStart = "PK\x03\x04";

/// The first that fits counts.
constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"FBX", kFromScene, "Kaydara FBX"},
    {"FBX", kFromScene, "; FBX"},
    {"FBX", kFromScene, ";", "FBXHeaderExtension:"},
    {"FBX", kFromScene, "FBXHeaderExtension:"},
    {"COLLADA", kFromScene, "<", "<COLLADA"},
    {"X3D", kFromScene, "<", "<X3D"},
    {"AMF", kFromMesh, "<", "<amf"},
    {"VTK", kFromMesh, "<", "<VTKFile"},
    {"VTK", kFromMesh, "# vtk DataFile"},
    {"VRML", kFromScene, "#VRML"},
    {"3MF", kFromMesh, "<", "schemas.microsoft.com/3dmanufacturing"},
    {"3MF", kFromMesh, kZipStart, "3D/3dmodel.model"},
    {"3MF", kFromMesh, kZipStart, "", ".3mf"},
    {"USD (USDA)", kFromScene, "#usda "},
    {"USD (USDC)", kFromScene, "PXR-USDC"},
    {"USD (USDZ)", kFromScene, kZipStart, ".usd"},
    {"USD (USDZ)", kFromScene, kZipStart, "", ".usdz"},
    {"LAZ (compressed LAS)", kFromScan, "LASF", "laszip encoded"},
    {"LAZ (compressed LAS)", kFromScan, "LASF", "", ".laz"},
    {"LAS", kFromScan, "LASF"},
    {"E57", kFromScan, "ASTM-E57"},
    {"Blender (.blend)", kFromScene, "BLENDER-v"},
    {"Blender (.blend)", kFromScene, "BLENDER_v"},
    {"Blender (.blend)", kFromScene, "BLENDER", "", ".blend"},
    {"Blender (.blend)", kFromScene, "\x28\xb5\x2f\xfd", "", ".blend"},
    {"Blender (.blend)", kFromScene, "\x1f\x8b", "", ".blend"},
    {"3DS", kFromScene, "MM", "", ".3ds"},
    {"Alembic", kFromScene, "Ogawa"},
    {"Draco (.drc)", "convert it to PLY or OBJ with draco_decoder", "DRACO"},
    {"Rhino (.3dm)", kFromMesh, "3D Geometry File Format"},
    {"IFC", kFromCad, "ISO-10303-21", "('IFC"},
    {"STEP", kFromCad, "ISO-10303-21"},
    {"IGES", kFromCad, "", "S      1", ".igs"},
    {"IGES", kFromCad, "", "S      1", ".iges"},
    {"DXF", kFromCad, "", "SECTION", ".dxf"},
    {"DWG", kFromCad, "AC10", "", ".dwg"},
    {"OpenVDB", kFromVolume, "BDV"},
    {"NanoVDB", kFromVolume, "NanoVDB"},
    {"NumPy (.npy)", kFromArray, "\x93NUMPY"},
    {"NumPy (.npz)", kFromArray, kZipStart, ".npy"},
});

}  // namespace

void refuse_if_foreign(std::string_view file, const std::filesystem::path& path) {
  // An archive lists its files at its end.
  constexpr std::size_t kNear = 4096;
  const std::string_view head = trimmed(file.substr(0, kNear));
  const std::string_view tail = file.substr(file.size() - std::min(file.size(), kNear));
  const std::string extension = lower_case(text_of(path.extension()));
  for (const ForeignFormat& format : kForeignFormats) {
    if (!head.starts_with(format.start) || (!format.extension.empty() && format.extension != extension)) {
      continue;
    }
    if (head.find(format.mark) != std::string_view::npos ||
        tail.find(format.mark) != std::string_view::npos) {
      throw Error(std::string(format.name) + " files cannot be read; " + std::string(format.remedy));
    }
  }
}

}  // namespace voxhood::detail
