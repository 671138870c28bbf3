// Writes generated programs and their case file into a folder, for a GPU to answer:
//
//   warpcost-divergent FOLDER 400
//   warpcost validate FOLDER/cases.yaml --results --save validate/results/divergent.csv

#include "validate/src/divergent_programs.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.hpp"
#include "base/system/files.hpp"

int main(int count, char** arguments) try {
    using namespace warpcost;
    if (count != 3) fail("usage: warpcost-divergent FOLDER COUNT");
    const std::filesystem::path folder = arguments[1];
    std::filesystem::create_directories(folder);
    std::string cases = "cases:\n";
    for (unsigned seed = 0; seed < std::stoul(arguments[2]); ++seed) {
        const validate::DivergentProgram program = validate::divergent_program(seed);
        write_file(folder / (program.name + ".ptx"), program.ptx);
        cases += fmt::format(
            "  - {{name: {0}, source: {0}.ptx, grid: 1, block: {1}, args: {{marks: {{type: u8, "
            "count: {2}, fill: zero}}, out: {{type: u32, count: 2, fill: zero}}}}}}\n",
            program.name, program.threads, validate::DivergentProgram::mark_bytes);
    }
    write_file(folder / "cases.yaml", cases);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
