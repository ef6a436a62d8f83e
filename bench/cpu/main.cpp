#include "bench/cpu/races.h"
#include "bench/harness.h"

int main(int argc, char** argv) {
  riffle::bench::add_two_way_races();
  riffle::bench::add_bucket_races();
  return riffle::bench::run_races(argc, argv);
}
