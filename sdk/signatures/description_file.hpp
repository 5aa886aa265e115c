#pragma once

namespace ksweep {

struct DescriptionFile {
  const char* name;
  const char* text;
};

// The files of lapack/, which the build embeds. One with no name ends the list.
extern const DescriptionFile description_files[];

}  // namespace ksweep
