#pragma once

#include "warpcost/units.hpp"
