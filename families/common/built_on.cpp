// The routines that others are built on.
#include "function/built_on.hpp"

#include <vector>

#include "base/registry.hpp"

namespace ksweep {
namespace {

const Registered<std::vector<BuiltOn>> routines_built_on(
    0, {{"dsdot", "sdsdot"},
        {"getf2", "getrf getrf2 gesv gesvx gesv_mixed"},
        {"getrf", "gesv gesvx gesv_mixed sytrf_aa_2stage hetrf_aa_2stage sysv_aa_2stage hesv_aa_2stage"},
        {"gbtrf", "gbsv gbsvx"},
        {"potf2", "potrf potrf2 pbtrf"},
        {"potrf", "posv posvx posv_mixed pftrf"},
        {"lasyf", "sytrf"},
        {"sytf2", "sytrf"},
        {"sytrf", "sysv sysvx"},
        {"hetrf", "hesv hesvx"},
        {"pbcon", "pbsvx"},
        {"geqr2", "geqrf"},
        {"gelq2", "gelqf"},
        {"geql2", "geqlf"},
        {"gerq2", "gerqf"},
        {"ormql", "ormtr"},
        {"unmql", "unmtr"},
        {"tprfb", "tpmqrt tpqrt"},
        {"bdsqr", "gesvd gelss"},
        {"bdsvdx", "gesvdx"},
        {"stemr", "stegr stevr syevr heevr syevr_2stage heevr_2stage"},
        {"stedc", "stevd syevd heevd spevd hpevd sbevd hbevd"},
        {"stein", "stevx syevx heevx spevx hpevx sbevx hbevx"},
        {"sbgst", "sbgv sbgvd sbgvx"},
        {"hbgst", "hbgv hbgvd hbgvx"},
        {"hseqr", "geev geevx gees geesx"},
        {"hgeqz", "ggev ggevx gges ggesx"}});

}  // namespace
}  // namespace ksweep
