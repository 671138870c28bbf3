// libFuzzer's entry. WARPCOST_FUZZ_TARGET chooses the target; scripts/fuzz.py sets it.
#include <cstdint>
#include <map>

#include "base/error.hpp"
#include "base/system/process.hpp"
#include "fuzz/targets/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace warpcost;
    static const std::map<std::string, void (*)(std::string_view)> targets{
        {"ptx", fuzz::ptx_module},         {"formula", fuzz::formula}, {"case", fuzz::case_file},
        {"card", fuzz::card_file},         {"csv", fuzz::csv_file},    {"npy", fuzz::npy_file},
        {"interpreter", fuzz::interpreter}};
    static const auto target = targets.at(environment_variable("WARPCOST_FUZZ_TARGET").value());
    try {
        target({reinterpret_cast<const char*>(data), size});
    } catch (const Error&) {
        // A refusal is a right answer to most inputs.
    }
    return 0;
}
