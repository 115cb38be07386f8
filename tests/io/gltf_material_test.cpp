#include <zlib.h>

#include <numbers>
#include <random>

#include "support/catch.hpp"
#include "support/environment.hpp"
#include "support/gltf_file.hpp"

#ifdef VOXHOOD_WITH_STB

namespace voxhood::test {
namespace {

using Json = nlohmann::json;

std::string png_chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return in_order(true, static_cast<std::uint32_t>(data.size())) + body +
         in_order(true, static_cast<std::uint32_t>(checksum));
}

/// Each of the rows starts with the number of its filter.
std::string png_file(std::uint32_t width, std::uint32_t height, std::uint8_t bits, std::uint8_t color_type,
                     const std::vector<Bytef>& rows, const std::string& chunks = "") {
  uLongf size = compressBound(static_cast<uLong>(rows.size()));
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, rows.data(), static_cast<uLong>(rows.size()));
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR", in_order(true, width, height, bits, color_type) + std::string(3, '\0')) + chunks +
         png_chunk("IDAT", packed.substr(0, size)) + png_chunk("IEND", "");
}

std::string one_texel_png(std::uint8_t red) { return png_file(1, 1, 8, 2, {0, red, 0, 0}); }

/// One column: red above blue, stored from the bottom up.
std::string bmp_file() {
  return "BM" + little_endian(62, 0, 54, 40, 1, 2, short{1}, short{24}, 0, 8, 0, 0, 0, 0, 0xff, 0xff0000);
}

/// Adds a texture, and a material with it as the base colour. Returns the number of both.
std::size_t add_textured_material(GltfFile& file, const Json& image) {
  const std::size_t number = file.json["materials"].size();
  file.json["images"].push_back(image);
  file.json["textures"][number]["source"] = file.json["images"].size() - 1;
  file.json["materials"][number]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = number;
  return number;
}

GltfFile textured_triangle(const std::string& image = one_texel_png(200)) {
  GltfFile file;
  file.json["nodes"][0]["mesh"] = 0;
  const std::size_t tex_coords = file.add("VEC2", {0, 0, 1, 0, 0.25, 1});
  const std::size_t material = add_textured_material(file, {{"bufferView", file.add_view(image)}});
  file.primitive()["attributes"]["TEXCOORD_0"] = tex_coords;
  file.primitive()["material"] = material;
  return file;
}

Material material_of_triangle(const io::Mesh& mesh, std::size_t triangle) {
  const io::Appearance& appearance = mesh.appearance;
  return appearance.materials.at(
      appearance.triangle_materials.empty() ? 0 : appearance.triangle_materials.at(triangle));
}

/// Of the first triangle's image.
std::vector<Color> first_texels(const io::Mesh& mesh) {
  const ImageView image = material_of_triangle(mesh, 0).image;
  return {image.texels, image.texels + std::size_t{image.width} * image.height};
}

constexpr unsigned kMixedMaterials = 3;

/// Instances, some mirrored, of meshes with several materials or none. A vertex's z is its material, or
/// kMixedMaterials for none. Its texture coordinates are its |x| and y.
GltfFile mixed_instances(std::uint32_t seed) {
  std::mt19937 random(seed);
  GltfFile file = textured_triangle(one_texel_png(0));
  for (std::uint8_t red = 1; red < kMixedMaterials; ++red) {
    add_textured_material(file, {{"bufferView", file.add_view(one_texel_png(red))}});
  }
  file.json["meshes"] = Json::array();
  for (std::size_t mesh = 0; mesh < 3; ++mesh) {
    for (auto left = 1 + random() % 3; left > 0; --left) {
      const auto material =
          mesh == 0 ? 0 : std::min<std::size_t>(random() % (kMixedMaterials + 2), kMixedMaterials);
      const auto z = static_cast<float>(material);
      const auto x = static_cast<float>(random() % 9);
      Json primitive{{"attributes",
                      {{"POSITION", file.add("VEC3", {x, 0, z, x + 1, 0, z, x, 2, z})},
                       {"TEXCOORD_0", file.add("VEC2", {x, 0, x + 1, 0, x, 2})}}}};
      if (material < kMixedMaterials) primitive["material"] = material;
      file.json["meshes"][mesh]["primitives"].push_back(primitive);
    }
  }
  for (std::size_t node = 1; node < 12; ++node) {
    file.json["nodes"][0]["children"].push_back(node);
    file.json["nodes"].push_back({{"mesh", random() % 3}, {"scale", {random() % 2 == 0 ? 1 : -1, 1, 1}}});
  }
  return file;
}

}  // namespace

TEST_CASE("A glTF image may be PNG of any depth, BMP or TGA", "[io]") {
  const auto texels = [](const std::string& image) {
    return first_texels(textured_triangle(image).model().merged());
  };
  const std::vector<Color> red_over_blue{{255, 0, 0, 255}, {0, 0, 255, 255}};
  CHECK(texels(png_file(1, 2, 8, 2, {0, 255, 0, 0, 0, 0, 0, 255})) == red_over_blue);
  CHECK(texels(png_file(1, 1, 16, 6, {0, 1, 1, 2, 2, 3, 3, 4, 4})) == std::vector<Color>{{1, 2, 3, 4}});
  CHECK(texels(png_file(1, 1, 8, 4, {0, 7, 9})) == std::vector<Color>{{7, 7, 7, 9}});
  CHECK(
      texels(png_file(2, 1, 1, 3, {0, 0x80}, png_chunk("PLTE", "\1\2\3\4\5\6") + png_chunk("tRNS", "\7"))) ==
      std::vector<Color>{{4, 5, 6, 255}, {1, 2, 3, 7}});
  CHECK(texels(bmp_file()) == red_over_blue);
  CHECK(texels(little_endian(0x20000, 0, 0, short{1}, short{2}, short{32}, 0xff0000ffU, 0xffff0000U)) ==
        red_over_blue);
}

TEST_CASE("A glTF image may be a JPEG in a data URI", "[io]") {
  GltfFile file = textured_triangle();
  // Pillow wrote it: 16 by 8, and each half of one colour.
  file.json["images"][0] = {
      {"uri",
       "data:image/jpeg;base64,"
       "/9j/4AAQSkZJRgABAQAAAQABAAD/"
       "2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/"
       "2wBDAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/"
       "wAARCAAIABADAREAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAn/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/"
       "8QAFgEBAQEAAAAAAAAAAAAAAAAACgkL/8QAFBEBAAAAAAAAAAAAAAAAAAAAAP/aAAwDAQACEQMRAD8Ak+leUgHcM/8Af//Z"}};
  const std::vector<Color> texels = first_texels(file.model().merged());
  REQUIRE(texels.size() == 128);
  for (std::size_t texel = 0; texel < texels.size(); ++texel) {
    const auto [red, green, blue] = texel % 16 < 8 ? std::array{200, 40, 10} : std::array{20, 90, 220};
    const Color found = texels[texel];
    REQUIRE(std::abs(found.red - red) + std::abs(found.green - green) + std::abs(found.blue - blue) <= 3);
  }
}

TEST_CASE("A glTF image that cannot be read is named in a warning, and its material stays plain", "[io]") {
  const auto [image, cause] = GENERATE(table<std::string, std::string>({
      {"RIFF....WEBPVP8 ", "WebP images cannot be read"},
      {"\xabKTX 20\xbb\r\n", "KTX2 images"},
      {"DDS |", "DDS images"},
      {std::string("MM\0*", 4), "TIFF images"},
      {"version https://git-lfs", "not a PNG, JPEG, BMP or TGA"},
      {one_texel_png(9).substr(0, 50), "truncated"},
      {bmp_file().substr(0, 58), "truncated"},
      {png_file(9, 9, 8, 2, {0}), "damaged"},
      {png_file(32769, 1, 1, 0, {0}), "32769 texels along a side are too many"},
      {png_file(32768, 16384, 1, 0, {0}), "texels in one image are too many"},
      {png_file(16384, 16384, 1, 0, {0}), "bytes of images are too many"},
  }));
  GltfFile file = textured_triangle(image);
  file.json["images"][0]["name"] = "bark";
  file.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = {1, 0, 0, 1};
  CHECK_THAT(file.warnings(), says("images[0] \"bark\": ") && says(cause));
  const io::Mesh mesh = file.model().merged();
  CHECK(mesh.appearance.texels.empty());
  CHECK(mesh.colors.at(0) == Color{255, 0, 0, 255});
}

TEST_CASE("A fault in a glTF texture costs only the texture", "[io]") {
  const auto [place, value, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"/materials/0/pbrMetallicRoughness/baseColorTexture/index", "4", "not number 4"},
      {"/materials/0/pbrMetallicRoughness/baseColorTexture/texCoord", "1", "lacks its TEXCOORD_1"},
      {"/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/scale",
       "[1, 1e99]", "too large"},
      {"/materials/0/alphaMode", R"("CLIP")", "\"CLIP\" is not an alpha mode"},
      {"/textures", R"({"0": {}})", "one of the 0 textures"},
      {"/textures/0", "{}", "has no image"},
      {"/textures/0/sampler", "0", "textures[0].sampler"},
      {"/images/0", "{}", "neither a uri nor a buffer view"},
      {"/images/0", R"({"uri": "data:image/png,x"})", "not base64"},
      {"/images/0", R"({"uri": "gone.png"})", "images[0] \"gone.png\": the file was not found"},
      {"/bufferViews/2/byteLength", "999", "bufferViews[2]: it runs past"},
      {"/accessors/1/count", "2", "accessors[1]: expected 3 elements"},
  }));
  GltfFile file = textured_triangle();
  file.json[Json::json_pointer(place)] = Json::parse(value);
  CHECK_THAT(file.warnings(), says(cause));
  CHECK(file.model().merged().appearance.materials.empty());
  CHECK_NOTHROW(file.model(
      {.reads_materials = false, .on_warning = [](const std::string& words) { throw Error(words); }}));
}

TEST_CASE("A glTF image beside the file is found however its name is written", "[io]") {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path() / "my maps");
  folder.write("my maps/\xc3\xa9%41.png", one_texel_png(77));
  GltfFile file = textured_triangle();
  for (const char* uri : {"my%20maps/%C3%A9%2541.png", "my maps/\xc3\xa9%41.png",
                          ".\\My%20Maps\\%c3%a9%2541.PNG", "C:\\work\\my maps\\\xc3\xa9%41.png"}) {
    file.json["images"][0] = {{"uri", uri}};
    folder.write("a.glb", file.glb());
    CHECK(first_texels(io::read_mesh(folder.path() / "a.glb")) == std::vector<Color>{{77, 0, 0, 255}});
  }
}

TEST_CASE("Only the glTF images that are drawn are decoded, and each once", "[io]") {
  GltfFile file = textured_triangle();
  file.json["meshes"][1] = file.json["meshes"][2] = Json(file.json["meshes"][0]);
  const std::size_t twin = add_textured_material(file, Json(file.json["images"][0]));
  const std::size_t absent = add_textured_material(file, {{"uri", "absent.png"}});
  file.json["meshes"][1]["primitives"][0]["material"] = twin;
  file.json["meshes"][2]["primitives"][0]["material"] = absent;
  file.json["materials"][0]["normalTexture"]["index"] = absent;
  file.json["nodes"] = Json::parse(R"([{"mesh": 0, "children": [1]}, {"mesh": 1}, {"mesh": 2}])");
  CHECK(file.warnings().empty());
  const io::Model model = file.model();
  CHECK(model.meshes()[0].appearance.texels == model.meshes()[1].appearance.texels);
  CHECK(model.merged().appearance.materials.size() == 1);
  CHECK(model.merged().appearance.texels.size() == 1);
  CHECK(file.model({.reads_materials = false}).merged().appearance.materials.empty());
}

TEST_CASE("A glTF texture has wrap modes, a set of coordinates and a transform", "[io]") {
  GltfFile file = textured_triangle();
  const std::size_t quantised = file.add<std::uint16_t>("VEC2", {0, 0, 65535, 0, 0, 13107});
  file.primitive()["attributes"]["TEXCOORD_1"] = quantised;
  file.json["samplers"][0] = {{"wrapS", 33071}, {"wrapT", 33648}};
  file.json["textures"][0]["sampler"] = 0;
  file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]
           ["KHR_texture_transform"] = {
      {"offset", {5, 7}}, {"rotation", std::numbers::pi / 2}, {"scale", {2, 3}}, {"texCoord", 1}};
  const io::Mesh mesh = file.model().merged();
  const Material material = material_of_triangle(mesh, 0);
  CHECK(material.wrap_u == Wrap::clamp);
  CHECK(material.wrap_v == Wrap::mirror);
  // A quarter turn takes right to up, which is -v.
  CHECK(std::ranges::equal(material.uv_transform, std::array{0.0F, 3.0F, 5.0F, -2.0F, 0.0F, 7.0F},
                           [](float a, float b) { return std::abs(a - b) < 1e-6F; }));
  CHECK(mesh.appearance.tex_coords == std::vector<TexCoord>{{0, 0}, {65535, 0}, {0, 13107}});
  file.json["accessors"][quantised]["normalized"] = true;
  CHECK(file.model().merged().appearance.tex_coords == std::vector<TexCoord>{{0, 0}, {1, 0}, {0, 0.2F}});

  const std::size_t faulty = file.add("VEC2", {1, NAN, 1, 1, INFINITY, 1});
  file.primitive()["attributes"]["TEXCOORD_1"] = faulty;
  CHECK(file.model().merged().appearance.tex_coords == std::vector<TexCoord>{{0, 0}, {1, 1}, {0, 0}});
  CHECK_THAT(file.warnings(), says("skipped 2 texture coordinates"));
}

TEST_CASE("A glTF base colour factor counts once, in the colour and in a mask", "[io]") {
  GltfFile file = textured_triangle();
  Json& written = file.json["materials"][0];
  written.update({{"alphaMode", "MASK"}, {"alphaCutoff", 0.3}});
  const auto material = [&] { return material_of_triangle(file.model().merged(), 0); };
  written["pbrMetallicRoughness"]["baseColorFactor"] = {1, 1, 1, 0};
  CHECK(material().alpha_cutoff > 1);
  written["pbrMetallicRoughness"]["baseColorFactor"] = {1, 0.5, 0, 0.4};
  CHECK(file.model().merged().colors.at(0) == Color{255, 188, 0, 102});
  CHECK(material().color == Material().color);
  CHECK(material().alpha_mode == AlphaMode::mask);
  CHECK(material().alpha_cutoff == 0.75F);

  written["pbrMetallicRoughness"].erase("baseColorTexture");
  CHECK(material().alpha_cutoff == 0.3F);
  written.erase("alphaMode");
  CHECK(material().alpha_mode == AlphaMode::opaque);
}

TEST_CASE("A glTF diffuse colour stands in for an absent base colour", "[io]") {
  GltfFile file = textured_triangle();
  const std::size_t diffuse = add_textured_material(file, {{"bufferView", file.add_view(one_texel_png(50))}});
  Json& written = file.json["materials"][0];
  written["extensions"]["KHR_materials_pbrSpecularGlossiness"] = {{"diffuseFactor", {0.5, 1, 0, 1}},
                                                                  {"diffuseTexture", {{"index", diffuse}}}};
  CHECK(first_texels(file.model().merged()).at(0).red == 200);
  written.erase("pbrMetallicRoughness");
  const io::Mesh mesh = file.model().merged();
  CHECK(first_texels(mesh).at(0).red == 50);
  CHECK(material_of_triangle(mesh, 0).color == std::array<float, 4>{0.5, 1, 0, 1});
}

TEST_CASE("Each triangle of a merged glTF model keeps its material and its place in the image",
          "[io][property]") {
  for (std::uint32_t seed = 0; seed < cases(20); ++seed) {
    CAPTURE(seed);
    const io::Mesh whole = mixed_instances(seed).model().merged();
    REQUIRE(whole.appearance.materials.size() <= kMixedMaterials + 1);
    REQUIRE(whole.appearance.tex_coords.size() == whole.vertices.size());
    for (std::size_t corner = 0; corner < whole.indices.size(); ++corner) {
      const Double3 place = whole.vertices[whole.indices[corner]];
      const Material material = material_of_triangle(whole, corner / 3);
      if (place.z == kMixedMaterials) {
        REQUIRE(material == Material{.alpha_mode = AlphaMode::blend});
        continue;
      }
      REQUIRE(material.image.texels->red == place.z);
      REQUIRE(whole.appearance.tex_coords[whole.indices[corner]] ==
              TexCoord{static_cast<float>(std::abs(place.x)), static_cast<float>(place.y)});
    }
  }
}

TEST_CASE("Posing a textured glTF model moves none of its arrays", "[io]") {
  GltfFile file = textured_triangle();
  const std::size_t target = file.add("VEC3", {4, 0, 0, 0, 0, 0, 0, 0, 0});
  file.primitive()["targets"][0]["POSITION"] = target;
  file.animate(0, "weights", {0, 1}, {0, 1});
  io::Model model = file.model();
  const io::Mesh& mesh = model.meshes()[0];
  const auto arrays = [&] {
    return std::array<const void*, 3>{mesh.vertices.data(), mesh.appearance.tex_coords.data(),
                                      &mesh.appearance.materials.at(0)};
  };
  const auto before = arrays();
  model.pose(1);
  CHECK(mesh.vertices[0].x == 5);
  CHECK(arrays() == before);
}

}  // namespace voxhood::test

#endif
