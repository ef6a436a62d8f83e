// The methods that compute one entry's dot product afresh. Every lane of a wave calls each, and a
// team's lanes give the same rows. Its last lane gets the sum.
#pragma once

#include "plugins/gpu/kernels/product_sum.h"

namespace riffle_gpu {

template <class Policy>
struct Dots : Operands<Policy> {
  using Place = typename Policy::Place;
  using Rows = RowPair<Place>;
  using Total = Sum<Policy>;
  using Operands<Policy>::kADense;
  using Operands<Policy>::kBDense;
  static constexpr Place kPastAll = Indices<Place>::kPastAll;
  static constexpr u32 kPathSpan = kWave * kPathSteps;

  // One row is dense, or both are.
  template <u32 Lanes>
  RIFFLE_INLINE Total dense(const Rows& rows) const {
    constexpr u32 kInFlight = Policy::kCommutes ? 4 : 1;
    TeamSum<Policy, Lanes> team;
    const Place terms = rows.shorter();
    const auto add = [&](Place term) {
      const Place a =
          rows.a.first + (kADense && !kBDense ? this->b_indices()[rows.b.first + term] : term);
      const Place b =
          rows.b.first + (kBDense && !kADense ? this->a_indices()[rows.a.first + term] : term);
      team.own.add(*this, a, b);
    };
    Place term = team.member();
    for (; kInFlight > 1 && term + (kInFlight - 1) * Lanes < terms; term += kInFlight * Lanes) {
      RIFFLE_UNROLL
      for (u32 turn = 0; turn < kInFlight; ++turn) add(term + turn * Lanes);
    }
    RIFFLE_NO_UNROLL
    for (; team.step(term < terms); term += Lanes) {
      if (term < terms) add(term);
    }
    return team.total();
  }

  // Each lane merges two short rows of its own.
  RIFFLE_INLINE Total merge(Rows rows) const {
    Total sum = Total::none();
    auto& [a, b] = rows;
    while (a.first < a.end && b.first < b.end) {
      const Place x = this->a_indices()[a.first];
      const Place y = this->b_indices()[b.first];
      if (x == y) sum.add(*this, a.first, b.first);
      a.first += x <= y ? 1 : 0;
      b.first += y <= x ? 1 : 0;
    }
    return sum;
  }

  // The lanes share the shorter row's indices, and look each up in the longer row.
  template <u32 Lanes>
  RIFFLE_INLINE Total search(const Rows& rows) const {
    const bool a_few = rows.a_is_shorter();
    const Indices<Place> few = a_few ? this->a_indices() : this->b_indices();
    const Indices<Place> many = a_few ? this->b_indices() : this->a_indices();
    const Row<Place> among = a_few ? rows.b : rows.a;
    Place end = a_few ? rows.a.end : rows.b.end;
    const Place last = among.size() != 0 ? many[among.end - 1] : 0;
    TeamSum<Policy, Lanes> team;
    for (Place at = (a_few ? rows.a.first : rows.b.first) + team.member(); team.step(at < end);
         at += Lanes) {
      const Place index = few.before(at, end);
      if (index > last) {
        end = 0;
        continue;
      }
      const Place place = many.nearest(among.first, among.end, index);
      if (many[place] == index) team.own.add(*this, a_few ? at : place, a_few ? place : at);
    }
    return team.total();
  }

  // The wave holds a stretch of each row in its lanes, and searches one for the other by shuffles.
  // The stretch that ends first gives way to the next, which is already on its way.
  RIFFLE_INLINE Total intersect(Rows rows) const {
    auto& [a, b] = rows;
    const auto ahead = [](const Indices<Place>& indices, const Row<Place>& row, u32 stretches) {
      return indices.before(row.first + stretches * kWave + lane_index(), row.end);
    };
    Place x = ahead(this->a_indices(), a, 0);
    Place y = ahead(this->b_indices(), b, 0);
    Place next_x = ahead(this->a_indices(), a, 1);
    Place next_y = ahead(this->b_indices(), b, 1);
    TeamSum<Policy, kWave> team;
    while (team.step(a.first < a.end && b.first < b.end)) {
      u32 lane = 0;
      RIFFLE_UNROLL
      for (u32 half = kWave / 2; half > 0; half /= 2) {
        if (shuffle_value(y, lane + half - 1) < x) lane += half;
      }
      if (shuffle_value(y, lane) == x && x != kPastAll) {
        team.own.add(*this, a.first + lane_index(), b.first + lane);
      }
      const Place last_x = shuffle_value(x, kWave - 1);
      const Place last_y = shuffle_value(y, kWave - 1);
      if (last_x <= last_y) {
        a.first += kWave;
        x = next_x;
        next_x = ahead(this->a_indices(), a, 1);
      }
      if (last_y <= last_x) {
        b.first += kWave;
        y = next_y;
        next_y = ahead(this->b_indices(), b, 1);
      }
    }
    return team.total();
  }

  // The wave stages a stretch of each row in `staged`. Each lane finds where the merge's path
  // crosses its diagonal, and merges kPathSteps items from there. A tie takes A's item first.
  RIFFLE_INLINE Total merge_path(Rows rows, Place* staged) const {
    Place* const xs = staged;
    Place* const ys = staged + kPathSpan;
    auto& [a, b] = rows;
    TeamSum<Policy, kWave> team;
    while (team.step(a.first < a.end && b.first < b.end)) {
      RIFFLE_UNROLL
      for (u32 step = 0; step < kPathSteps; ++step) {
        const u32 at = step * kWave + lane_index();
        xs[at] = this->a_indices().before(a.first + at, a.end);
        ys[at] = this->b_indices().before(b.first + at, b.end);
      }
      wave_sync();
      const u32 diagonal = lane_index() * kPathSteps;
      u32 i = 0;
      for (u32 high = diagonal; i < high;) {
        const u32 middle = (i + high) / 2;
        if (xs[middle] <= ys[diagonal - 1 - middle]) {
          i = middle + 1;
        } else {
          high = middle;
        }
      }
      RIFFLE_UNROLL
      for (u32 step = 0; step < kPathSteps; ++step) {
        const u32 j = diagonal + step - i;
        const Place x = xs[i];
        const Place y = ys[j];
        if (x == y && x != kPastAll) team.own.add(*this, a.first + i, b.first + j);
        i += x <= y ? 1 : 0;
      }
      const u32 taken = shuffle(i, kWave - 1);
      a.first += taken;
      b.first += kPathSpan - taken;
      wave_sync();
    }
    return team.total();
  }
};

}  // namespace riffle_gpu
