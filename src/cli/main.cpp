#include "cli/command.hpp"

int main(int argc, char** argv) { return tripod::cli::run_program(tripod::cli::all_commands(), argc, argv); }
