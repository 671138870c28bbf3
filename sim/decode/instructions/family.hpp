#pragma once

// What every file of instructions needs.

#include <algorithm>
#include <array>

#include "sim/decode/builder.hpp"
#include "sim/decode/lanes/dispatch.hpp"
#include "sim/decode/lanes/lanewise.hpp"
#include "sim/decode/primitives.hpp"
#include "sim/decode/table.hpp"
