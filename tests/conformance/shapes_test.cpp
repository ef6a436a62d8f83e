// Lengths, selectivities and tables of every shape.
#include "tests/conformance/call.h"

namespace riffle::test {
namespace {

// Waves and tiles are most often powers of two.
Rows edge_lengths() {
  Rows lengths{0, 1, 2};
  for (std::int64_t edge = 4; edge <= scaled(1 << 14, 1 << 17); edge *= 2) {
    lengths.insert(lengths.end(), {edge - 1, edge, edge + 1});
  }
  lengths.push_back(many_rows());
  return lengths;
}

void check_lengths(Context& context, const Variant& variant, const std::vector<Type>& types) {
  for (const std::int64_t rows : edge_lengths()) {
    check(context.stream, variant, make_problem(types, rows, context.random));
  }
}

VARIANT_TEST(lengths, of_4_bytes) { check_lengths(context, variant, plain_table()); }
VARIANT_TEST_FROM(normal, lengths, of_1_byte) { check_lengths(context, variant, {Scalar::uint8}); }
VARIANT_TEST_FROM(normal, lengths, of_2_bytes) {
  check_lengths(context, variant, {Scalar::uint16});
}
VARIANT_TEST_FROM(normal, lengths, of_8_bytes) {
  check_lengths(context, variant, {Scalar::uint64});
}

// Where tiles are a multiple of 3, and where a grid of whole tiles fills the device.
VARIANT_TEST_FROM(normal, lengths, round_a_full_grid) {
  const std::int64_t grid = context.device.info().multiprocessors;
  for (const std::int64_t edge : Rows{3 << 10, 3 << 13, grid << 10, grid << 13, 1 << 22}) {
    for (const std::int64_t rows : {edge - 1, edge + 1}) {
      check(context.stream, variant, make_problem(plain_table(), rows, context.random));
    }
  }
}

VARIANT_TEST(selectivity, every_pattern) {
  for (std::size_t pattern = 0; pattern < kPatternNames.size(); ++pattern) {
    SCOPED_TRACE(kPatternNames.at(pattern));
    for (const std::int64_t rows : {1, 33, 4096, scaled(17'001, 300'007)}) {
      check(context.stream, variant,
            make_problem(plain_table(), rows, context.random, static_cast<Pattern>(pattern)));
    }
  }
}

VARIANT_TEST(outputs, of_every_kind) {
  for (const Outputs outputs : {Outputs::allocated, Outputs::exact, Outputs::longer}) {
    for (const Pattern pattern : {Pattern::half, Pattern::none, Pattern::all}) {
      for (const std::int64_t rows : {0, 1, scaled(9001, 100'003)}) {
        check(context.stream, variant, make_problem(plain_table(), rows, context.random, pattern),
              {.outputs = outputs});
      }
    }
  }
}

VARIANT_TEST(tables, of_mixed_widths) {
  for (const std::int64_t rows : Rows{0, 1, 31, 1025, 8192, many_rows()}) {
    check(context.stream, variant, make_problem(widest_table(variant), rows, context.random),
          {.outputs = rows % 2 == 0 ? Outputs::allocated : Outputs::full});
  }
}

CONFORMANCE_TEST(tables, of_200_columns) {
  const std::vector<Type> widths = mixed_table();
  std::vector<Type> types(200);
  for (std::size_t index = 0; index < types.size(); ++index) {
    types[index] = widths[index % widths.size()];
  }
  const Problem problem = make_problem(types, scaled(1501, 40'009), context.random);
  for (const Variant& variant :
       scaled<std::vector<Variant>>({kCopy}, {kCopy, kStable, kUnordered})) {
    check(context.stream, variant, problem, {.skew = 1});
  }
}

CONFORMANCE_TEST(tables, of_records) {
  const std::vector<Type> types{Scalar::uint32,      Type::record(3),      Type::record(12, 4),
                                Type::record(16, 8), Type::record(128, 1), Type::record(4096, 4)};
  for (const Variant& variant :
       scaled<std::vector<Variant>>({kStable}, {kStable, kUnordered, kReversed, kCopy, kSelect})) {
    for (const std::int64_t rows : {1, 33, scaled(601, 5003)}) {
      const Problem problem = make_problem(types, rows, context.random);
      check(context.stream, variant, problem);
      check(context.stream, variant, problem, {.outputs = Outputs::exact, .skew = 3});
    }
  }
}

// Any mix of what costs no new kernel.
CONFORMANCE_TEST(properties, random_calls) {
  Random& random = context.random;
  for (int round = 0; round < scaled(60, 400); ++round) {
    const Variant& variant = kVariants.at(random() % kVariants.size());
    const bool mixed = random() % 2 == 0;
    const std::int64_t rows = draw(random, 0, 1 << draw(random, 1, scaled(14, 18)));
    const auto pattern = static_cast<Pattern>(random() % kPatternNames.size());
    check(context.stream, variant,
          make_problem(mixed ? widest_table(variant) : plain_table(), rows, random, pattern),
          {.outputs = static_cast<Outputs>(draw(random, 0, 3)),
           .skew = draw(random, 0, 16),
           .own_scratch = random() % 2 == 0});
  }
}

CONFORMANCE_TEST_FROM(normal, properties, random_tables) {
  Random& random = context.random;
  for (const Variant& variant : kVariants) {
    if (!variant.moves_columns()) continue;
    std::vector<Type> types{Scalar::uint16};
    for (std::int64_t more = draw(random, 1, 6); more > 0; --more) {
      const auto scalar = static_cast<Scalar>(draw(random, 0, 12));
      types.push_back(random() % 2 == 0 ? Type(scalar) : Type::row(scalar, draw(random, 1, 9)));
    }
    for (int round = 0; round < 6; ++round) {
      check(context.stream, variant, make_problem(types, draw(random, 0, 60'000), random),
            {.skew = draw(random, 0, 16)});
    }
  }
}

}  // namespace
}  // namespace riffle::test
