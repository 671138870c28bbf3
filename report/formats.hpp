#pragma once

#include "analysis/result/result.hpp"
#include "report/text/terminal.hpp"
