#include "cli/main.hpp"

int main(int argc, char** argv) { return pgokit::cli::main({argv, argv + argc}); }
