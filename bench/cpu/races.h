// The rows of the CPU benchmark.
#pragma once

namespace riffle::bench {

void add_two_way_races();
void add_bucket_races();

}  // namespace riffle::bench
