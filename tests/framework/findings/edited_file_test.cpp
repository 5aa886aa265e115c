#include <boost/algorithm/string/replace.hpp>

#include "backends.hpp"

namespace ksweep::test {

TEST_CASE("an update keeps other entries, notes and every comment") {
  const std::string others =
      "[[known]]  # not ours\nfunction='zgemm'\nsymptom='hang'\nnote = '''two\n# lines'''\n\n"
      "[[known]]\ndevice = 'another machine'\nfunction = 'daxpy'\nsymptom = 'crash'\n";
  const std::string edited =
      "# Reviewed in May.\nformat = 1  # old\n\n[[coverage]]\nbackend = 'cpu_blas'\nfunctions = [\n  'daxpy', # hot\n  "
      "'dcopy',\n]\n\n" +
      others +
      "\n# The edge.\n[[known]]\nfunction = 'daxpy'\nsymptom = 'wrong value'\nwhen = ['N%4=1']  # by hand\nnote = "
      "'ticket #7'\n"
      "\n[[known]]  # soon fixed\nfunction = 'daxpy'\nsymptom = 'hang'\ncase = \"--function daxpy\"  # it's \"quick\"";
  for (const std::string newline : {"\n", "\r\n"}) {
    for (const std::string flags : {"", "--baseline a.toml", "--baseline empty.toml"}) {
      const Folder folder;
      folder.write("empty.toml", "format = 2\n");
      folder.write("a.toml", boost::replace_all_copy(edited, "\n", newline));
      const auto sweep = "sweep --function daxpy --max-size 9" + worsening("edge-1:edge-2");
      check_status(folder.ksweep(sweep + "--write-baseline a.toml " + flags), 1);
      const auto text = read_file(folder / "a.toml");
      for (const auto& part : std::vector<std::string>{
               others, "# Reviewed in May.\nformat = 2  # old\n", "# hot", "\"dcopy\"", "# The edge.\n[[known]]\n",
               "when = ['N%4=1']  # by hand\nnote = 'ticket #7'\n", "# soon fixed\n# it's \"quick\"\n"})
        CHECK_CONTAINS(text, boost::replace_all_copy(part, "\n", newline));
      check_status(folder.ksweep(sweep + "--baseline a.toml --write-baseline a.toml"), 0);
      CHECK(read_file(folder / "a.toml").find("symptom = 'hang'") == std::string::npos);
    }
  }
}

TEST_CASE("an update of an unchanged library changes nothing") {
  const Folder folder;
  const auto sweep = "sweep --function daxpy,ddot --max-size 9 --write-baseline a.toml" + worsening("edge-1");
  folder.ksweep(sweep);
  const auto text = read_file(folder / "a.toml");
  check_status(folder.ksweep(sweep), 1);
  CHECK(read_file(folder / "a.toml") == text);
}

TEST_CASE("entries written as inline tables survive an update") {
  const Folder folder;
  folder.write(
      "a.toml",
      "format = 1\nknown = [\n  {function = 'zgemm', symptom = 'hang'},  # why\n]\n[coverage]\nfunctions = 'dcopy'\n");
  folder.ksweep("run --function ddot --write-baseline a.toml" + worsening(""));
  for (const auto* part : {"zgemm", "# why", "dcopy", "ddot"}) CHECK_CONTAINS(read_file(folder / "a.toml"), part);
  check_status(folder.ksweep("run --function ddot --baseline a.toml" + worsening("")), 0);
}

TEST_CASE("a file that is not a baseline is left as it is") {
  const Folder folder;
  for (const std::string text : {"int main() {}\n", "[project]\nname = 'mine'\n",
                                 "format = 1\n[[known]]\nfunktion = 'ddot'\n", "format = 9\n"}) {
    folder.write("a.toml", text);
    const auto run = folder.ksweep("run --function ddot --write-baseline a.toml" + worsening(""));
    check_status(run, 2);
    CHECK_CONTAINS(run.err, "leaves this file as it is");
    CHECK(read_file(folder / "a.toml") == text);
  }
}

}  // namespace ksweep::test
