// The model uses no files, processes, environment or signals, so that it could run in a browser.
#include <doctest/doctest.h>

#include <regex>
#include <set>

#include "base/system/process.hpp"
#include "base/text/text.hpp"

namespace warpcost {
namespace {

/// The mangled names that these archives need from elsewhere.
std::set<std::string> needs_of(std::initializer_list<const char*> archives) {
    const auto symbols = [&](const char* kind) {
        Process nm{.command = {"nm", "--extern-only", "--format=just-symbols", kind},
                   .folder = WARPCOST_BINARY_DIR};
        nm.command.insert(nm.command.end(), archives.begin(), archives.end());
        const ProcessResult result = run_process(nm);
        REQUIRE_MESSAGE(result.status == 0, result.errors);
        return result.output;
    };
    const std::string undefined = symbols("--undefined-only");
    const std::string defined = symbols("--defined-only");
    std::set<std::string> needs;
    for (const std::string_view name : split(undefined, '\n')) needs.emplace(name);
    for (const std::string_view name : split(defined, '\n')) needs.erase(std::string(name));
    return needs;
}

/// Calls to the system, and to any code of ours outside these archives.
std::vector<std::string> impure_needs_of(std::initializer_list<const char*> archives) {
    const std::regex impure(
        "^_*(f?open(at)?|f?read|f?write|[fl]?stat|access|unlink|mk[a-z]*temp|dlopen|v?fork|exec[a-"
        "z]+|"
        "posix_spawnp?|popen|system|kill|raise|signal|sigaction|(secure_)?getenv|environ)(64|_chk|_"
        "2)?$|"
        "^g_|fstream|filebuf|^_ZNK?St10filesystem(?!7__cxx114path|4path)|^_ZNK?8warpcost");
    std::vector<std::string> found;
    for (const std::string& name : needs_of(archives)) {
        if (std::regex_search(name, impure)) found.push_back(name);
    }
    return found;
}

TEST_CASE("sim and arch need no files, processes, environment or signals") {
    const auto impure = impure_needs_of(
        {"base/libwarpcost_base.a", "arch/libwarpcost_arch.a", "sim/libwarpcost_sim.a"});
    CHECK(join(impure, " ") == "");
    CHECK(contains(join(impure_needs_of({"base/libwarpcost_system.a"}), " "), "getenv"));
}

}  // namespace
}  // namespace warpcost
