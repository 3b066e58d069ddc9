#include "tripod/version.hpp"

std::string_view tripod::version() { return TRIPOD_VERSION; }
