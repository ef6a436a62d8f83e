// One thread's matches, on their way to the semiring.
#pragma once

#include "plugins/cpu/sparse/intersect.h"
#include "plugins/cpu/sparse/semiring.h"

namespace riffle::cpu {

// A sum over parts of two rows, which may have no terms yet.
struct Partial {
  Sum sum;
  bool present = false;

  void add(const Semiring& semiring, const Partial& later) {
    if (!later.present) return;
    if (present) return semiring.add_to(sum, later.sum);
    *this = later;
  }
};

// How an entry's terms are grouped depends on its two rows alone, not on what shares its batch.
class Batch {
 public:
  Batch(const Semiring& semiring, const riffle_call& call);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch() { flush(); }

  // Computes an entry whose rows are not empty.
  template <class Sink, class A, class B, class Method>
  [[gnu::always_inline]] void add(Position entry, A a, B b, const Method& method) {
    if constexpr (Sink::kKeeps) {
      const Position most = std::min(a.size(), b.size());
      if (most > Semiring::kMostTerms) return store(entry, sum_in_slices<Sink>(a, b, method));
      if (terms_ + most > Semiring::kMostTerms) flush();
    }
    const Position end = method(a, b, sink<Sink>()).count;
    const bool present = end != terms_;
    entries_[sums_] = entry;
    terms_ = ends_[sums_] = end;
    sums_ += present ? 1 : 0;
    if (sums_ == most_sums_) flush();
  }

  // For rows of any length.
  template <class Sink, class A, class B, class Method>
  [[gnu::noinline]] Partial sum_in_slices(A a, B b, const Method& method) {
    flush();
    Partial total;
    for (Position skip = 0; skip < std::min(a.size(), b.size()); skip += Semiring::kMostTerms) {
      A part_a = a;
      B part_b = b;
      if (!narrow(part_a, part_b, skip, Semiring::kMostTerms)) continue;
      total.add(semiring_, sum_alone(method(part_a, part_b, sink<Sink>()).count));
    }
    return total;
  }

  // The sum of the first `terms` matches: for none, the identity.
  Partial sum_alone(Position terms);
  void store(Position entry, const Partial& total) const;

 private:
  static constexpr std::size_t kSumsBytes = 8192;

  template <class Sink>
  Sink sink() {
    if constexpr (Sink::kKeeps) {
      return {terms_, a_at_, b_at_};
    } else {
      return {terms_};
    }
  }

  void sum(std::size_t sums, void* room) const;
  void flush();

  const Semiring& semiring_;
  const riffle_call& call_;
  std::size_t most_sums_;
  Position terms_ = 0;
  std::size_t sums_ = 0;
  Position entries_[Semiring::kMostSums];
  Position ends_[Semiring::kMostSums];
  Position a_at_[Semiring::kMostTerms + Matches::kSlack];
  Position b_at_[Semiring::kMostTerms + Matches::kSlack];
};

}  // namespace riffle::cpu
