#include <CLI/CLI.hpp>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "builds.hpp"
#include "ceilings.hpp"
#include "collisions.hpp"
#include "common/options.hpp"
#include "edits.hpp"
#include "embree_peer.hpp"
#include "field_contacts.hpp"
#include "fields.hpp"
#include "hard_input.hpp"
#include "neighbors.hpp"
#include "pieces.hpp"
#include "precision.hpp"
#include "report.hpp"
#include "scaling.hpp"
#include "soak.hpp"
#include "triangles.hpp"

namespace voxhood::bench {
namespace {

struct Options {
  std::vector<std::string> meshes;
  std::vector<std::int32_t> resolutions{1024};
  bool extremes = false;
  SubjectSettings subject;
  bool modes = false;
  bool colors = false;
  bool edits = false;
  bool scaling = false;
  bool hard_input = false;
  std::size_t soak_frames = 0;
  std::size_t instances = 0;
  std::size_t points = 0;
  std::size_t collisions = 0;
  bool fields = false;
  std::size_t field_contacts = 0;
  std::size_t precision_rays = 0;
  std::size_t embree_rays = 0;
  bool pieces = false;
  bool neighbors = false;
  bool triangles = false;
  bool races = false;
  RaceSettings race;
  std::vector<int> point_bits{12, 14, 16, 18, 20, 23, 25};
  std::vector<int> triangle_bits{12, 15, 18};
  std::size_t repeats = 200;
  std::size_t ceiling_mebibytes = 512;
  Backend backend = Backend::automatic;
  std::string json_path;
};

std::unique_ptr<Machine> machine_for(Backend asked) {
  if (default_memory(asked).backend() == Backend::cuda) {
#ifdef VOXHOOD_WITH_CUDA
    return cuda_machine();
#endif
  }
  if (asked == Backend::automatic) std::cout << "running on the CPU: " << why_no_cuda() << '\n';
  return cpu_machine();
}

std::vector<Subject> subjects_for(Options options) {
  if (options.meshes.empty() && !options.extremes) options.meshes.emplace_back(VOXHOOD_ASSETS "/knot.obj");
  std::vector<Subject> subjects;
  for (const std::filesystem::path path : options.meshes) {
    const io::Mesh mesh = io::read_mesh(path);
    for (const std::int32_t resolution : options.resolutions) {
      subjects.push_back(make_subject(path.stem().string(), mesh, resolution));
    }
  }
  if (options.extremes) std::ranges::move(extreme_subjects(), std::back_inserter(subjects));
  return subjects;
}

void run_races(const Options& options, const std::vector<Subject>& subjects, const Stopwatch& stopwatch,
               Report& report) {
  for (const int bits : options.race.key_bits) {
    report.add_race(race_random_keys(bits, options.race, stopwatch));
  }
  const int most_bits = std::ranges::max(options.race.key_bits);
  report.add_section(race_update(most_bits, stopwatch));
  for (int bits = std::min(12, most_bits); bits <= most_bits; bits += 2) {
    for (const Section& section : race_sweep(bits, stopwatch)) report.add_section(section);
  }
  report.add_section(race_hard_input(most_bits, stopwatch));
  for (const Subject& subject : subjects) {
    // For a typical mesh at 1024, these two lie on either side of a large GPU's L2 cache.
    report.add_race(race_subject_keys(rescaled(subject, (subject.resolution + 1) / 2), /*as_bricks=*/false,
                                      options.race, stopwatch));
    report.add_race(race_subject_keys(rescaled(subject, subject.resolution * 4), /*as_bricks=*/true,
                                      options.race, stopwatch));
    if (options.subject.queries > 0) {
      report.add_section(race_voxel_lookups(subject, options.subject.queries, options.race, stopwatch));
    }
  }
}

void run_fields(const Options& options, const Subject& subject, const Stopwatch& stopwatch, Report& report) {
  constexpr std::size_t kMostQueries = 1 << 20;
  report.add_section(time_field_builds(subject, stopwatch));
  report.add_section(time_field_operations(subject, stopwatch));
  if (options.subject.queries == 0) return;
  report.add_section(time_field_queries(subject, std::min(options.subject.queries, kMostQueries), stopwatch));
}

void run_field_contacts(const Options& options, const Subject& subject, const Stopwatch& stopwatch,
                        Report& report) {
  for (const Section& section : time_field_contacts(subject, options.field_contacts, stopwatch)) {
    report.add_section(section);
  }
}

void run_neighbors(const std::vector<int>& point_bits, const Stopwatch& stopwatch, Report& report) {
  for (const int bits : point_bits) {
    report.add_section(time_neighbor_counts(uniform_cloud(std::size_t{1} << bits), stopwatch));
  }
  const std::size_t count = std::size_t{1} << std::min(std::ranges::max(point_bits), 20);
  for (const PointCloud& cloud : other_clouds(count)) {
    report.add_section(time_neighbor_counts(cloud, stopwatch));
  }
  report.add_section(time_neighbor_queries(count, stopwatch));
}

void run_triangles(const Options& options, const std::vector<Subject>& subjects, const Stopwatch& stopwatch,
                   Report& report) {
  const std::size_t queries = options.subject.queries;
  for (const Subject& subject : subjects) {
    report.add_section(time_triangle_index(subject, queries, stopwatch));
    Subject finer = subject;
    for (const char* const times : {"once", "twice"}) {
      finer = split_in_four(std::move(finer));
      finer.name = subject.name + ", split " + times;
      report.add_section(time_triangle_index(finer, queries, stopwatch));
    }
  }
  if (options.triangle_bits == std::vector{0}) return;
  for (const HardTriangles& kind : hard_triangles()) {
    report.add_section(time_hard_triangles(kind, options.triangle_bits, queries, stopwatch));
  }
}

void run_precision(std::size_t rays, const std::vector<Subject>& subjects, const Stopwatch& stopwatch,
                   Report& report) {
  for (const Subject& subject : subjects) report.add_section(time_precision(subject, rays, stopwatch));
}

void run_embree([[maybe_unused]] std::size_t rays, [[maybe_unused]] const std::vector<Subject>& subjects,
                [[maybe_unused]] const Stopwatch& stopwatch, [[maybe_unused]] Report& report) {
#ifdef VOXHOOD_WITH_EMBREE
  for (const Subject& subject : subjects) report.add_section(time_against_embree(subject, rays, stopwatch));
#else
  throw std::runtime_error("the benchmark was built without Embree");
#endif
}

void run_pieces(const std::vector<Subject>& subjects, const Stopwatch& stopwatch, Report& report) {
  for (const Subject& subject : subjects) report.add_section(time_pieces(subject, stopwatch));
}

void run_builds(const Options& options, const Subject& subject, const Stopwatch& stopwatch, Report& report) {
  report.add_subject(subject, run_subject(subject, options.subject, stopwatch));
  if (options.modes) report.add_section(time_modes(subject, stopwatch));
  if (options.colors) report.add_section(time_colors(subject, stopwatch));
  if (options.edits) report.add_section(time_edits(subject, stopwatch));
  if (options.instances > 0) report.add_section(time_instances(subject, options.instances, stopwatch));
  if (options.collisions > 0) report.add_section(time_collisions(subject, options.collisions, stopwatch));
  if (options.points > 0) report.add_section(time_points(subject, options.points, stopwatch));
  if (options.soak_frames > 0) report.add_section(soak(subject, options.soak_frames, stopwatch));
  if (!options.scaling) return;
  for (const Section& section : time_scaling(subject, stopwatch)) report.add_section(section);
}

void run(const Options& options) {
  const std::vector<Subject> subjects = subjects_for(options);
  const std::unique_ptr<Machine> machine = machine_for(options.backend);
  const Stopwatch stopwatch{machine.get(), options.repeats};
  Report report(*machine);
  if (options.ceiling_mebibytes > 0) {
    report.add_ceilings(measure_ceilings(stopwatch, options.ceiling_mebibytes));
  }
  if (options.races) {
    run_races(options, subjects, stopwatch, report);
  } else if (options.fields) {
    for (const Subject& subject : subjects) run_fields(options, subject, stopwatch, report);
  } else if (options.field_contacts > 0) {
    for (const Subject& subject : subjects) run_field_contacts(options, subject, stopwatch, report);
  } else if (options.neighbors) {
    run_neighbors(options.point_bits, stopwatch, report);
  } else if (options.triangles) {
    run_triangles(options, subjects, stopwatch, report);
  } else if (options.precision_rays > 0) {
    run_precision(options.precision_rays, subjects, stopwatch, report);
  } else if (options.embree_rays > 0) {
    run_embree(options.embree_rays, subjects, stopwatch, report);
  } else if (options.pieces) {
    run_pieces(subjects, stopwatch, report);
  } else {
    for (const Subject& subject : subjects) run_builds(options, subject, stopwatch, report);
    if (options.subject.queries > 0 && !options.extremes) {
      const Subject& first = subjects.front();
      report.add_section(time_pieces(rescaled(first, std::min(first.resolution, 1024)), stopwatch));
    }
  }
  if (options.hard_input) {
    for (const Section& section : time_hard_input(stopwatch)) report.add_section(section);
  }
  if (options.json_path.empty()) return;
  std::ofstream file(options.json_path);
  if (!(file << report.json().dump(2) << '\n' << std::flush)) {
    throw std::runtime_error("cannot write " + options.json_path);
  }
}

}  // namespace
}  // namespace voxhood::bench

int main(int argc, char** argv) try {
  voxhood::bench::Options options;
  CLI::App app("Times rebuilds and queries, and checks their answers.", "voxhood-bench");
  app.option_defaults()->always_capture_default();
  app.add_option("meshes", options.meshes, "Mesh files; by default the project's knot");
  add_numbers(app, "--resolution", options.resolutions, "Voxels along the longest side; one or more");
  app.add_flag("--extremes", options.extremes,
               "Add twelve huge triangles, five million tiny ones and a needle");
  app.add_flag("--modes", options.modes, "Also time the other modes, and attributes");
  app.add_flag("--colors", options.colors, "Also time colours from vertices and from images");
  app.add_flag("--edits", options.edits, "Also time edits in place, and operations on whole grids");
  app.add_flag("--scaling", options.scaling, "Also time ten times the triangles, voxels and instances");
  app.add_flag("--hard-input", options.hard_input,
               "Also time large resting cubes, and solids of open meshes");
  add_numbers(app, "--soak", options.soak_frames, "Also check this many frames that overflow now and then");
  add_numbers(app, "--instances", options.instances, "Also time a scene of this many instances")
      ->check(CLI::Range(0, 1 << 20));
  add_numbers(app, "--points", options.points, "Also time grids of this many points")
      ->check(CLI::Range(0, 1 << 28));
  add_numbers(app, "--collisions", options.collisions, "Also time this many rays, and half as many spheres")
      ->check(CLI::Range(0, 1 << 26));
  add_numbers(app, "--load-factor", options.subject.load_factor, "Bricks per slot");
  add_numbers(app, "--queries", options.subject.queries, "Lookups a batch; 0 times only the rebuild")
      ->check(CLI::Range(0, 1 << 28));
  add_numbers(app, "--repeats", options.repeats, "Runs of each; slow ones stop after 3 s")
      ->check(CLI::Range(1, 1'000'000));
  add_numbers(app, "--ceiling-mib", options.ceiling_mebibytes, "Memory for the ceilings; 0 skips them")
      ->check(CLI::Range(0, 8192));
  CLI::Option* const race =
      app.add_flag("--race", options.races, "Race the map against the baselines instead")
          ->excludes("--extremes", "--modes", "--colors", "--edits", "--scaling", "--soak", "--instances",
                     "--points", "--collisions");
  app.add_flag("--fields", options.fields, "Time distance fields instead, with up to 2^20 queries a batch")
      ->excludes("--race", "--extremes", "--modes", "--colors", "--edits", "--scaling", "--soak",
                 "--instances", "--points", "--collisions", "--load-factor");
  app.add_flag("--pieces", options.pieces, "Time only pieces and mass properties, and for each mesh")
      ->excludes("--race", "--fields", "--extremes", "--modes", "--colors", "--edits", "--scaling", "--soak",
                 "--instances", "--points", "--collisions", "--load-factor");
  add_numbers(app, "--field-contacts", options.field_contacts,
              "Time only contacts with fields: this many spheres, and fewer other shapes and bodies")
      ->check(CLI::Range(0, 1 << 24))
      ->excludes("--race", "--fields", "--pieces", "--extremes", "--modes", "--colors", "--edits",
                 "--scaling", "--soak", "--instances", "--points", "--collisions", "--load-factor");
  CLI::Option* const neighbors =
      app.add_flag("--neighbors", options.neighbors, "Time only the neighbour search, against a sorted grid")
          ->excludes("meshes", "--race", "--fields", "--pieces", "--field-contacts", "--extremes", "--modes",
                     "--colors", "--edits", "--scaling", "--soak", "--instances", "--points", "--collisions",
                     "--load-factor");
  add_numbers(app, "--point-bits", options.point_bits,
              "Search 2^N uniform points; one or more. Other inputs take the largest, up to 2^20")
      ->check(CLI::Range(8, 27))
      ->needs(neighbors);
  CLI::Option* const triangles =
      app.add_flag("--triangles", options.triangles, "Time only the triangle index, also on hard input")
          ->excludes("--race", "--fields", "--pieces", "--field-contacts", "--neighbors", "--extremes",
                     "--modes", "--colors", "--edits", "--scaling", "--soak", "--instances", "--points",
                     "--collisions", "--load-factor", "--resolution");
  add_numbers(app, "--triangle-bits", options.triangle_bits,
              "Give each hard input about 2^N triangles; one or more. 0 skips them")
      ->check(CLI::Range(0, 24))
      ->needs(triangles);
  add_numbers(app, "--precision", options.precision_rays,
              "Time only floats against doubles: this many rays, and half as many other queries")
      ->check(CLI::Range(0, 1 << 26))
      ->excludes("--race", "--fields", "--pieces", "--field-contacts", "--neighbors", "--triangles",
                 "--extremes", "--modes", "--colors", "--edits", "--scaling", "--soak", "--instances",
                 "--points", "--collisions", "--load-factor");
  add_numbers(app, "--embree", options.embree_rays,
              "Time only rebuilds and this many rays on the CPU, beside Embree")
      ->check(CLI::Range(0, 1 << 26))
      ->excludes("--race", "--fields", "--pieces", "--field-contacts", "--neighbors", "--triangles",
                 "--precision", "--modes", "--colors", "--edits", "--scaling", "--soak", "--instances",
                 "--points", "--collisions", "--load-factor");
  add_numbers(app, "--key-bits", options.race.key_bits, "Race on 2^N random keys; one or more")
      ->check(CLI::Range(8, 28))
      ->needs(race);
  add_numbers(app, "--loads", options.race.loads, "Race at these load factors")
      ->check(CLI::Range(0.05, 0.99))
      ->needs(race);
  add_numbers(app, "--most-perfect-keys", options.race.most_perfect_keys,
              "Leave the perfect hash out above this many keys")
      ->needs(race);
  app.add_option("--json", options.json_path, "Also write the results to this file");
  add_backend_option(app, options.backend);
  CLI11_PARSE(app, argc, argv);
  voxhood::bench::run(options);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "voxhood-bench: " << error.what() << '\n';
  return 1;
}
