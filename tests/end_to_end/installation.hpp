// Installs ksweep, and follows a page of its manual there.
#pragma once

#include <string>
#include <vector>

#include "support/program.hpp"

namespace ksweep::test {

// Installs the build, and then moves it to `moved` in the folder.
void install_in(const Folder& folder);

// Runs the commands in these sections of a page, or in all, with the installation of `install_in`. Those of ```sh
// blocks must succeed. Those of ```console blocks must give the verdict and the findings that the page shows; counts
// and times may differ. Returns how many verdicts and findings it compared.
size_t follow_page(const Folder& folder, const std::string& page, const std::vector<std::string>& sections = {});

}  // namespace ksweep::test
