#pragma once

#include "sim/program/program.hpp"

namespace warpcost {

/// With the instruction of a memory access itself.
float machine_instructions(const Step& step);

/// Whether a computation branches out for unusual inputs, as a division does. Nothing moves past
/// it.
bool has_slow_path(const Step& step);

/// Whether all of it is a routine that the assembler calls, as a division of 64-bit integers is.
bool is_routine(const Step& step);

/// Whether a step reads a parameter or constant at a fixed place, which needs no load instruction.
bool is_operand_fetch(const Step& step);

/// Whether a step reads a kernel parameter at a fixed place, which costs no request.
bool reads_fixed_parameter(const Step& step);

}  // namespace warpcost
