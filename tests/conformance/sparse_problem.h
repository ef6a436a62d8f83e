// Sparse products with their right answers. The tests share these few types and semirings, since
// each combination compiles kernels.
#pragma once

#include "tests/conformance/suite.h"
#include "tests/support/policies.h"
#include "tests/support/sparse.h"

namespace riffle::test {

// A semiring, the types that it is tested on, and the same in plain C++.
struct Ring {
  Semiring semiring;
  MatrixType a;
  MatrixType b;
  MatrixType mask;
  double (*multiply)(double, double);
  double (*add)(double, double);
};

// float32 plus_times, on int32 indices.
Ring float_ring();
// plus_pair on patterns.
Ring pair_ring();
// Text that composes affine maps, so any change of order shows. It has a parameter, a struct for
// its accumulator, and indices of both widths. As a number, a map is its two fields' bits.
Ring affine_ring();

// The ring with a dense A, B, or both.
Ring with_dense(Ring ring, bool a, bool b);

struct SparseProblem {
  HostMatrix a;
  HostMatrix b;
  HostMatrix mask;
};

// Rows of every kind of length, from none to half the columns; dense where the ring says so.
SparseProblem mixed_problem(const Ring& ring, Random& random);

// A plain merge of two rows for each of the mask's entries.
HostMatrix reference_product(const Ring& ring, const SparseProblem& problem);

struct Operands {
  Operands(const Stream& stream, const Ring& ring, const SparseProblem& problem);

  Matrix a;
  Matrix b;
  Mask mask;
};

// A result's values, with an affine map as its number.
std::vector<double> result_numbers(const Stream& stream, const Buffer& values);
HostMatrix download(const Stream& stream, const Product& product);

testing::AssertionResult multiplies(const Stream& stream, const Ring& ring,
                                    const SparseProblem& problem, const Policy& tuning = {});

inline const std::vector<std::string> kSparseMethods{"merge", "search",   "merge_path",
                                                     "wave",  "held_row", "split"};

// With these, rows of a few hundred entries reach every method.
inline const Policy kSmallThresholds{{"merge_items", "8"}, {"search_ratio", "4"},
                                     {"path_items", "48"}, {"hold_entries", "3"},
                                     {"hold_items", "20"}, {"split_items", "200"}};

// Throws ErrorCode::unsupported if the plugin lacks one of the knobs.
Options tuned(const Stream& stream, const Policy& tuning);

}  // namespace riffle::test
