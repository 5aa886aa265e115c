#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "reports/best/best.hpp"
#include "reports/output_file.hpp"

namespace ksweep {
namespace {

constexpr int tuning_format = 1;

// TOML takes JSON's strings.
std::string toml_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string toml_value(const Option& option, const Value& value) {
  return option.kind == Kind::integer || option.kind == Kind::real ? to_text(value) : toml_string(to_text(value));
}

class TuningWriter : public Sink {
 public:
  TuningWriter(const Choices& choices, const std::filesystem::path& path) : choices_(&choices), file_(path) {}

  void begin(const RunRecord& run) override { backend_ = run.backends.at(0); }

  void add_case(const CaseRecord& record) override {
    if (!can_win(record.outcome)) return;
    std::vector<std::string> problem;
    std::vector<std::string> options;
    const OptionSpace& space = *record.subject->space;
    for (const auto& [index, value] : record.subject->settings) {
      const Option& option = space.options[index];
      (choices_->is_backends(space, index) ? options : problem)
          .push_back(fmt::format("{} = {}", option.name, toml_value(option, value)));
    }
    tables_ += fmt::format("\n[[best]]\nfunction = {}\nproblem = {{ {} }}\noptions = {{ {} }}\nseconds = {:e}\n",
                           toml_string(space.function), fmt::join(problem, ", "), fmt::join(options, ", "),
                           record.outcome.timing->seconds);
    if (!record.outcome.composed.empty())
      tables_ += fmt::format("# composed: {}\n", toml_string(record.outcome.composed));
  }

  // A run that was cut short or found nothing leaves an earlier file as it is.
  void end(const EndRecord& end) override {
    if (tables_.empty() || !end.errors.empty()) return;
    file_.write(fmt::format("format = {}\nbackend = {}\ndevice = {}\n# library: {}\n", tuning_format,
                            toml_string(backend_.plugin), toml_string(backend_.device), toml_string(backend_.library)));
    if (!backend_.fallback.empty()) file_.write(fmt::format("# fell back: {}\n", toml_string(backend_.fallback)));
    file_.write(tables_);
    file_.commit();
  }

 private:
  const Choices* choices_;
  OutputFile file_;
  BackendRecord backend_;
  std::string tables_;
};

}  // namespace

std::unique_ptr<Sink> make_tuning_writer(const Choices& choices, const std::filesystem::path& path) {
  return std::make_unique<TuningWriter>(choices, path);
}

}  // namespace ksweep
