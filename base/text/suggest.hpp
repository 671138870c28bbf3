#pragma once

#include "warpcost/text.hpp"
