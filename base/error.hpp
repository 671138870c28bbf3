#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

#include "warpcost/error.hpp"

namespace warpcost {

template <class Kind = InputError, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Kind(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace warpcost
