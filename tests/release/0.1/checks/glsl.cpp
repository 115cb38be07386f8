// Runs questions.comp on tables that the installed package makes, and holds its answers to the host's. It does
// so with glsl_source(), and with each copy of voxhood.glsl that is named.
//
//     voxhood-glsl QUESTIONS.COMP VOXHOOD.GLSL...
#include <iostream>
#include <voxhood/baselines/voxel_table.hpp>

#include "fixtures.hpp"
#include "host_answers.hpp"

namespace {

using voxhood::Grid;
using voxhood::gl::Part;
using voxhood::gl::SharedGrid;

struct Program {
  std::string name;
  GLuint number;
};

/// Returns a bit for each binding that it used.
std::uint32_t bind_channels(const SharedGrid& shared, const voxhood::Channels& kept) {
  const std::pair<Part, bool> parts[]{{Part::voxels, kept.voxels},
                                      {Part::instance_ids, kept.instance_ids},
                                      {Part::triangle_ids, kept.triangle_ids},
                                      {Part::normals, kept.normals},
                                      {Part::colors, kept.colors}};
  std::uint32_t bound = 0;
  for (GLuint number = 0; number < std::size(parts); ++number) {
    if (!parts[number].second) continue;
    shared.bind(kFirstChannelBinding + number, parts[number].first);
    bound |= 1U << (kFirstChannelBinding + number);
  }
  return bound;
}

class Checker {
 public:
  Checker(voxhood::gl::Interop interop, std::vector<Program> programs)
      : interop_(std::move(interop)), programs_(std::move(programs)), empty_(interop_, {}) {
    empty_.bind(kEmptyGridBinding);
  }

  /// Lets `make` fill a shared grid, and checks all answers about that.
  void check(const std::string& name, const voxhood::GridSettings& settings,
             const std::function<void(Grid&)>& make) {
    SharedGrid shared(interop_, settings);
    Grid host({.backend = voxhood::Backend::cpu});
    interop_.with_mapped({shared}, [&] {
      make(shared.grid());
      host = shared.grid().copy_to(host.memory());
    });
    shared.bind(kGridBinding, Part::table);
    const std::uint32_t bound = bind_channels(shared, host.channels());
    const std::vector<Question> questions = questions_about(host);
    for_each_program(name, [&](GLuint program) {
      check_answers(host, scan_slots(shared.range(), host), questions, ask(program, bound, questions));
    });
  }

  void check_baseline(const Grid& grid, voxhood::baselines::Cells cells, voxhood::baselines::Method method) {
    const voxhood::baselines::VoxelTable table(grid, cells, {.method = method, .backend = backend()});
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kBaselineBinding, make_buffer(voxhood::baselines::glsl_block(table)));
    empty_.bind(kGridBinding);
    const Grid host = grid.copy_to(voxhood::default_memory(voxhood::Backend::cpu));
    const std::vector<Question> questions = questions_about(host);
    for_each_program(std::string(voxhood::baselines::name_of(method)), [&](GLuint program) {
      const std::vector<Answer> answers = ask(program, 1U << kBaselineBinding, questions);
      for (std::size_t number = 0; number < questions.size(); ++number) {
        require(answers[number].is_in_baseline == host.view().contains_voxel(questions[number].voxel),
                "voxhood_baseline_contains_voxel");
      }
    });
  }

  /// Returns the exit status.
  int report() const {
    std::cout << checks_ - failures_ << " of " << checks_ << " pairs of a table and a shader agree with the host\n";
    return failures_ == 0 ? 0 : 1;
  }

 private:
  void for_each_program(const std::string& table, const std::function<void(GLuint)>& check) {
    for (const Program& program : programs_) {
      try {
        ++checks_;
        check(program.number);
      } catch (const std::exception& error) {
        ++failures_;
        std::cout << "FAILED: " << program.name << " on " << table << ": " << error.what() << '\n';
      }
    }
  }

  voxhood::gl::Interop interop_;
  std::vector<Program> programs_;
  SharedGrid empty_;
  int checks_ = 0;
  int failures_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  using voxhood::Mode;
  using voxhood::baselines::Cells;
  using voxhood::baselines::Method;
  if (argc < 3) throw std::runtime_error("give questions.comp, and one voxhood.glsl or more");
  open_canvas();
  const std::string shader = text_of(argv[1]);
  std::vector<Program> programs{{"glsl_source()", make_program(shader, std::string(voxhood::gl::glsl_source()))}};
  for (int number = 2; number < argc; ++number) {
    programs.push_back({argv[number], make_program(shader, text_of(argv[number]))});
  }
  Checker checker(voxhood::gl::Interop(eglGetProcAddress, {.backend = backend()}), std::move(programs));

  fixtures::for_each([&](const std::string& name, const Grid& fixture) {
    checker.check(name, {}, [&](Grid& grid) { grid = fixture.copy_to(fixture.memory()); });
  });
  // These are larger, and are built and edited in the shared grid itself.
  for (const Mode mode : {Mode::conservative, Mode::filled}) {
    const voxhood::GridSettings settings = fixtures::settings(mode, fixtures::kAllChannels, 0.025);
    checker.check("a built grid", settings, fixtures::build_gems);
    checker.check("an edited grid", settings, [](Grid& grid) {
      fixtures::build_gems(grid);
      fixtures::edit(grid);
    });
  }
  const Grid gems = fixtures::gems(fixtures::settings(Mode::filled, {}, 0.1));
  for (const Method method : {Method::perfect, Method::linear_probing}) {
    for (const Cells cells : {Cells::voxels, Cells::bricks}) checker.check_baseline(gems, cells, method);
  }
  return checker.report();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
