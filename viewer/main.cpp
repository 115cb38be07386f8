#include <iostream>
#include <sstream>

#include "camera_words.hpp"
#include "common/options.hpp"
#include "run.hpp"

namespace {

using namespace voxhood::view;

constexpr int kLeastSide = 64;
constexpr int kMostSide = 8192;

glm::ivec2 size_of(const std::string& words) {
  std::istringstream text(words);
  glm::ivec2 size{};
  char cross = 0;
  text >> size.x >> cross >> size.y;
  if (text.fail() || !text.eof() || cross != 'x' || glm::clamp(size, kLeastSide, kMostSide) != size) {
    throw CLI::ValidationError("--size", "\"" + words + "\" is not WIDTHxHEIGHT, with each from " +
                                             std::to_string(kLeastSide) + " to " + std::to_string(kMostSide));
  }
  return size;
}

void add_scene_options(CLI::App& app, Settings& settings) {
  add_numbers(app, "--resolution", settings.voxelization.resolution,
              "Voxels along a mesh's longest side (default 160, or 80 without a GPU)")
      ->check(CLI::Range(kLeastResolution, kMostResolution));
  add_mode_option(app, settings.voxelization.mode);
  add_numbers(app, "--load-factor", settings.voxelization.load_factor, "Bricks per slot (default 0.9)")
      ->check(CLI::Range(0.25, 0.99));
  add_choice(app, "--table", settings.table, {TableKind::robin_hood, TableKind::perfect, TableKind::linear},
             "Which table the rays read bricks from");
  add_choice(app, "--color", settings.look.coloring,
             {Coloring::probe, Coloring::steps, Coloring::instance, Coloring::normal, Coloring::color},
             "What colours a voxel (default probe, or color for a file that has colours)");
  app.add_flag("--first-triangle", settings.voxelization.takes_first_triangle,
               "Colour a voxel by its first triangle's vertices, not by the mean of its surface");
  app.add_flag("--cut-out", settings.voxelization.cuts_out,
               "Set no voxels where the material is transparent, as around a leaf");
  app.add_flag("--original", settings.motion.shows_originals,
               "Draw the meshes themselves beside their voxels");
  add_choice(app, "--clip", settings.look.clip, {Clip::off, Clip::x, Clip::y, Clip::z},
             "Cut the scene open, or slice the field, across this axis");
  add_numbers(app, "--plane", settings.look.clip_share, "Where to cut or slice, from 0 to 1 (default 0.5)")
      ->check(CLI::Range(0.0, 1.0));
  add_choice(app, "--brush", settings.brush, {Tool::off, Tool::add, Tool::carve},
             "What a click does to the voxels (default off)");
  app.add_flag("--pour", settings.motion.pours, "Pour spheres on the scene");
  app.add_flag("--self-intersections", settings.motion.shows_self_intersections,
               "Light up the triangles where a mesh passes through itself");
}

void add_field_options(CLI::App& app, Voxelization& voxelization) {
  add_choice(app, "--view", voxelization.view, {View::voxels, View::smooth, View::slice, View::mesh},
             "Show the voxels, or the distance field: its surface, a slice, or its mesh (default voxels)");
  add_numbers(app, "--band", voxelization.band,
              "How far the field reaches from the surface, in voxels (default 3)")
      ->check(CLI::Range(voxhood::kMinBand, voxhood::kMaxBand));
  add_numbers(app, "--offset", voxelization.offset,
              "Move the extracted mesh outwards by this many voxels, up to the band less 1 (default 0)");
}

void check_together(const Settings& settings) {
  const Voxelization& wanted = settings.voxelization;
  if (wanted.has_field() && settings.table != TableKind::robin_hood) {
    throw voxhood::Error("--table " + std::string(name_of(settings.table)) +
                         " holds no distances; it needs --view voxels");
  }
  if (wanted.offset != 0 && wanted.view != View::mesh) throw voxhood::Error("--offset needs --view mesh");
  if (std::abs(wanted.offset) > wanted.most_offset()) {
    throw voxhood::Error("--offset must stay a voxel inside the band; raise --band");
  }
}

void add_headless_options(CLI::App& app, Options& options, CLI::Option* headless) {
  add_numbers(app, "--frames", options.frames, "How many to draw, 1/60 s apart (default 1)")
      ->check(CLI::Range(1, 10'000'000))
      ->needs(headless);
  app.add_option("--screenshot", options.screenshot, "Write the last frame to this PNG file")
      ->check([](const std::string& name) {
        return CLI::detail::to_lower(name).ends_with(".png") ? "" : "the name must end with .png";
      })
      ->needs(headless);
  add_numbers(app, "--pick", options.picked_pixel,
              "Click this pixel before the screenshot and --save: X and Y from the top left")
      ->expected(2)
      ->allow_extra_args(false)
      ->check(CLI::Range(0, kMostSide))
      ->needs(headless);
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  bool is_headless = false;
  std::optional<int> samples;
  CLI::App app("Shows meshes as voxels or as a distance field, ray-cast from their hash table.",
               "voxhood-view");
  app.add_option("meshes", options.app.paths,
                 "Files of meshes, points, voxels or fields; by default a built-in scene");
  add_scene_options(app, options.app.settings);
  add_numbers(app, "--twist", options.app.twist,
              "How much to deform the meshes (default 1, or 0 for animations and voxels, and with --save)")
      ->check(CLI::Range(0.0, 3.0));
  app.add_option_function<std::string>(
         "--camera", [&](const std::string& words) { options.app.camera = camera_in(words); },
         "Degrees around and above the target; its distance and place, if not the framed scene's")
      ->type_name("YAW,PITCH[,DISTANCE[,X,Y,Z]]");
  app.add_option(
         "--save", options.app.save_path,
         "Where the voxels are saved: at the end if headless, else by the key s or on quitting with strokes")
      ->type_name("PATH");
  app.add_flag_callback(
      "--no-panels", [&] { options.app.settings.shows_panels = false; }, "Start with the panels hidden");
  add_field_options(app, options.app.settings.voxelization);
  app.add_option_function<std::string>(
         "--size", [&](const std::string& words) { options.size = size_of(words); },
         "The picture's size (default 1440x900)")
      ->type_name("WxH");
  add_numbers(app, "--samples", samples, "For each pixel of a still picture (default 8, or 1 if headless)")
      ->check(CLI::Range(1, 1024));
  add_choice(app, "--shader", options.app.renderer.stage,
             {ShaderStage::automatic, ShaderStage::fragment, ShaderStage::compute},
             "Which stage casts the rays; auto takes fragment unless compute is twice as fast");
  add_backend_option(app, options.app.backend);
  add_headless_options(
      app, options,
      app.add_flag("--headless", is_headless, "Draw through EGL with no display, and print the times"));
  CLI11_PARSE(app, argc, argv);
  check_together(options.app.settings);
  if (app.count("--save") != 0) {
    if (options.app.save_path.empty()) throw voxhood::Error("--save needs a file's name");
    SaveTarget(options.app.paths, options.app.save_path).check();
  }
  options.app.keeps_coloring = app.count("--color") != 0;

  options.app.renderer.samples = samples.value_or(is_headless ? 1 : 8);
  (is_headless ? run_headless : run_in_window)(std::move(options));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "voxhood-view: " << error.what() << '\n';
  return 1;
}
