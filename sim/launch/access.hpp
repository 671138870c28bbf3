#pragma once

#include "base/address.hpp"
