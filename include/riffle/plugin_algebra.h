/* The part of the plugin ABI for the primitives that fold terms with a monoid: RIFFLE_REDUCE, the
 * scans, RIFFLE_DOT, and those of plugin_sparse.h.
 *
 * The signature has keys and no columns. A term is made from each row of the keys, and outputs[0]
 * takes the result: one item, or for a scan one for each row. With no rows, that one item is the
 * identity. `sizes` is null.
 *
 * riffle_operator.kind is TEXT, and its source, built in or not, also defines in riffle_op:
 *   using Accumulator = ...;        a trivially copyable type
 *   using Output = ...;             as it lies in memory
 *   using Monoid = ...;             a struct of core/algebra/prelude.h, or one like them
 *   Accumulator evaluate(const Parameters&, const Key0&, ...);    a row's term
 *   Accumulator identity();
 *   Accumulator combine(const Accumulator& earlier, const Accumulator& later);
 *   Output finish(const Accumulator&);
 *   constexpr bool kCommutes;       false where it is not known
 *
 * Terms are combined in a grouping that depends on nothing but the call and the device, so every
 * run gives the same bits. */
#ifndef RIFFLE_PLUGIN_ALGEBRA_H
#define RIFFLE_PLUGIN_ALGEBRA_H

#include "riffle/plugin.h"

enum {
  RIFFLE_MONOID_PLUS = 0,
  RIFFLE_MONOID_TIMES = 1,
  RIFFLE_MONOID_MIN = 2,
  RIFFLE_MONOID_MAX = 3,
  RIFFLE_MONOID_AND = 4,
  RIFFLE_MONOID_OR = 5,
  RIFFLE_MONOID_TEXT = 6
};

/* A built-in term converts each key to its operand type, and that to the accumulator's with the
 * monoid's `fit`. */
enum {
  RIFFLE_TERM_VALUE = 0, /* the one key */
  RIFFLE_TERM_TIMES = 1, /* with PLUS */
  RIFFLE_TERM_PLUS = 2,  /* with MIN or MAX: the monoid's `extend` */
  RIFFLE_TERM_PAIR = 3,  /* 1, with PLUS */
  RIFFLE_TERM_AND = 4,   /* with OR */
  RIFFLE_TERM_TEXT = 5
};

#define RIFFLE_MAX_ACCUMULATOR_BYTES 256

/* What the source computes, for a plugin that has code of its own for the built-in kinds. */
typedef struct riffle_algebra {
  size_t size;
  uint32_t monoid;
  uint32_t term;
  riffle_type operands[2]; /* of a semiring; its keys' types unless the caller named others */
  /* Never a 16-bit float, a record only for RIFFLE_MONOID_TEXT, and bool for AND and OR. */
  riffle_type accumulator;
  riffle_type output;
} riffle_algebra;

#endif /* RIFFLE_PLUGIN_ALGEBRA_H */
