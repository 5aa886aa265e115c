#include "pim_model/machine_file.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <set>

#include "kernels/toml_input.hpp"
#include "pim_model/studies/token.hpp"

namespace ksweep::pim {
namespace {

using Path = std::filesystem::path;

Path installed_files() {
  Dl_info plugin{};
  dladdr(reinterpret_cast<const void*>(&installed_files), &plugin);
  return Path(plugin.dli_fname).parent_path() / "../../share/ksweep";
}

std::string locate_machine(const std::string& name) {
  std::error_code absent;
  const Path path(name);
  if (is_regular_file(path, absent) || path.has_parent_path() || path.has_extension()) return name;
  std::set<std::string> installed;
  for (const auto& entry : std::filesystem::directory_iterator(installed_files() / "configs/pim/machines", absent)) {
    if (entry.path().stem() == path) return entry.path();
    installed.insert(entry.path().stem());
  }
  throw plugin::Error(KSWEEP_INVALID, fmt::format("unknown machine '{}'; name a TOML file, or one of {}", name,
                                                  fmt::join(installed, ", ")));
}

// Sets each member from its key or else its default, and refuses a value that its option would not take.
class KeyReader {
 public:
  KeyReader(const toml::table& table, MachineFile& file) : table_(&table), file_(&file) {}

  void operator()(int64_t& member, const Parameter& about) {
    const int64_t least = std::stoll(about.accepts);
    if (!parse(take(about), member) || member < least) expect(about, fmt::format("an integer of at least {}", least));
  }
  void operator()(double& member, const Parameter& about) {
    const bool may_be_zero = *about.accepts != '\0';
    if (!parse(take(about), member) || !std::isfinite(member) || member < 0 || (member == 0 && !may_be_zero))
      expect(about, may_be_zero ? "a number of at least 0" : "a number above 0");
  }
  void operator()(bool& member, const Parameter& about) {
    const std::string words = *about.accepts != '\0' ? about.accepts : "false,true";
    const auto no = words.substr(0, words.find(','));
    const auto yes = words.substr(no.size() + 1);
    const auto text = take(about);
    member = text == yes;
    if (!member && text != no) expect(about, fmt::format("{} or {}", no, yes));
  }
  void operator()(std::string& member, const Parameter& about) { member = take(about); }

 private:
  template <class Number>
  static bool parse(const std::string& text, Number& number) {
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    return failure == std::errc() && *end == '\0';
  }

  std::string take(const Parameter& about) {
    const toml::node* node = table_->get(about.name);
    if (node == nullptr) return about.default_value;
    if (!node->is_value()) expect(about, "one value; give a list on the command line or in a suite");
    return file_->defaults[about.name] = plugin::text_of(*node);
  }

  [[noreturn]] void expect(const Parameter& about, std::string_view what) const {
    plugin::refuse(*table_->get(about.name), fmt::format("{} must be {}", about.name, what));
  }

  const toml::table* table_;
  MachineFile* file_;
};

}  // namespace

MachineFile read_machine_file(const std::string& name_or_path) {
  const std::string path = locate_machine(name_or_path);
  const toml::table table = plugin::read_toml(path);
  MachineFile file{table.contains("name") ? plugin::text_of(*table.get("name")) : Path(path).stem().string()};
  Machine machine;
  KeyReader reader(table, file);
  machine.each(reader);
  machine.formats().each(reader);
  ModelStorage().each(reader);
  for (const auto& [key, value] : table) {
    if (key == "name" || file.defaults.contains(std::string(key.str()))) continue;
    plugin::refuse(value, fmt::format("unknown key '{}'; the keys are name and the machine's options in `ksweep list "
                                      "pim_model pim_token`, in no table",
                                      key.str()));
  }
  try {
    machine.derive();
  } catch (const plugin::Error& error) {
    // Values that do not go together may go with the options of a case.
    if (error.status() == KSWEEP_INVALID) throw plugin::Error(KSWEEP_INVALID, path + ": " + error.what());
  }
  return file;
}

}  // namespace ksweep::pim
