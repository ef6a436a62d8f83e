#include "bench/harness.h"

int main(int argc, char** argv) { return riffle::bench::run_races(argc, argv); }
