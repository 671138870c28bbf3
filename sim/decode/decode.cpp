#include "sim/decode/decode.hpp"

#include "sim/decode/calls/flattener.hpp"

namespace warpcost {

DecodedKernel decode(const Launch& launch) { return isa::Flattener(launch).flatten(); }

}  // namespace warpcost
