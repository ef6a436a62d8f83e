// Values for Options::tuning, made from what a device says of its knobs. They leave out those that
// choose a sparse product's method.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "riffle/device.h"
#include "tests/support/table.h"

namespace riffle::test {

using Policy = std::map<std::string, std::string>;

// Each numeric knob at its least value, which gives the most tiles for the fewest rows.
Policy least_policy(const Device& device);

// Policies that add to `base`. Between them each knob that has choices takes every one.
std::vector<Policy> choice_policies(const Device& device, const Policy& base);

// At most `limit` policies that set every knob. Between them each knob takes every legal value or,
// where it has more than `limit`, both extremes and a random sample of the rest.
std::vector<Policy> covering_policies(const Device& device, std::size_t limit, Random& random);

}  // namespace riffle::test
