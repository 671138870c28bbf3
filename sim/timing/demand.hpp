#pragma once

#include "base/units.hpp"

namespace warpcost {

/// What a launch asks of each unit of the card. Time is a pure function of this and the card.
struct Demand {
    double blocks = 0;
};

}  // namespace warpcost
