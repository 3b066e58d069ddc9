#include "precompile/table.hpp"

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "tripod_precompiled:\n"
    ".incbin \"" TRIPOD_TABLE_FILE
    "\"\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const std::byte tripod_precompiled[];

const std::byte* tripod::precompiled_table() { return tripod_precompiled; }
