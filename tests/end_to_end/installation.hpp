// Installs ksweep, and follows a page of its manual there.
#pragma once

#include <string>
#include <vector>

#include "support/program.hpp"

namespace ksweep::test {

// Installs the build, and then moves it to `moved` in the folder.
void install_in(const Folder& folder);

struct PageRun {
  size_t commands = 0;
  size_t compared = 0;  // verdicts and findings
  std::string complaints{};
};

// Runs the commands of the ```sh and ```console blocks in these sections of a page, or in all, with the installation
// of `install_in`. Each must give the verdict and the findings that the page shows, or else succeed; counts and times
// may differ. Commands for hip_blas are left out, and these comments may stand before a block:
//   <!-- file: NAME -->   the block is saved as that file
//   <!-- needs: command NAME -->, <!-- needs: file PATH -->   it is skipped without that
//   <!-- needs: ANYTHING ELSE -->   it is left out
PageRun run_page(const Folder& folder, const std::string& text, const std::vector<std::string>& sections = {});
// Requires that a page of the source has no complaints. Returns how many verdicts and findings it compared.
size_t follow_page(const Folder& folder, const std::string& page, const std::vector<std::string>& sections = {});

}  // namespace ksweep::test
