#include <imgui.h>
#include <stb_image_write.h>

#include <iostream>

#include "camera_words.hpp"
#include "common/gl/headless_context.hpp"
#include "input.hpp"
#include "panels/interface.hpp"
#include "panels/widgets.hpp"
#include "run.hpp"
#include "voxhood/io/replace_file.hpp"

namespace voxhood::view {
namespace {

constexpr double kFrameSeconds = 1.0 / 60;

void write_screenshot(const std::filesystem::path& path, GLuint framebuffer, glm::ivec2 size) {
  std::vector<unsigned char> pixels(3 * static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y));
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  stbi_flip_vertically_on_write(1);
  io::replace_file(path, [&](std::ostream& file) {
    const auto write = [](void* stream, void* bytes, int count) {
      static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), count);
    };
    if (stbi_write_png_to_func(write, &file, size.x, size.y, 3, pixels.data(), 0) == 0) {
      throw Error("there is no memory to encode the screenshot");
    }
  });
}

void print_summary(const App& app) {
  const ProbeSummary probes = summary_of(app.report());
  std::cout << "renderer: " << renderer_name() << ", " << name_of(app.renderer().stage()) << " shader\n"
            << "transfer: " << app.hand_over() << '\n'
            << "camera: " << words_for(app.camera) << '\n'
            << "table: " << name_of(app.timeline().table(app.settings)) << '\n'
            << "voxels: " << app.report().voxels << '\n'
            << "bricks: " << probes.bricks << '\n'
            << "probe distance: mean " << decimal(probes.mean, 3) << ", p99 " << probes.p99 << ", max "
            << probes.longest << '\n'
            << "shared voxels: " << app.timeline().shown()->shared_voxels.size() << '\n'
            << "contacts: " << app.timeline().shown()->contacts.size() << '\n';
  const Moment& moment = *app.timeline().shown();
  if (moment.self_intersections) std::cout << "self-intersections: " << *moment.self_intersections << '\n';
  if (moment.voxelization.view == View::mesh) {
    std::cout << "vertices: " << moment.mesh.vertex_count << "\ntriangles: " << moment.mesh.triangle_count
              << '\n';
  }
  for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
    if (!has_stage(app.settings, stage)) continue;
    std::cout << kStageNames.at(stage) << ": " << decimal(app.times().median(stage), 3) << " ms\n";
  }
  std::cout << "frame: " << decimal(app.times().frame_median(), 3) << " ms\n";
}

}  // namespace

void run_headless(Options options) {
  const HeadlessContext context;
  options.app.is_unattended = true;
  options.app.frames_timed = static_cast<std::size_t>(std::min(options.frames, 1000));
  App app(HeadlessContext::load, options.app);
  Console().print(app);
  Interface interface(em_for(options.size), 1);
  const glm::vec2 size = options.size;
  ImGui::GetIO().DisplaySize = {size.x, size.y};

  for (int frame = 0; frame < options.frames; ++frame) interface.draw(app, kFrameSeconds, options.size);
  print_summary(app);
  if (!options.picked_pixel.empty()) {
    Input input(app);
    input.press(/*is_left=*/true, /*has_modifier=*/false,
                glm::vec2(options.picked_pixel[0], options.picked_pixel[1]) + 0.5F, size);
    input.release(size);
  }
  if (!options.screenshot.empty()) {
    // A click takes a frame to show. The tables are compared, and the panels take their size, in two.
    const int frames = app.settings.shows_panels ? 2 : static_cast<int>(!options.picked_pixel.empty());
    for (int frame = 0; frame < frames || !app.renderer().is_refined(); ++frame) {
      interface.draw(app, 0, options.size);
    }
  }
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw Error("OpenGL reported error " + std::to_string(error));
  }
  if (!options.screenshot.empty()) {
    write_screenshot(options.screenshot, app.renderer().framebuffer(), options.size);
  }
  if (!options.app.save_path.empty()) {
    app.save();
    Console().print(app);
  }
}

}  // namespace voxhood::view
