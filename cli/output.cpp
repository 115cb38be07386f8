#include "output.hpp"

#include <CLI/CLI.hpp>
#include <csignal>

#include "progress_line.hpp"
#include "utf8_path.hpp"
#include "voxhood/error.hpp"
#include "voxhood/io.hpp"
#include "warnings.hpp"

namespace cli {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

}  // namespace

bool has_extension(const std::string& path, std::string_view extension) {
  return CLI::detail::to_lower(path).ends_with(extension);
}

void require_writable(const std::string& name) {
  const std::filesystem::path path = utf8_path(name);
  // This starts a write and cancels it. A pipe or a link to nothing would show the attempt.
  std::error_code ignored;
  if (is_other(path, ignored) || (is_symlink(path, ignored) && !exists(path, ignored))) return;
  bool has_opened = false;
  try {
    voxhood::io::replace_file(path, [&](std::ostream& /*file*/) {
      has_opened = true;
      throw voxhood::Error("cancelled");
    });
  } catch (const voxhood::Error& /*error*/) {
    if (!has_opened) throw;
  }
}

void write_with_progress(const std::string& path,
                         const std::function<void(const voxhood::io::WriteSettings&)>& write) {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int caught) {
      caught_signal = caught;
      std::signal(caught, SIG_DFL);
    });
  }
  ProgressLine progress("writing " + path);
  const auto on_progress = [show = progress.callback()](double share) {
    if (caught_signal != 0) throw voxhood::Error("interrupted");
    show(share);
  };
  write({on_progress, warn});
}

}  // namespace cli
