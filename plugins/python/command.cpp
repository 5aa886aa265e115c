#include "python/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <exception>
#include <filesystem>
#include <sstream>

#include "common/shared_library.hpp"

namespace ksweep::plugin::python {
namespace {

namespace fs = std::filesystem;

bool is_program(const fs::path& path) { return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path); }

// Links stay as they are, since a virtual environment's interpreter is one.
std::optional<fs::path> find_program(const std::string& name) {
  const char* folders = std::getenv("PATH");
  std::istringstream list(folders != nullptr && name.find('/') == std::string::npos ? folders : "");
  for (std::string folder; std::getline(list, folder, ':');) {
    if (is_program(fs::path(folder) / name)) return fs::absolute(fs::path(folder) / name);
  }
  for (const fs::path& path : {fs::path(name), fs::path(name) / "bin/python"}) {
    if (is_program(path)) return fs::absolute(path);
  }
  return std::nullopt;
}

fs::path find_interpreter(const std::optional<std::string>& named) {
  if (named) {
    if (const auto found = find_program(*named)) return *found;
    throw Error(KSWEEP_INVALID, fmt::format("python={} is neither a program nor an environment's folder", *named));
  }
  for (const char* name : {"python3", "python"}) {
    if (const auto found = find_program(name)) return *found;
  }
  throw Error(KSWEEP_INVALID, "there is no python3 on the PATH; name one with python=PATH");
}

}  // namespace

std::vector<std::string> interpreter_command(const Settings& settings) {
  const auto module = settings.get("module").value_or("");
  if (std::error_code absent; !fs::is_regular_file(module, absent))
    throw Error(KSWEEP_INVALID, fmt::format("there is no Python file at {}", module));
  const fs::path plugin = SharedLibrary::file_of(reinterpret_cast<const void*>(&is_program));
  const auto script = (plugin.parent_path() / "../../share/ksweep/python/ksweep/_worker.py").lexically_normal();
  if (!fs::exists(script)) throw Error(KSWEEP_INVALID, fmt::format("the installation lacks {}", script.string()));
  // Unbuffered, since what a function prints must outlive its crash.
  return {find_interpreter(settings.get("python")), "-u", script, module,
          SharedLibrary::file_of(reinterpret_cast<const void*>(&std::terminate))};
}

}  // namespace ksweep::plugin::python
