#pragma once

// What every file of instructions needs.

#include <algorithm>
#include <array>

#include "sim/decode/calls/builder.hpp"
#include "sim/decode/emit/primitives.hpp"
#include "sim/decode/instructions/table.hpp"
#include "sim/decode/lanes/dispatch.hpp"
#include "sim/decode/lanes/lanewise.hpp"
