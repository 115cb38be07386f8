// The --backend option, which all of the project's programs spell alike.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>

#include "voxhood/backend.hpp"

inline void add_backend_option(CLI::App& app, voxhood::Backend& backend) {
  using voxhood::Backend;
  std::map<std::string, Backend> by_name;
  for (const Backend choice : {Backend::automatic, Backend::cpu, Backend::cuda}) {
    by_name.emplace(voxhood::name_of(choice), choice);
  }
  app.add_option("--backend", "Where to run; auto takes the GPU if there is one")
      ->type_name("NAME")
      ->check(CLI::IsMember(by_name))
      ->each([&backend, by_name](const std::string& name) { backend = by_name.at(name); });
}
