#include "cli/commands/common/command.hpp"

#include <new>
#include <system_error>

#include "base/error.hpp"

namespace warpcost::cli {
namespace {

template <class Kind>
bool is_failure_of_kind(const std::exception& failure) {
    return dynamic_cast<const Kind*>(&failure) != nullptr;
}

}  // namespace

int status_of(const std::exception& failure) {
    return is_failure_of_kind<MachineError>(failure) ? status::machine_lacks : status::bad_input;
}

std::string message_of(const std::exception& failure) {
    if (is_failure_of_kind<std::bad_alloc>(failure)) {
        return "out of memory; try a smaller launch, or fewer --threads";
    }
    if (is_failure_of_kind<Error>(failure) || is_failure_of_kind<std::system_error>(failure)) {
        return failure.what();
    }
    return fmt::format("{} (a fault in warpcost: please report it, with the input)",
                       failure.what());
}

}  // namespace warpcost::cli
