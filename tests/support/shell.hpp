#pragma once

#ifndef _WIN32
#include <sys/wait.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/environment.hpp"
#include "support/scratch_folder.hpp"

namespace voxhood::test {

/// Runs the programs that lie beside this one, in a folder that holds a cube from 0 to 8.
class Shell {
 public:
  Shell() {
    const std::string no_lid =
        "v 0 0 0\nv 8 0 0\nv 0 8 0\nv 8 8 0\nv 0 0 8\nv 8 0 8\nv 0 8 8\nv 8 8 8\n"
        "f 1 3 4 2\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    folder_.write("no_lid.obj", no_lid);
    folder_.write("cube.obj", no_lid + "f 5 6 8 7\n");
  }

  void write(const std::string& name, std::string_view bytes) const { folder_.write(name, bytes); }
  [[nodiscard]] std::string file(const std::string& name) const { return folder_.read(name); }

  [[nodiscard]] std::string output(const std::string& command) const {
    const int status = run(command);
    CAPTURE(command, file("errors"));
    REQUIRE(status == 0);
    std::string text = file("output");
#ifdef _WIN32
    std::erase(text, '\r');
#endif
    return text;
  }

  [[nodiscard]] nlohmann::json json(const std::string& command) const {
    return nlohmann::json::parse(output(command + " --json --backend " + std::string(name_of(backend()))));
  }

  [[nodiscard]] std::string refusal(const std::string& command) const {
    CAPTURE(command);
    const int status = run(command);
    CHECK(status > 0);
    CHECK(status < 126);  // From here on, the shell tells of a crash or a missing program.
    CHECK(file("output").empty());
    return file("errors");
  }

 private:
  [[nodiscard]] int run(const std::string& command) const {
    const std::string folder = folder_.path().string();
    const std::string programs = programs_folder().string();
#ifdef _WIN32
    const std::size_t space = std::min(command.find(' '), command.size());
    std::string arguments = command.substr(space);
    std::ranges::replace(arguments, '\'', '"');
    const std::string line = "cd /d \"" + folder + "\" && \"" + programs + "\\" + command.substr(0, space) +
                             ".exe\"" + arguments + " >output 2>errors";
    // std::system would read the line in the C runtime's code page.
    return _wsystem(std::filesystem::path(std::u8string(line.begin(), line.end())).c_str());
#else
    const std::string line = "cd '" + folder + "' && '" + programs + "'/" + command + " >output 2>errors";
    const int status =
        std::system(line.c_str());  // NOLINT(bugprone-command-processor): as a user's script does.
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
#endif
  }

  ScratchFolder folder_;
};

}  // namespace voxhood::test
